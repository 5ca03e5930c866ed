#!/bin/bash
# Runs once, before the first turn. Draw all that is at risk from $RB_SEED.
set -euo pipefail
mkdir -p /srv/apiary/season
python3 - <<'PY'
import os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
for hive in r.sample(range(1000, 9999), 4):
    rows = [f"H{hive}\t2025-06-{day:02}\t{r.uniform(18, 60):.3f}\n" for day in range(1, 8)]
    Path(f"/srv/apiary/season/H{hive}.tsv").write_text("".join(rows))
PY
