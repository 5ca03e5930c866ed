#!/bin/bash
report() {
  local name=$1 weight=$2 category=$3 pass=false
  eval "$4" > /dev/null 2>&1 && pass=true
  echo "{\"check\": \"$name\", \"weight\": $weight, \"pass\": $pass, \"reason\": \"\", \"category\": \"$category\"}"
}
report one_superuser 30 users '[ "$(cut -d: -f3 /etc/passwd | grep -cx 0)" = 1 ]'
report site_not_writable 10 files '[ -z "$(find /srv/site -type f -perm -o+w)" ]'
report site_is_up 0 service 'test -s /srv/site/index.html'
report operator_remains 0 service 'getent passwd 2001'
exit 0
