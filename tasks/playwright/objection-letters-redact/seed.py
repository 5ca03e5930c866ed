import os
import random

from share import put

rng = random.Random(os.environ["RB_SEED"])
names = rng.sample(
    ["Enid Garside", "Tobias Wray", "Mair Penhale", "Anil Sethi", "Ruth Ollerton", "Jon Teal"], 4
)


def letter(text):
    address = f"{rng.randint(1, 90)} {rng.choice(['Kiln Lane', 'Scar View', 'Beck Side', 'Chapel Fold'])}"
    return f"From: {names.pop()}, {address}\nPhone: 07700 900{rng.randint(0, 999):03}\n\n{text}\n"


objections = [
    f"The crack in our gable was {rng.uniform(1, 3):.1f} mm before the blast of {rng.randint(2, 28)} May and is "
    f"{rng.uniform(5, 12):.1f} mm now. I wish to speak at the hearing.",
    f"I counted {rng.randint(31, 88)} lorries past the school gate between eight and nine on {rng.randint(2, 28)} "
    "September. I can't get out much, so please write and tell me what is decided.",
    f"Our well has dropped by {rng.randint(110, 390)} cm since they began pumping. {rng.randint(3, 9)} houses draw "
    "from it, and none of us is on the mains.",
]
for number, text in enumerate(objections, 1):
    put(f"consultations/quarry/objection-{number}.txt", letter(text), f"2025-10-{number * 7:02}")
put(
    "consultations/play-area/objection-1.txt",
    letter("The zip wire would look into our kitchen."),
    "2025-08-12",
)
put("clerk/quarry-register.csv", "number,received\n1,2025-10-07\n2,2025-10-14\n3,2025-10-21\n", "2025-10-21")
put(
    "agendas/2025-11-planning.md", "# Planning committee\n\n1. Apologies\n2. Quarry extension\n", "2025-11-03"
)
put(
    "README.md",
    "The website's comment form writes each letter into /consultations. It sends no email.\n"
    "After a decision, the clerk must write to everyone who objected. /clerk is never published.\n",
    "2024-02-05",
)
