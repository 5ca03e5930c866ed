#!/bin/bash
set -euo pipefail
for job in 2511-vicarage 2514-maltings 2517-tollhouse 2520-coach-house 2522-mill-cottage 2525-old-bank; do
  mkdir -p "/srv/jobs/$job/photos"
  echo "Job ${job%%-*}: schedule of condition before the neighbour's works. Report to follow." > "/srv/jobs/$job/brief.txt"
done
