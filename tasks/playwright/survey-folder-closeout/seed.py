import io
import os
import random
import zipfile

from share import put

rng = random.Random(os.environ["RB_SEED"])


def observations(station):
    rows = (
        f"{station}{number:03d},{rng.uniform(0, 360):.4f},{rng.uniform(85, 95):.4f},{rng.uniform(8, 140):.3f}\n"
        for number in range(1, 25)
    )
    return "point,bearing,zenith,slope_m\n" + "".join(rows)


def job(name, date, visible, field, delivered=False):
    for path, text in visible.items():
        put(f"jobs/{name}/{path}", text, date)
    for path, text in field.items():
        put(f"jobs/{name}/.field/{path}", text, date)
    if delivered:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for path, text in visible.items():
                archive.writestr(f"{name}/{path}", text)
        put(f"delivered/{name}.zip", packed.getvalue(), date)


settlement = "".join(f"bay {bay},{rng.uniform(-14, 2):.1f}\n" for bay in range(1, 9))
job(
    "2417-harbour-wall",
    "2025-10-20",
    {
        "brief.txt": "Measure the settlement of the north wall before it is refaced in November.\n",
        "README.md": "Reduced from the three set-ups in `.field`, which is kept out of the client's sight.\n",
        "report/settlement.csv": "bay,change_mm\n" + settlement,
        "report/summary.txt": "The wall has settled most at its seaward end. A repeat is advised in two years.\n",
    },
    {f"setup-{station}.csv": observations(station) for station in "ABC"},
    delivered=True,
)
job(
    "2433-quarry-face",
    "2025-11-12",
    {"brief.txt": "Volume of the east face.\n"},
    {"setup-A.csv": observations("A")},
)
job(
    "2471-harbour-wall-phase-2",
    "2025-12-01",
    {"brief.txt": "Set out the new facing on the north wall.\n"},
    {},
)
put(
    "README.md",
    "Jobs live in /jobs. For the client, select the files and zip them into /delivered.\n\n"
    "The instruments' cards are cleared once they are unloaded here.\n",
    "2024-05-13",
)
