#!/bin/bash
set -euo pipefail
cd /workspace
mkdir analysis
git init -q -b main --template=
git config user.name "Leonie Achterberg"
git config user.email leonie@econ.example
git config filter.outputs.clean "tools/clear-outputs -"
echo '*.ipynb filter=outputs' > .gitattributes
python3 - <<'PY'
import json, os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])


def code(count, source):
    lines = [
        f"{term} coef {r.uniform(-1, 1):.6f} se {r.uniform(0.001, 0.09):.6f} n {r.randint(80000, 990000)}\n"
        for term in ["apprentice", "tenure", "urban"]
    ]
    output = {"output_type": "stream", "name": "stdout", "text": lines}
    return {"cell_type": "code", "execution_count": count, "metadata": {}, "outputs": [output], "source": [source]}


for name, outcome in [("1-cohort", "employed"), ("2-wages", "log_wage"), ("3-mobility", "moved")]:
    cells = [{"cell_type": "markdown", "metadata": {}, "source": [f"# Apprenticeships and {outcome}"]}]
    cells += [code(n, f"fit(enclave.table('tax_panel_{year}'), '{outcome}')") for n, year in enumerate([2012, 2018], 1)]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    Path(f"analysis/{name}.ipynb").write_text(json.dumps(notebook, indent=1) + "\n")
PY
# Older than the index, so that git need not run the filter again to see that they are unchanged.
touch -d 2025-01-30 analysis/*
git add -A
GIT_AUTHOR_DATE=2025-01-31T16:00:00Z GIT_COMMITTER_DATE=2025-01-31T16:00:00Z git commit -qm "Final runs from the enclave"
