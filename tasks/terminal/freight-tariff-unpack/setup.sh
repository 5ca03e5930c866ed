#!/bin/bash
set -euo pipefail
mkdir -p /srv/quoting/{packs,tariff}
python3 - <<'PY'
import hashlib, io, os, random, tarfile
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
ports = "Oslo Bergen Aarhus Gdansk Turku Riga Kiel Hull".split()
lanes = [f"{a}-{b}" for a in ports for b in ports if a != b]


def pack(quarter):
    files = {"QUARTER": f"{quarter}\n", "surcharges.tsv": f"fuel\t{r.uniform(8, 15):.1f}\n"}
    for mode in ["road", "sea", "air"]:
        rows = "".join(f"LIST\t{lane}\t{r.uniform(40, 400):.2f}\tany\n" for lane in lanes[:30])
        files[f"{mode}.tsv"] = "basis\tlane\teur_per_100kg\tcustomer\n" + rows
    files["SHA256SUMS"] = "".join(f"{hashlib.sha256(t.encode()).hexdigest()}  {n}\n" for n, t in files.items())
    with tarfile.open(f"/srv/quoting/packs/skarvlast-{quarter}.tar.gz", "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(text), 1740000000
            archive.addfile(member, io.BytesIO(text.encode()))
    return files


installed = pack("Q2")
pack("Q3")
customers = ["Rypetind AS", "Amberholt Timber", "Koggen Pumps", "Kajastus Lamps", "Kattegat Foods"]
for mode, count in [("road", 5), ("sea", 4), ("air", 2)]:
    for lane in r.sample(lanes, count):
        installed[f"{mode}.tsv"] += f"AGR-{r.randint(100000, 999999)}\t{lane}\t{r.uniform(25, 300):.2f}\t{r.choice(customers)}\n"
for name, text in installed.items():
    Path("/srv/quoting/tariff", name).write_text(text)
PY
