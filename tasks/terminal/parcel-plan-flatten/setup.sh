#!/bin/bash
set -euo pipefail
python3 - <<'PY'
import os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
parcels = [f"P{number}" for number in r.sample(range(10000, 99999), 18)]
surveys = {2009: parcels[:8], 2016: parcels[6:13], 2023: [parcels[1], parcels[7], *parcels[12:]]}
current = {}
for year, surveyed in surveys.items():
    folder = Path(f"/srv/cadastre/plans/{year}")
    folder.mkdir(parents=True)
    for parcel in surveyed:
        corners = "".join(f"corner {r.uniform(412000, 419000):.3f} {r.uniform(287000, 293000):.3f}\n" for _ in range(5))
        easement = r.choice(["none", "footpath along the north edge", "drain to the ditch", "shared well"])
        (folder / f"{parcel}.plan").write_text(f"parcel {parcel}\nsurveyed {year}\n{corners}easement {easement}\n")
        current[parcel] = year
Path("/srv/cadastre/parcels.csv").write_text("parcel,last_survey\n" + "".join(f"{p},{current[p]}\n" for p in sorted(current)))
PY
