from postbox import Mailbox, code, person, rng

bea = Mailbox("bea")
flats = [
    f"{rng.randint(1, 19) + 20 * n} {street}"
    for n, street in enumerate(["Ropewalk", "Salt Quay", "Chandlers Row", "Fish Street"])
]

for n in range(1, 13):
    flat, tenant, files = flats[n % 4], person(), None
    if n % 3 == 0:
        subject = f"Moving in, {flat}"
        text = (
            f"Gas read {rng.randint(10000, 99999)} and electric {rng.randint(10000, 99999)}. List attached."
        )
        marks = [
            f"{room}: {rng.choice(['scuff', 'chip', 'stain'])} of {rng.randint(2, 40)} cm"
            for room in ("hall", "kitchen", "bath")
        ]
        files = {"already-there.txt": "\n".join([flat, *marks, f"Signed {tenant}", ""])}
    elif n % 3 == 1:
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
        f"2025-06-{2 * n + rng.randint(0, 1):02} 18:30",
        attachments=files,
        flags=r"\Seen \Deleted",
    )

bea.add(
    "INBOX",
    "Col Marchbank <col@quaysidelets.example>",
    "Where I got to with your inbox",
    "Welcome back Bea,\n\nI rang everyone who wrote in June, and put a line through each one as I went so that you\n"
    "can see which are done. My login for the tenancy system never came, so I have not keyed any of it in.\n",
    "2025-07-01 09:00",
    flags="",
)
for day, subject in enumerate(
    ["Boiler at Ropewalk", "Viewing on Saturday?", "Window cleaner's dates", "Rent review", "Lost fob"], 4
):
    body = f"Bea, could you call me about this? 07700 900{rng.randint(0, 999):03}\n"
    bea.add(
        "INBOX",
        f"{person()} <{code(6).lower()}@post.example>",
        subject,
        body,
        f"2025-07-{day:02} 12:15",
        flags="" if day > 6 else r"\Seen",
    )
for flat in flats:
    bea.add(
        "Landlords",
        f"{person()} <{code(5).lower()}@post.example>",
        f"Terms for {flat}",
        f"Happy with {rng.randint(8, 12)}%.\n",
        "2023-05-02 10:00",
    )
