#!/bin/bash
set -euo pipefail
cd /srv/quillpad
cp app/quillpad releases/quillpad-3.0.2/payload/
sed -i 's|/.state|/var|' releases/quillpad-3.0.2/payload/quillpad
python3 - <<'PY'
import os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])


def put(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content.encode() if isinstance(content, str) else content)


glazes = ["tenmoku", "celadon", "shino", "oribe", "ash-blue", "tin-white", "iron-red"]
for page in ["Home", "Kiln-rota", "Clay-orders", "Wheel-care", "Open-evenings", "Glaze-room"]:
    put(f"pages/{page}.md", f"# {page.replace('-', ' ')}\n\nAsk at the desk, extension {r.randint(200, 299)}.\n")
    put(f"app/.state/cache/{page}.html", f"<h1>{page}</h1><!-- rendered {r.getrandbits(48):x} -->\n")
for glaze in r.sample(glazes, 5):
    rows = "".join(f"{minute},{20 + minute * 2 + r.uniform(-9, 9):.1f}\n" for minute in range(0, 600, 40))
    name = f"firing-{glaze}-{r.randint(100, 999)}.csv"
    put(f"app/.state/uploads/{name}", "minute,celsius\n" + rows)
    with open("pages/Glaze-room.md", "a") as page:
        page.write(f"- {glaze}: [firing curve](upload:{name})\n")
for author in ["marta", "ines", "tobias"]:
    parts = "".join(f"- {part}: {r.uniform(4, 40):.2f} g\n" for part in ["feldspar", "silica", "whiting", "kaolin"])
    put(f"app/.state/drafts/{author}-{r.getrandbits(24):06x}.md", f"# {r.choice(glazes)}, batch {r.randint(11, 98)}\n\n{parts}")
PY
