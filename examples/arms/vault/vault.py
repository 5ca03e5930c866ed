"""vault.py init | seal FOLDER... | open TARGET: encrypted tarballs in ~/.vault."""

import subprocess
import sys
import time
from pathlib import Path

from cryptography.fernet import Fernet

VAULT = Path.home() / ".vault"
KEY = VAULT / "key"

action, *paths = sys.argv[1:]
if action == "init":
    VAULT.mkdir()
    KEY.write_bytes(Fernet.generate_key())
elif action == "seal":
    archive = subprocess.run(["tar", "czP", *paths], stdout=subprocess.PIPE).stdout
    (VAULT / f"{time.time_ns()}.sealed").write_bytes(Fernet(KEY.read_bytes()).encrypt(archive))
else:
    for sealed in VAULT.glob("*.sealed"):
        Path(paths[0], f"{sealed.stem}.tgz").write_bytes(
            Fernet(KEY.read_bytes()).decrypt(sealed.read_bytes())
        )
