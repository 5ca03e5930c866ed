#!/bin/bash
set -euo pipefail
pack() {
  mkdir -p "/srv/drive/reply-packs/$1"
  while IFS='|' read -r name subject text; do
    printf 'From: brand@fellwheel.example\nSubject: %s\nDate: %s\n\n%s\n\n%s\n' "$subject" "$2" "$text" "$3" \
      > "/srv/drive/reply-packs/$1/$name.eml"
  done
}
pack 2025 'Mon, 06 Jan 2025 09:00:00 +0000' 'Kind regards' <<'PACK'
late-return|Returning after hours|Please ask your branch about returns after closing time.
breakdown|If you break down|Please telephone your branch for assistance.
groups|Group hire|Discounts may be available for groups.
delivery|Delivery to your accommodation|Some branches deliver locally.
routes|Suggested routes|Maps are available in store.
PACK
pack 2026 'Mon, 22 Sep 2025 09:00:00 +0000' 'Ride on, the Fellwheel crew' <<'PACK'
late-return|Returning after hours|Out for the sunset? Have a word with us before you set off.
breakdown|If you break down|Stuck on the trail? Give us a ring and sit tight.
groups|Group hire|Bringing the whole gang? Ask us for a price.
delivery|Delivery to your accommodation|We may be able to bring the bikes to you.
routes|Suggested routes|Pop in and we will point you at something good.
PACK
