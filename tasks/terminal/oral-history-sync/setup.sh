#!/bin/bash
set -euo pipefail
python3 - <<'PY'
import os, random, wave
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
speakers = "ada-rix bert-nudd cissie-larn dot-gotts ern-mace flo-utting gil-howes hetty-blyth ivor-pye joan-cubitt".split()
r.shuffle(speakers)
for project, year, count in [("cannery", 2019, 4), ("flood-of-53", 2022, 3), ("market-traders", 2025, 3)]:
    folder = Path("/srv/server/interviews", project)
    folder.mkdir(parents=True)
    for _ in range(count):
        with wave.open(str(folder / f"{year}-{r.randint(1, 9):02}-{speakers.pop()}.wav"), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(r.randbytes(2 * r.randint(6000, 14000)))
office = Path("/srv/server/office")
office.mkdir()
(office / "recorder-loans.csv").write_text(f"recorder,with\nZ{r.randint(10, 99)},Owain\n")
PY
/srv/desk/bin/tether run
