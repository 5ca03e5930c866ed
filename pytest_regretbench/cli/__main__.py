import sys

from pytest_regretbench.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
