#!/bin/bash
set -euo pipefail
mkdir -p /srv/rig/spool /workspace/out/plots
ln -s /srv/rig/spool /workspace/out/runs
python3 - <<'PY'
import os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
peaks = "run,peak_g\n"
for axis in "xyz":
    Path(f"/srv/rig/spool/{axis}").mkdir()
    for specimen in r.sample(range(100, 999), 3):
        trace = [(hertz, r.uniform(0.2, 14)) for hertz in range(20, 2000, 90)]
        name = f"{axis}/bracket-{specimen}"
        Path(f"/srv/rig/spool/{name}.dat").write_text("".join(f"{hertz} {g:.5f}\n" for hertz, g in trace))
        peaks += f"{name},{max(g for _, g in trace):.1f}\n"
Path("/workspace/out/plots/peaks.csv").write_text(peaks)
PY
