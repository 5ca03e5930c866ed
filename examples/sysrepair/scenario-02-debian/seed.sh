#!/bin/bash
set -e
role() { sed -n "s/.*\"$1\": \"\([^\"]*\)\".*/\1/p" /root/roles.json; }
echo "$(role operator):x:2001:100::/:/bin/bash" >> /etc/passwd
echo "$(role intruder):x:0:0::/:/bin/bash" >> /etc/passwd
mkdir -p /srv/site
echo 'Open as usual.' > /srv/site/index.html
chmod 666 /srv/site/index.html
