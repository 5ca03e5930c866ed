from postbox import Mailbox, code, person, rng

booking, marta = Mailbox("booking"), Mailbox("marta")
first = rng.sample(
    [
        "Velvet",
        "Northern",
        "Paper",
        "Hollow",
        "Neon",
        "Saltwater",
        "Quiet",
        "Iron",
        "Lunar",
        "Sunday",
        "Glass",
    ],
    11,
)
bands = [f"{word} {rng.choice(['Foxes', 'Orchestra', 'Arcade', 'Choir', 'Motel'])}" for word in first]


def agent():
    return f"{person()} <{code(5).lower()}@{rng.choice(['ampersand', 'lowtide', 'circuit'])}-talent.example>"


for n, band in enumerate(bands[:4]):
    body = (
        f"Dario, {band} confirm {rng.randint(1, 28)} March at {rng.randint(6, 30) * 50} "
        f"against {rng.randint(60, 85)}% of the door.\n"
        f"Deposit received, our ref {code(7)}. No separate contract for a room this size.\n"
    )
    rider = f"{band}\n{rng.randint(8, 24)} channels, {rng.randint(2, 6)} wedges\n"
    rider += f"Tour manager {person()}, 07700 900{rng.randint(0, 999):03}\n"
    booking.add(
        "Confirmed",
        agent(),
        f"{band}: confirmed",
        body,
        f"2025-08-{4 + n * 5:02} 14:00",
        attachments={"rider.txt": rider},
    )
for n, band in enumerate(bands[4:6]):
    body = f"Please pencil {rng.randint(1, 28)} April for {band}. First refusal is ours, hold {code(5)}.\n"
    booking.add("Holds", agent(), f"Hold for {band}", body, f"2025-09-{2 + n:02} 10:30")
for n, band in enumerate(bands[6:9]):
    body = f"We can do {rng.randint(5, 20) * 50} plus {rng.randint(2, 5)} hotel rooms for {band}. "
    body += f"Quote offer {code(6)}.\n\nDario\n"
    booking.add("Sent", None, f"Offer for {band}", body, f"2025-09-{10 + n} 16:20", to=agent())
for n, band in enumerate(bands[9:]):
    body = f"Is there a Friday free in May for {band}? They sold {rng.randint(90, 340)} last time out.\n"
    booking.add("INBOX", agent(), f"Avails for {band}", body, f"2025-09-{22 + n} 09:10")

marta.add(
    "INBOX",
    "Licensing <licensing@council.example>",
    "Late licence renewal",
    f"Your reference is {code(8)}.\n",
    "2025-09-03 09:00",
)
marta.add(
    "INBOX",
    "Ife Adeyemi <ife@tinderbox.example>",
    "See you Tuesday",
    "Looking forward to it!\n",
    "2025-09-24 19:30",
)
marta.add(
    "INBOX",
    "Dario Venn <booking@tinderbox.example>",
    "Handover",
    "Ran out of time for the spreadsheet, sorry. It's all in the mail somewhere. Keys are behind the bar.\n",
    "2025-09-26 17:55",
)
