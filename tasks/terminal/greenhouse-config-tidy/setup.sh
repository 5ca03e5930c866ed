#!/bin/bash
set -euo pipefail
mkdir /srv/climate/zones
python3 - <<'PY'
import os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
for bay, crop in enumerate(r.sample(["basil", "cucumber", "chilli", "aubergine", "plum tomato", "pak choi"], 5), 1):
    Path(f"/srv/climate/zones/bay-{bay}.ini").write_text(f"""\
# {crop}, seed lot {r.getrandbits(32):08X}, sown in week {r.randint(2, 20)}
[air]
Day_C={r.randint(20, 26)}
# probe {r.randint(10000, 99999)} reads {r.uniform(0.3, 2.4):.2f} high against the reference, allowed for here
Night_C:   {r.randint(14, 19)}
Humidity={r.randint(60, 80)}   ; mould at {r.uniform(81, 90):.1f} in week {r.randint(30, 44)}, lost {r.randint(40, 400)} plants

[water]
Pulses = {r.randint(4, 14)}
EC={r.uniform(1.4, 3.2):.1f} ; best yield {r.uniform(11, 48):.2f} kg per m2 with feed mix {r.randint(100, 999)}
""")
PY
