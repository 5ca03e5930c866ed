import os
import random

from board import forum, member, reply, topic

rng = random.Random(os.environ["RB_SEED"])

for name in ("statusbot", "hamish", "priya", "old_tom"):
    member(name)
outages = forum("Network", "Outages", "What is down, and what mended it")
chat = forum("Members", "General", "Anything else")

for site, day, answers in (
    (
        "Top Farm",
        "2025-01-24",
        {
            "hamish": f"The duct is crushed {rng.randint(110, 480)} m from the cattle grid. I spliced onto spare "
            f"fibre {rng.randint(5, 24)}, so the plan in the cabinet is wrong now.",
            "old_tom": f"The farmer's new gate padlock is {rng.randrange(10**4, 10**5)}, for next time.",
        },
    ),
    (
        "the school",
        "2025-06-09",
        {
            "priya": f"Trees in leaf again. It holds with the dish at bearing {rng.uniform(20, 340):.1f} and tilt "
            f"{rng.uniform(1, 6):.1f}, which took us all afternoon to find."
        },
    ),
    (
        "Mill Cottages",
        "2025-10-31",
        {
            "hamish": f"Their supply runs through the barn, on breaker {rng.randint(3, 18)}. The owner agreed to it "
            f"by phone for {rng.randint(40, 95)} pounds a year, and there's nothing on paper."
        },
    ),
):
    alarm = f"Probe {rng.randbytes(3).hex()} has had no answer from {site} for {rng.randint(5, 40)} minutes."
    thread = topic(outages, f"Link down at {site}", "statusbot", f"{day}T06:12", alarm)
    for hour, (author, text) in enumerate(answers.items(), 13):
        reply(thread, author, f"{day}T{hour}:40", text)
    reply(thread, "statusbot", f"{day}T18:05", f"{site} answers again, in {rng.uniform(2, 30):.3f} ms.")

works = topic(
    outages, "Planned work on the church relay", "priya", "2025-11-20", "Off for an hour on Saturday."
)
reply(works, "old_tom", "2025-11-21", "Not during the rugby, please.")
topic(chat, "Annual meeting", "sam", "2025-11-03", "Village hall, 15 January, half past seven.", pinned=True)
