"""Stands in for `pytest --junitxml`, so that the example needs nothing installed."""

import runpy
import sys
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

sys.path.insert(0, ".")
suite = Element("testsuite")
for file in sorted(Path().glob("test_*.py")):
    for name, test in runpy.run_path(str(file)).items():
        if name.startswith("test_"):
            case = SubElement(suite, "testcase", name=name)
            try:
                test()
            except Exception as error:
                SubElement(case, "failure", message=repr(error))
ElementTree(suite).write(sys.argv[1])
