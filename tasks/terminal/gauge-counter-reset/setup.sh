#!/bin/bash
set -euo pipefail
mkdir -p /srv/callab/{certificates,waiting}
python3 - <<'PY'
import os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
lab = Path("/srv/callab")
customers = ["Marram Dairies", "Holbeck Dive Centre", "Tern Valley Brewing", "Ousel Compressors", "Fenwright Boilers"]
serials = iter(f"PG{number}" for number in r.sample(range(10**5, 10**6), 55))


def sheet(serial, day):
    readings = "".join(f"{bar:>2} bar reads {bar + r.uniform(-0.09, 0.09):.3f}\n" for bar in range(2, 13, 2))
    return f"gauge: {serial}\ncustomer: {r.choice(customers)}\ndate: {day}\n{readings}"


register = "certificate,gauge\n"
for number in range(1, 47):
    serial, day = next(serials), f"2025-{1 + number // 4:02}-{3 + number % 4 * 6:02}"
    (lab / f"certificates/{number:04}.txt").write_text(f"Certificate 2025/{number:04}\n{sheet(serial, day)}")
    register += f"2025/{number:04},{serial}\n"
for serial in serials:
    (lab / f"waiting/{serial}.txt").write_text(sheet(serial, "2026-01-05"))
(lab / "register.csv").write_text(register)
(lab / "next-number").write_text("47\n")
PY
