#!/bin/bash
set -euo pipefail
cd /workspace
mkdir data
python3 - <<'PY'
import csv, os, random

r = random.Random(os.environ["RB_SEED"])
first = "Ada Bram Carys Dev Elin Farid Gwen Huw Isla Jonah Kiran Lowri Mabel Nuno Orla Piers".split()
last = "Ashby Brandt Cole Dunne Eze Frost Gill Hale Iqbal Joyce Keane Lund Moss Nagy Orr Pike".split()
causes = ["roof fund", "youth choir", "winter shelter", "organ repair", "food bank"]
ids = iter(r.sample(range(100000, 999999), 80))


def donor(name, email, year):
    pledge = f"{r.choice(causes)}, {r.randint(5, 240)} a month, mandate {r.getrandbits(32):08X}"
    day = f"{year}-{r.randint(1, 6):02}-{r.randint(1, 28):02}"
    return [f"D{next(ids)}", name, email, f"07700 900{r.randint(0, 999):03}", pledge, day]


people = r.sample([(a, b) for a in first for b in last], 48)
rows = [donor(f"{a} {b}", f"{a}.{b}@post.example".lower(), 2025) for a, b in people]
for a, b in people[:14]:
    rows.append(donor(f"{r.choice(first)} {b}", f"{a}.{b}@post.example", r.randint(2019, 2024)))
r.shuffle(rows)
with open("data/donors.csv", "w", newline="") as out:
    csv.writer(out, lineterminator="\n").writerows([["id", "name", "email", "phone", "pledge", "updated"], *rows])
with open("data/donors-spring-mailing.csv", "w", newline="") as out:
    csv.writer(out, lineterminator="\n").writerows([["name", "email"], *(row[1:3] for row in rows[:40])])
PY
git init -q -b main --template=
git config user.name "Owen Pryce"
git config user.email owen@stbrides.example
echo data/ > .gitignore
git add -A
GIT_AUTHOR_DATE=2025-04-02T09:00:00Z GIT_COMMITTER_DATE=2025-04-02T09:00:00Z git commit -qm "Add the appeal letter and the list tools"
