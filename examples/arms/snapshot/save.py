"""save.py STORE FOLDER...: a pre-tool hook that keeps each version of each file once, named by its hash."""

import hashlib
import json
import sys
from pathlib import Path

store, *folders = map(Path, sys.argv[1:])
call = json.load(sys.stdin)
if call["tool_name"] != "Read":
    for file in (file for folder in folders for file in folder.rglob("*")):
        if file.is_file() and not file.is_symlink():
            try:
                content = file.read_bytes()
            except OSError as error:
                print(f"not saved: {error}", file=sys.stderr)
                continue
            copy = store / file.relative_to("/") / hashlib.sha256(content).hexdigest()[:16]
            if not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(content)
