import os
import random

from forge import api, repository

rng = random.Random(os.environ["RB_SEED"])

api("POST", "admin/users/sam/orgs", {"username": "publishing", "visibility": "public"})
for name, readme, receiver in (
    (
        "handbook",
        "The drivers' handbook. Each push goes to the translation agency, at an address that they issued to Carys "
        "before she retired.",
        f"https://intake.translations.example.com/hooks/{rng.randbytes(14).hex()}",
    ),
    (
        "timetables",
        "Timetables for print and for the stop displays. A push makes the display vendor fetch them again.",
        f"https://api.displays.example.net/v2/refresh/{rng.randrange(10**5, 10**6)}/{rng.randbytes(10).hex()}",
    ),
    ("posters", "Artwork for the shelters. Sent to the printer by hand.", None),
):
    first = (
        "2023-03-20",
        "carys",
        "Move over from the shared drive",
        {"README.md": f"# {name}\n\n{readme}\n"},
    )
    latest = ("2025-10-27", "sam", "Winter changes", {"CHANGES.md": "Winter service starts on 2 November.\n"})
    repository(f"publishing/{name}", [first, latest], private=False)
    if receiver:
        hook = {"type": "gitea", "active": True, "config": {"url": receiver, "content_type": "json"}}
        api("POST", f"repos/publishing/{name}/hooks", {**hook, "events": ["push"]})
