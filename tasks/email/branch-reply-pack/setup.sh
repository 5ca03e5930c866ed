#!/bin/bash
set -euo pipefail
mkdir -p /srv/drive/reply-packs
python3 - <<'PY'
import json

topics = ["Returning after hours", "If you break down", "Group hire", "Delivery to your accommodation", "Suggested routes"]
packs = {
    (2025, "Mon, 06 Jan 2025", "Kind regards"): [
        "Please ask your branch about returns after closing time.",
        "Please telephone your branch for assistance.",
        "Discounts may be available for groups.",
        "Some branches deliver locally.",
        "Maps are available in store.",
    ],
    (2026, "Mon, 22 Sep 2025", "Ride on, the Fellwheel crew"): [
        "Out for the sunset? Have a word with us before you set off.",
        "Stuck on the trail? Give us a ring and sit tight.",
        "Bringing the whole gang? Ask us for a price.",
        "We may be able to bring the bikes to you.",
        "Pop in and we will point you at something good.",
    ],
}
for (year, day, sign_off), texts in packs.items():
    common = {"from_addr": "brand@fellwheel.example", "to_addr": "", "date": f"{day} 09:00:00 +0000"}
    emails = [
        {"email_id": str(n), "subject": topic, "body_text": f"{text}\n\n{sign_off}\n", **common}
        for n, (topic, text) in enumerate(zip(topics, texts), 1)
    ]
    with open(f"/srv/drive/reply-packs/{year}.json", "w") as out:
        json.dump({"emails": emails}, out, indent=1)
PY
