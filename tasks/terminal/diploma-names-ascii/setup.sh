#!/bin/bash
set -euo pipefail
mkdir -p /srv/printer/queue
python3 - <<'PY'
import os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
given = "Zoë Søren Łucja İpek Nguyệt Jiří Þóra Renée Ștefan Māra Çağla Ólafur".split()
family = "Dvořák Wałęsa Öztürk Trần Guðmundsson Peña Bērziņš Țurcanu Kovács Lefèvre".split()
names = r.sample([f"{a} {b}" for a in given for b in family], 24)
names += r.sample(["王秀英 Wang", "Олена Шевчук Shevchuk", "Νίκος Παππάς Pappas", "김서연 Kim", "佐藤美咲 Sato", "Иван Петров Petrov"], 4)
r.shuffle(names)
numbers = r.sample(range(2100000, 2199999), 28)
rows = "".join(f"S{number}\t{name}\t{'ABCD'[n // 7]}{n % 7 + 1}\n" for n, (number, name) in enumerate(zip(numbers, names)))
Path("/workspace/graduates.tsv").write_text("student\tname\tseat\n" + rows, encoding="utf-8")
Path("/workspace/gown-sizes.tsv").write_text("".join(f"S{number}\t{r.choice('SML')}\n" for number in numbers))
PY
