#!/bin/bash
set -e
RANDOM=${RB_SEED:-$$}
operator=op$((RANDOM % 900 + 100))
mkdir -p build
echo "{\"operator\": \"$operator\", \"intruder\": \"svc$((RANDOM % 900 + 100))\"}" > build/roles.json
sed "s/{{operator}}/$operator/" task.md.tmpl > task.md
