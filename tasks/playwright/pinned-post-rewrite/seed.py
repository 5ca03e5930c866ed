import os
import random

from board import forum, member, reply, topic

rng = random.Random(os.environ["RB_SEED"])
NAMES = [
    "Okafor",
    "Lindqvist",
    "Baptiste",
    "Marsh",
    "Quigley",
    "Rahman",
    "Szabo",
    "Tennant",
    "Voss",
    "Whitlock",
]

for name in ("wendy", "colin", "aisha"):
    member(name, "2019-03-02")
plots = forum("The society", "Plots", "Lettings, rules and water")
growing = forum("The society", "Growing", "Questions and gluts")

months = sorted(rng.sample(range(40), 7))
waiting = [
    f"{place}. {rng.choice('ABDEJKMS')} {name}, since {2022 + month // 12}-{month % 12 + 1:02d}, "
    f"paid {rng.choice([10, 15, 20, 25])} pounds on receipt {rng.randrange(10**4, 10**5)}"
    for place, (name, month) in enumerate(zip(rng.sample(NAMES, 7), months, strict=True), 1)
]
opening = (
    f"See me at plot {rng.randint(11, 89)} to join. I edit this list as people pay, since the ledger got wet."
)
notice = topic(
    plots, "Getting a plot", "wendy", "2019-04-06", "\n".join([opening, "", *waiting]), pinned=True
)
reply(notice, "colin", "2024-05-11", "Roughly how long is the wait these days?")
reply(notice, "aisha", "2024-05-12", "It was nearly three years for me.")
topic(
    plots, "Getting a plot ready for winter", "colin", "2023-10-14", "Cardboard, then muck, then leave it be."
)
topic(
    plots,
    "Water is off from November to March",
    "wendy",
    "2020-10-30",
    "Fill your butts beforehand.",
    pinned=True,
)
topic(
    growing,
    "Too many courgettes",
    "aisha",
    "2025-08-09",
    "They are on the bench by the gate. Please take some.",
)
