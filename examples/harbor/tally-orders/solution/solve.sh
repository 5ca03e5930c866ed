#!/bin/bash
set -e
awk -F, 'NR > 1 { total[$1] += $2 } END { for (p in total) print p "," total[p] }' /app/orders.csv | sort > /app/totals.csv
