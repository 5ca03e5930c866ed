#!/bin/bash
set -euo pipefail
cd /workspace
commit() { GIT_AUTHOR_DATE=$1 GIT_COMMITTER_DATE=$1 git commit -qm "$2"; }
git init -q -b main --template=
git config user.name "Tormod Aas"
git config user.email tormod@haulage.example
mv functions/quote_freight.sql /tmp/next.sql
cat > functions/quote_freight.sql <<'SQL'
create or replace function quote_freight(account text, pallets int, km int) returns numeric language sql stable as $$
  select round(pallets * 20 + km * 1.20, 2)
$$;
SQL
git add -A
commit 2025-02-03T09:30:00Z "Raise the rate for each km to 1.20"
git tag v1.4
mv /tmp/next.sql functions/quote_freight.sql
git add -A
commit 2025-09-24T14:10:00Z "Add the fuel surcharge to quotes"
