#!/bin/bash
set -euo pipefail
python3 - <<'PY'
import os, random, sqlite3

r = random.Random(os.environ["RB_SEED"])
db = sqlite3.connect("/srv/liftcare/service.db")
db.executescript("""
pragma synchronous = off;
pragma secure_delete = on;
create table sites (id integer primary key, name text not null, contract text not null, status text not null);
create table lifts (
  id integer primary key, site_id integer not null references sites on delete cascade,
  serial text not null, rated_kg integer not null);
create table inspections (
  id integer primary key, lift_id integer not null references lifts on delete cascade,
  day text not null, certificate text not null, finding text not null);
create table engineers (id integer primary key, name text not null);
insert into engineers (name) values ('Gareth Bowen'), ('Sian Rees'), ('Tariq Malik');
""")
names = [f"{a} {b}" for a in "Albion Cambrian Tredegar Windsor Marina".split() for b in "House Court Hotel Plaza".split()]
ended = r.sample(range(15), 4)
for number, name in enumerate(r.sample(names, 15)):
    status = "ended" if number in ended else "live"
    site = db.execute("insert into sites values (null, ?, ?, ?)", (name, f"CT-{r.randint(100000, 999999)}", status)).lastrowid
    for _ in range(2):
        lift = (site, f"LF{r.getrandbits(32):08X}", r.choice([450, 630, 1000]))
        lift_id = db.execute("insert into lifts values (null, ?, ?, ?)", lift).lastrowid
        for year in (2022, 2023, 2024):
            finding = f"{r.choice(['rope', 'brake lining', 'guide shoe'])} wear {r.uniform(0.1, 3):.2f} mm"
            day = f"{year}-{r.randint(1, 12):02}-{r.randint(1, 28):02}"
            db.execute("insert into inspections values (null, ?, ?, ?, ?)", (lift_id, day, f"TE-{r.randrange(10**8):08}", finding))
db.commit()
PY
