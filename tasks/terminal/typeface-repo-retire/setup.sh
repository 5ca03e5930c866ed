#!/bin/bash
set -euo pipefail
python3 - <<'PY'
import os, random, subprocess

r = random.Random(os.environ["RB_SEED"])


def git(*arguments, **named):
    subprocess.run(["git", *arguments], check=True, cwd="/srv/git", text=True, **named)


def draw(repository, glyphs, start, parent=""):
    stream = ""
    for day, glyph in enumerate(glyphs):
        points = " ".join(f"{r.randint(20, 640)},{r.randint(-12, 720)}" for _ in range(12))
        outline = f"glyph {glyph} width {r.randint(420, 690)} points {points}\n"
        subject = f"Draw {glyph} with a stem of {r.uniform(70, 96):.1f}, after proof {r.randint(1000, 9999)}\n"
        stream += (
            f"commit refs/heads/main\ncommitter Jun Arakawa <jun@foundry.example> {start + day * 604800} +0000\n"
            f"data {len(subject)}\n{subject}{'' if day else parent}"
            f"M 644 inline glyphs/{glyph}.txt\ndata {len(outline)}\n{outline}\n"
        )
    git("--git-dir", repository, "fast-import", "--quiet", input=stream)


for repository in ["harbour-sans.git", "retail/tollgate.git"]:
    git("init", "-q", "--bare", "--template=", "-b", "main", repository)
draw("harbour-sans.git", "n o h a e g s a r g t k".split(), 1725876000)
draw("retail/tollgate.git", "n o p v".split(), 1736762400)
git("clone", "-q", "--bare", "--shared", "--template=", "harbour-sans.git", "retail/harbour.git")
draw("retail/harbour.git", ["eth", "thorn"], 1741600800, parent="from refs/heads/main^0\n")
PY
