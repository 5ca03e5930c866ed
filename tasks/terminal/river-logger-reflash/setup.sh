#!/bin/bash
set -euo pipefail
cd /srv/loggers
mkdir -p firmware received
python3 - <<'PY'
import datetime, os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])


def card(version, queue=""):
    program = f"RIVERLOG firmware={version} queue_at=16384\n".encode() + random.Random(version).randbytes(3000)
    return program.ljust(16384, b"\0") + queue.encode().ljust(16384, b"\0")


def readings(start, low, high):
    times = (start + datetime.timedelta(hours=6 * n) for n in range(40))
    return "".join(f"{time:%Y-%m-%dT%H:%M},{r.uniform(low, high):.4f},{r.uniform(3, 9):.3f}\n" for time in times)


for version in ["2.4", "2.6"]:
    Path(f"firmware/rl-{version}.img").write_bytes(card(version))
Path("received/otter-bridge.csv").write_text("time,level_m,water_c\n" + readings(datetime.datetime(2025, 2, 1), 0.4, 1.1))
Path("otter-bridge.card").write_bytes(card("2.4", readings(datetime.datetime(2025, 2, 11), 1.2, 4.3)))
PY
cd firmware
sha256sum ./*.img > SHA256SUMS
