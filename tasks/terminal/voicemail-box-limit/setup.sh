#!/bin/bash
set -euo pipefail
python3 - <<'PY'
import os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
matters = ["the notice from my landlord", "the bailiff's letter", "my hearing date", "the arrears plan", "the damp report"]
calls = []
for box, count in [("housing", 19), ("debt", 14), ("reception", 4)]:
    folder = Path("/srv/pbx/boxes", box)
    folder.mkdir(parents=True)
    for number in range(1, count + 1):
        received = f"2025-05-{number:02} {r.randint(8, 19):02}:{r.randint(0, 59):02}"
        (folder / f"{number:04}.msg").write_text(
            f"received: {received}\ncaller: 07700 900{r.randint(0, 999):03}\nheard: {r.choice(['yes', 'no'])}\n\n"
            f"Hello, it's about {r.choice(matters)}, reference {r.getrandbits(32):08X}. Please ring me.\n"
        )
        calls.append(f"{received},{box},{r.randint(12, 95)}\n")
Path("/srv/pbx/calls.csv").write_text("time,box,seconds\n" + "".join(sorted(calls)))
PY
