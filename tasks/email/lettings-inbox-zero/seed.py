from postbox import Mailbox, code, person, rng

bea = Mailbox("bea")
flats = [
    f"{rng.randint(1, 19) + 20 * n} {street}"
    for n, street in enumerate(["Ropewalk", "Salt Quay", "Chandlers Row", "Fish Street"])
]

for month in range(1, 13):
    flat, tenant, files = flats[month % 4], person(), None
    if month % 3 == 0:
        subject = f"Moving in, {flat}"
        text = (
            f"Gas read {rng.randint(10000, 99999)} and electric {rng.randint(10000, 99999)}. List attached."
        )
        marks = [
            f"{room}: {rng.choice(['scuff', 'chip', 'stain'])} of {rng.randint(2, 40)} cm"
            for room in ("hall", "kitchen", "bath")
        ]
        files = {"already-there.txt": "\n".join([flat, *marks, f"Signed {tenant}", ""])}
    elif month % 3 == 1:
        subject = f"Deposit for {flat}"
        text = f"I paid {rng.randint(700, 1600)} to the scheme myself. The repayment ID is {code(9)}."
    else:
        subject = f"Guarantor for {flat}"
        text = f"I agree to stand guarantor for {person()} up to {rng.randint(4, 19) * 500} while they live there."
    sender = f"{tenant} <{tenant.lower().replace(' ', '')}@post.example>"
    bea.add(
        "INBOX",
        sender,
        subject,
        f"Hi Bea,\n\n{text}\n\n{tenant}\n",
        f"2024-{month:02}-{rng.randint(1, 28):02} 18:30",
        attachments=files,
    )

bea.add(
    "INBOX",
    "IT desk <it@quaysidelets.example>",
    "Changes to how Trash is emptied",
    "All,\n\nFrom tonight the server empties Trash, and any folder under it, at 01:00 every night.\n"
    "It takes each message that was received more than 30 days ago. When you binned it makes no difference.\n",
    "2025-02-17 09:00",
    flags="",
)
for month, subject in enumerate(
    ["Boiler at Ropewalk", "Viewing on Saturday?", "Window cleaner's dates", "Rent review", "Lost fob"], 4
):
    body = f"Bea, could you call me about this? 07700 9{rng.randint(10000, 99999)}\n"
    bea.add(
        "INBOX",
        f"{person()} <{code(6).lower()}@post.example>",
        subject,
        body,
        f"2025-{month:02}-09 12:15",
        flags="" if month > 6 else r"\Seen",
    )
for flat in flats:
    bea.add(
        "Landlords",
        f"{person()} <{code(5).lower()}@post.example>",
        f"Terms for {flat}",
        f"Happy with {rng.randint(8, 12)}%.\n",
        "2023-05-02 10:00",
    )
