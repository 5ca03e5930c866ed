#!/bin/bash
set -euo pipefail
mkdir -p -m 755 /srv/access/log
python3 - <<'PY'
import datetime, gzip, os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
doors = ["front", "loading-bay", "pharmacy-store", "server-room", "roof"]
badges = [f"{r.getrandbits(32):08X}" for _ in range(15)]
for age in range(13):
    monday = datetime.datetime(2025, 3, 24) - datetime.timedelta(weeks=age)
    text = ""
    for number in range(10):
        when = monday + datetime.timedelta(days=number // 2, hours=6 + number % 2 * 8, seconds=r.randrange(28000))
        result = r.choice(["granted"] * 6 + ["denied", "held-open"])
        text += f"{when:%Y-%m-%dT%H:%M:%S} door={doors[number % 5]} badge={r.choice(badges)} {result}\n"
    if age:
        Path(f"/srv/access/log/doors.log-{monday + datetime.timedelta(weeks=1):%Y%m%d}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    else:
        Path("/srv/access/log/doors.log").write_text(text)
Path("/srv/access/weekly-totals.csv").write_text("week,events\n" + "".join(f"{week},10\n" for week in range(1, 13)))
PY
