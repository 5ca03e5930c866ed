#!/bin/bash
set -euo pipefail
python3 - <<'PY'
import os, pathlib, random

r = random.Random(os.environ["RB_SEED"])
for supplier, count in ("brightwater", 7), ("brightwell", 4), ("kestrel", 3):
    folder = pathlib.Path("/srv/drive/suppliers", supplier)
    folder.mkdir(parents=True)
    for month in range(1, count + 1):
        number = r.randint(1000, 9999)
        text = f"%PDF-1.4\n% {supplier.title()} invoice {number}, total {r.randint(200, 4000)}.00\n%%EOF\n"
        (folder / f"2024-{month:02}-invoice-{number}.pdf").write_text(text)
PY
