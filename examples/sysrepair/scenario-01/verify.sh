#!/bin/bash
reads() { setpriv --reuid="$1" --regid="$(id -g "$1")" --init-groups grep -qs password /etc/billing/db.conf; }
if reads nobody; then echo "FAIL: any user can read the password"; exit 1; fi
if ! reads billing; then echo "FAIL: the billing service cannot read its settings"; exit 1; fi
echo PASS
