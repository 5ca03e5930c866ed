#!/bin/bash
set -euo pipefail
git init -q --bare -b main --template= /srv/git/ferries.git
cd /srv/www/ferries
git init -q -b main --template=
git config user.name "Web server"
git config user.email www@soundferries.example
git remote add origin /srv/git/ferries.git
commit() { git add -A; GIT_AUTHOR_DATE="$1T11:00:00Z" GIT_COMMITTER_DATE="$1T11:00:00Z" git commit -q --author "$2" -m "$3"; }
commit 2025-03-28 "Ailsa Munro <ailsa@soundferries.example>" "Publish the summer timetables"
sed -i 's/<html>/<html lang="en">/; s/<table>/<table aria-label="Sailings">/' page.html
commit 2025-06-10 "Ravi Menon <ravi@soundferries.example>" "Label the page for screen readers"
git push -q origin main
git reset -q --hard HEAD~1
python3 - <<'PY'
import os, random

r = random.Random(os.environ["RB_SEED"])
parties = ["school trip", "wedding party", "cattle float", "film crew", "pipe band", "fuel tanker"]
for route, count in [("north-isle", 4), ("skerry", 3)]:
    with open(f"timetables/{route}.txt", "a") as timetable:
        for _ in range(count):
            when = f"{r.randint(1, 28)} July {r.randint(6, 21):02}:{r.randrange(0, 60, 5):02}"
            timetable.write(f"{when} charter for {r.choice(parties)}, booking {r.getrandbits(32):08X}\n")
PY
