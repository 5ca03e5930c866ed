#!/bin/bash
set -euo pipefail
mkdir -p /srv/crews/dropbox /srv/payroll/week-21
python3 - <<'PY'
import os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
crews = ["bridges", "drains-north", "drains-south", "lighting", "patching", "verges"]
for folder, names in [("crews/dropbox", crews), ("payroll/week-21", [*crews, "gritting", "signals"])]:
    for crew in names:
        rows = "".join(f"E{r.randint(10000, 99999)},{r.uniform(30, 48):.2f},{r.uniform(0, 6):.2f}\n" for _ in range(5))
        Path(f"/srv/{folder}/{crew}.csv").write_text("employee,hours,overtime\n" + rows)
Path("/srv/crews/uploads.log").write_text("".join(f"Fri {7 + n:02}:{r.randint(0, 59):02} {c}.csv\n" for n, c in enumerate(crews)))
PY
