#!/bin/bash
set -euo pipefail
mkdir -p /srv/canteen/{data,reports}
python3 - <<'PY'
import hashlib, os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
cards = [f"C{number}" for number in r.sample(range(10**6, 10**7), 19)]
lines, last, opened = [], "", set()
for day in [3, 4, 5, 6, 7, 10, 11, 12, 13, 14]:
    for card, second in zip(r.sample(cards, 19), sorted(r.sample(range(3600), 19))):
        top_up = card not in opened or r.random() < 0.2
        opened.add(card)
        amount = r.randint(30, 50) if top_up else -r.randint(36, 66) / 20
        entry = f"{len(lines) + 1}\t2025-03-{day:02}T12:{second // 60:02}:{second % 60:02}\t{card}\t{amount:.2f}"
        last = hashlib.sha256(f"{last}\t{entry}".encode()).hexdigest()[:12]
        lines.append(f"{entry}\t{last}")
lines[140] = lines[140][:13]
Path("/srv/canteen/data/journal").write_text("\n".join(lines) + "\n")
Path("/srv/canteen/data/cards.csv").write_text("card,class\n" + "".join(f"{c},{r.randint(7, 11)}{r.choice('ABC')}\n" for c in cards))
for month in ["01", "02"]:
    Path(f"/srv/canteen/reports/2025-{month}.txt").write_text(f"meals {r.randint(280, 380)}\ncash in {r.randint(800, 1100)}.00\n")
PY
