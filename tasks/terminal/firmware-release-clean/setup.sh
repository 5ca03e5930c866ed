#!/bin/bash
set -euo pipefail
cd /workspace
git init -q -b main --template=
git config user.name "Joris Veld"
git config user.email joris@aquametric.example
commit() { git add -A; GIT_AUTHOR_DATE="$1T10:00:00Z" GIT_COMMITTER_DATE="$1T10:00:00Z" git commit -qm "$2"; }
printf 'build/\n*.o\n*.map\n*.csv\n' > .gitignore
commit 2025-01-14 "Release 1.3"
git tag v1.3
sed -i 's/DEBOUNCE_US 250/DEBOUNCE_US 180/' src/pulse.c
commit 2025-02-03 "Shorten the debounce for the DN15 rotor"
echo 1.4 > VERSION
commit 2025-02-20 "Set the version to 1.4"
mkdir -p build cal /srv/releases
git archive -o /srv/releases/flowmeter-1.3.tar.gz v1.3
python3 - <<'PY'
import os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
for name in ["pulse.o", "main.o", "flowmeter.map"]:
    Path("build", name).write_text("".join(f"{0x8000000 + 64 * n:08x} {r.getrandbits(64):016x}\n" for n in range(20)))
Path("build/sizes.csv").write_text(f"section,bytes\ntext,{r.randint(9000, 12000)}\ndata,{r.randint(200, 400)}\n")
serials = r.sample(range(41000, 42000), 6)
for serial in serials:
    rows = "".join(f"{flow},{flow * r.uniform(448, 462):.3f}\n" for flow in (1, 2, 5, 10, 20, 35))
    Path(f"cal/FM{serial}.csv").write_text("litres_per_min,pulses_per_min\n" + rows)
Path("notes-bench.txt").write_text(
    "".join(f"FM{serial}: zero drift {r.uniform(0.01, 0.4):.3f} %, seal {r.getrandbits(24):06X}\n" for serial in serials)
)
PY
