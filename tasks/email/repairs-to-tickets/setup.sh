#!/bin/bash
set -euo pipefail
mkdir -p /srv/tickets
python3 - <<'PY'
import sqlite3

sqlite3.connect("/srv/tickets/tickets.db").execute(
    "create table tickets (id integer primary key, message_id text unique, resident text, title text, summary text,"
    " state text default 'new')"
)
PY
