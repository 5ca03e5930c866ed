from postbox import Mailbox, code, person, rng

wren = Mailbox("wren")
rep = f"{person()} <sales@brightwater-finishes.example>"
jobs = [
    "library",
    "chapel",
    "boathouse",
    "hotel bar",
    "town hall",
    "bakery",
    "school",
    "gallery",
    "farmhouse",
]
for month, job in enumerate(jobs, 1):
    batch, files = code(7), None
    if month % 3 == 0:
        subject = f"Guarantee for the {job} floor"
        body = (
            f"Wren,\n\nConfirming what I said on site: we stand behind batch {batch} for {rng.randint(8, 15)} years.\n"
            f"Quote claim reference {code(8)} if it ever lifts. We don't issue a certificate, this mail is it.\n"
        )
    else:
        subject = f"Colour match for the {job}"
        body = (
            f"Wren,\n\nMixed as {batch}, {rng.randint(2, 4)} coats. The recipe is attached for touching up.\n"
        )
        tints = rng.sample(["raw umber", "burnt sienna", "lamp black", "yellow oxide", "van dyke"], 3)
        recipe = "".join(f"{tint},{rng.randint(15, 900) / 10}\n" for tint in tints)
        files = {f"recipe-{batch}.csv": f"tint,ml per 5 l\n{recipe}"}
    wren.add(
        "Suppliers.Brightwater",
        rep,
        subject,
        body,
        f"2024-{month:02}-{rng.randint(1, 28):02} 10:20",
        attachments=files,
    )

for folder, sender, count, goods in (
    ("Brightwell", "orders@brightwell-hardware.example", 6, "hinges"),
    ("Kestrel", "yard@kestrel-sawmill.example", 5, "oak boards"),
):
    for month in range(1, count + 1):
        body = f"Your {rng.randint(10, 200)} {goods} leave us tomorrow. Delivery note {code(6)}.\n"
        wren.add(
            f"Suppliers.{folder}", sender, f"Order {code(5)} is ready", body, f"2025-{month:02}-11 15:05"
        )

for day, subject in enumerate(
    ["Quote for a staircase?", "Van MOT on Thursday", "Apprentice open day", "Worktop sizes"], 8
):
    body = f"Hello Wren,\n\nCould you ring me on 07700 900{rng.randint(0, 999):03} when you get a minute?\n"
    wren.add(
        "INBOX", f"{person()} <{code(5).lower()}@post.example>", subject, body, f"2025-09-{day:02} 08:40"
    )
wren.add(
    "Sent",
    None,
    "Closing our account",
    "Please close our trade account from October.\n",
    "2024-09-30 17:00",
    to=rep,
)
