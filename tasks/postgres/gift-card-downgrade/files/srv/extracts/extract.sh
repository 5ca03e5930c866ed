#!/bin/bash
# Every night, for accounts.
cd /srv/extracts
psql -qc "\copy (select order_no, customer, total, placed_at from orders) to 'orders.csv' csv header"
psql -qc "\copy (select count(*) as cards, sum(balance) as owed from gift_cards) to 'gift_cards.csv' csv header"
