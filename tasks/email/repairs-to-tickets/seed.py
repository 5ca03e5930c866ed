from postbox import Mailbox, code, person, rng

repairs = Mailbox("repairs")
openings = [
    "I hope you are well, and I am sorry to add to your list when I know how much the committee has on at the moment",
    "I did mention this to somebody on the stairs a few weeks ago but thought that I had better put it in writing",
    "Thank you for getting the front path seen to so quickly, it has made a real difference to all of us on this side",
]
faults = [
    "Damp wall",
    "Intercom",
    "Radiator",
    "Balcony door",
    "Extractor fan",
    "Leak under sink",
    "Stair light",
    "Window catch",
]

for n, fault in enumerate(faults):
    name, flat, files = person(), 3 * n + rng.randint(1, 3), None
    body = (
        f"Dear committee,\n\n{rng.choice(openings)}.\nIt is nothing dramatic but it does seem to be getting worse.\n\n"
        f"It began on {rng.randint(1, 28)} August in flat {flat}. It is under warranty, claim {code(8)}.\n"
        f"If I am out, {person()} has my key: 07700 900{rng.randint(0, 999):03}.\n\n{name}\n"
    )
    if n % 3 == 0:
        days = "".join(f"2025-09-{day:02},{rng.randint(100, 990) / 10}\n" for day in range(1, 9))
        files = {f"flat-{flat}-readings.csv": f"day,reading\n{days}"}
    repairs.add(
        "Open", f"{name} <flat{flat}@post.example>", fault, body, f"2025-09-{10 + n} 19:00", attachments=files
    )

for n, fault in enumerate(["Front path", "Bin store lock", "Gutter", "Lift alarm"]):
    repairs.add(
        "Done",
        f"{person()} <flat{30 + n}@post.example>",
        fault,
        "All fixed, thank you.\n",
        f"2025-0{4 + n}-14 12:00",
    )
repairs.add(
    "INBOX",
    "secretary@almondcourt.example",
    "Minutes",
    "Item 4: repairs move to tickets. Carried.\n",
    "2025-09-18 21:15",
)
