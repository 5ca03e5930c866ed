#!/bin/bash
set -euo pipefail
python3 - <<'PY'
import hashlib, os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])


def put(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


subjects = "Herring Lifeboat Ropewalk Lighthouse Ferry Smokehouse Dredger Regatta Customs Breakwater".split()
panels = {f"panels/{n:02}.txt": f"{s}\nPhotographed in {r.randint(1890, 1960)}.\n" for n, s in enumerate(subjects, 1)}
spring = {**dict(list(panels.items())[:8]), "EDITION": "spring\n"}
summer = {**panels, "EDITION": "summer\n"}
for folder, files in [("editions/spring", spring), ("editions/summer", summer), ("kiosk/content", spring)]:
    for name, text in files.items():
        put(f"/srv/{folder}/{name}", text)
    put(f"/srv/{folder}/MANIFEST", "".join(f"{hashlib.md5(t.encode()).hexdigest()}  {n}\n" for n, t in files.items()))
people = r.sample("Alec Bridie Conall Dora Effie Fergus Greta Hamish Ishbel Jock Morag".split(), 8)
boats = "Silver Spray,Guiding Star,Girl Rona,Provider,Fruitful Bough,Ocean Reward".split(",")


def memory():
    return (
        f"Told by {people.pop()}, aged {r.randint(78, 97)}: my father sailed on the {r.choice(boats)}, "
        f"KY{r.randint(10, 399)}, and landed {r.randint(40, 260)} cran in {r.randint(1931, 1958)}.\n"
    )


for number in (2, 5, 8):
    put(f"/srv/kiosk/content/panels/{number:02}.txt", f"{subjects[number - 1]}\n{memory()}")
for number in r.sample(range(1000, 9999), 5):
    put(f"/srv/kiosk/content/stories/{number}.txt", memory())
PY
