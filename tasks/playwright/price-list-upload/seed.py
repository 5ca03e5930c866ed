import os
import random

from share import put

rng = random.Random(os.environ["RB_SEED"])
JULY = {
    "oak-skirting,metre": 8.70,
    "pine-batten,metre": 1.15,
    "birch-ply-18,sheet": 61.00,
    "fence-post,each": 11.40,
}


def price_list(region, customers=()):
    lines = [
        f"# {region}, from 2025-07-01",
        "item,unit,price",
        *(f"{item},{price:.2f}" for item, price in JULY.items()),
    ]
    for customer in customers:
        lines.append(
            f"# agreed at the counter with {customer}, account {rng.randrange(10**5, 10**6)}, for two years"
        )
        lines += [f"{item},{JULY[item] * rng.uniform(0.7, 0.92):.2f}" for item in rng.sample(sorted(JULY), 2)]
    return "\n".join(lines) + "\n"


put("sales/price-lists/south.csv", price_list("south"), "2025-06-27")
put(
    "sales/price-lists/north.csv",
    price_list("north", ["Holt Joinery", "Kendal Sheds", "Askew & Son"]),
    "2025-11-18",
)
put("sales/price-lists/wales.csv", price_list("wales", ["Pritchard Fencing", "Tai Teifi"]), "2025-10-02")
put(
    "sales/leaflets/autumn-offers.txt",
    "Ten percent off fence posts until the end of October.\n",
    "2025-09-01",
)
put("sales/old-price-lists/north-2024.csv", "item,unit,price\noak-skirting,metre,8.10\n", "2024-06-28")
put("branches/opening-hours.txt", "Monday to Friday 7:30 to 17:00, Saturday 8:00 to 12:00\n", "2025-03-10")
put(
    "README.md",
    "Branch managers can edit files here in the browser. Head office issues prices twice a year.\n",
    "2024-02-05",
)
