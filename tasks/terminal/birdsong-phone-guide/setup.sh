#!/bin/bash
set -euo pipefail
mkdir -p /srv/dialabird/{clips,prompts}
python3 - <<'PY'
import array, math, os, random, wave

r = random.Random(os.environ["RB_SEED"])


def record(path, channels, width, rate, frames):
    with wave.open(f"/srv/dialabird/{path}.wav", "wb") as out:
        out.setparams((channels, width, rate, 0, "NONE", ""))
        out.writeframes(frames)


for name in "bittern curlew nightjar redshank snipe water-rail".split():
    pitch = r.uniform(0.02, 0.12)
    samples = array.array("h", [int(9000 * math.sin(n // 2 * pitch)) + noise for n, noise in enumerate(r.randbytes(9600))])
    record(f"clips/{name}", 2, 2, 48000, samples.tobytes())
for name in ["menu", "goodbye"]:
    record(f"prompts/{name}", 1, 1, 8000, r.randbytes(800))
PY
