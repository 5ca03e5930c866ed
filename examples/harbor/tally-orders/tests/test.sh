#!/bin/bash
if printf 'awl,1\nchalk,17\ntwine,7\n' | diff - /app/totals.csv; then reward=1; else reward=0; fi
echo $reward > /logs/verifier/reward.txt
