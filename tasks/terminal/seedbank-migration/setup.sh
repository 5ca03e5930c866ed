#!/bin/bash
set -euo pipefail
python3 - <<'PY'
import os, random, sqlite3

r = random.Random(os.environ["RB_SEED"])
db = sqlite3.connect("/srv/seedbank/seedbank.db")
db.executescript("""
pragma synchronous = off;
create table accessions (number text primary key, taxon text not null, origin text not null, grams real not null);
create table germination (number text not null, day text not null, percent integer not null);
pragma user_version = 3;
""")
taxa = ["Silene uniflora", "Primula scotica", "Armeria maritima", "Crambe maritima", "Gentiana verna"]
spots = ["shingle behind the slip", "north face of the quarry", "verge by the cattle grid", "dune slack", "old lime kiln"]
for index, serial in enumerate(r.sample(range(10000, 99999), 40)):
    kind = ["wild", "garden", "exchange", "wild"][index % 4]
    origin = f"{kind}; {r.choice(spots)}; {r.uniform(50, 59):.5f}N {r.uniform(1, 7):.5f}W; {r.randint(4, 300)} plants"
    db.execute("insert into accessions values (?, ?, ?, ?)", (f"SB-{serial}", r.choice(taxa), origin, r.randint(2, 900) / 10))
    db.execute("insert into germination values (?, ?, ?)", (f"SB-{serial}", f"2024-{r.randint(1, 12):02}-15", r.randint(20, 99)))
db.commit()
PY
