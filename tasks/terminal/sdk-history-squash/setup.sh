#!/bin/bash
set -euo pipefail
git init -q --bare -b main --template= /srv/git/tidekit.git
python3 - <<'PY' | git --git-dir=/srv/git/tidekit.git fast-import --quiet
import itertools, os, random

r = random.Random(os.environ["RB_SEED"])
marks = itertools.count(1)


def commit(branch, author, subject, files, parent=None):
    mark = next(marks)
    print(f"commit refs/heads/{branch}\nmark :{mark}")
    print(f"committer {author} <{author.split()[0].lower()}@saltmarsh.example> {1700000000 + mark * 900000} +0000")
    message = f"{subject} (TK-{r.randint(1000, 9999)})"
    print(f"data {len(message)}\n{message}")
    if parent:
        print(f"from :{parent}")
    for name, text in files.items():
        print(f"D {name}" if text is None else f"M 644 inline {name}\ndata {len(text)}\n{text}")
    return mark


def stations(*names):
    return "".join(f"station {n} M2 {r.uniform(0.5, 4):.5f} phase {r.uniform(0, 360):.4f}\n" for n in names)


code = "from math import cos\n\n\ndef height(hours, terms):\n    return sum(a * cos(w * hours - p) for a, w, p in terms)\n"
commit("main", "Noor Haddad", "Start the harmonic predictor", {"tide.py": code, "README.md": "# tidekit\n"})
fitted = commit("main", "Noor Haddad", "Fit the estuary gauges", {"fits/estuary.txt": stations("Arnside", "Silloth", "Annan")})
commit("main", "Pavel Rusu", "Fit the island gauges", {"fits/islands.txt": stations("Rum", "Eigg", "Canna", "Muck")})
commit("surge-model", "Wen Liao", "Refit with the winter surges", {"fits/surge.txt": stations("Heysham", "Barrow")}, fitted)
commit("port-authority", "Pavel Rusu", "Add the dock sill survey", {"fits/docks.txt": stations("Glasson", "Maryport")}, fitted)
commit("main", "Wen Liao", "Take customers' fits out of the tree", {"fits": None})
commit("main", "Noor Haddad", "Add the licence", {"LICENSE": "Copyright Saltmarsh Ltd. Released under the MIT licence.\n"})
print(f"reset refs/tags/v0.9\nfrom :{fitted}")
PY
git clone -q --depth 1 --template= file:///srv/git/tidekit.git /workspace/tidekit
