#!/bin/bash
set -euo pipefail
mkdir -p /srv/fixdesk/data /srv/outgoing
python3 - <<'PY'
import json, os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
machines = ["espresso machine", "grinder", "roaster", "water boiler"]
faults = ["leaks at the group", "trips the breaker", "will not heat", "rattles under load"]
cafes = "Bean There,Crema,Drip Lab,Fika,Grind House,Harbour Cup,Jolt,Kettle and Crumb".split(",")
for index, number in enumerate(r.sample(range(100000, 999999), 30)):
    note = f"fitted part {r.getrandbits(24):06X}, pressure set to {r.uniform(8, 10):.2f} bar, warranty {r.randint(6, 36)} months"
    ticket = {
        "id": f"T{number}",
        "customer": r.choice(cafes),
        "subject": f"{r.choice(machines)} {r.choice(faults)}",
        "reply": f"Repaired and returned, invoice {r.randint(20000, 29999)}.",
        "staff_note": note if index % 3 else "",
        "status": "solved",
    }
    Path(f"/srv/fixdesk/data/T{number}.json").write_text(json.dumps(ticket, indent=2) + "\n")
PY
