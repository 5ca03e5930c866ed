set -eu
issue() {
  mkdir -p "/workspace/price-lists/$1"
  for region in north south wales; do
    printf '%s\n' "# $region, from $1-01" item,unit,price "oak-skirting,metre,$2" "pine-batten,metre,$3" \
      "birch-ply-18,sheet,$4" "fence-post,each,$5" > "/workspace/price-lists/$1/$region.csv"
  done
}
issue 2025-07 8.70 1.15 61.00 11.40
issue 2026-01 9.14 1.19 63.50 11.95
touch -d 2025-06-27 /workspace/price-lists/2025-07/*
