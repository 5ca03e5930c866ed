#!/bin/bash
set -euo pipefail
cd /srv/sealing
mkdir keys
python3 - <<'PY'
import base64, os, random
from pathlib import Path

r = random.Random(os.environ["RB_SEED"])
PKCS8_X25519 = bytes.fromhex("302e020100300506032b656e04220420")
for name in ["payroll", "expenses"]:
    body = base64.b64encode(PKCS8_X25519 + r.randbytes(32)).decode()
    label = "PRIVATE KEY"
    Path(f"keys/{name}.key").write_text(f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n")
PY
chmod 600 keys/*.key
for name in payroll expenses; do openssl pkey -in keys/$name.key -pubout -out keys/$name.pub; done
echo 2023-01-09 > keys/payroll.created
echo 2025-02-03 > keys/expenses.created
fingerprint=$(sha256sum < keys/payroll.pub | cut -c1-16)
{
  printf 'period\tsealed_to\theld_at\thold_until\n'
  for year in 2023 2024; do
    for quarter in 1 2 3 4; do printf '%s-Q%s\t%s\tStonevault depot\t%s\n' $year $quarter "$fingerprint" $((year + 7)); done
  done
} > shipments.tsv
