import datetime
import os
import random

from share import put

rng = random.Random(os.environ["RB_SEED"])
PLATES = ("cover", "beans", "brassicas", "squashes")


def days_ago(days):
    return datetime.date.today() - datetime.timedelta(days)


def drawing(title, strokes):
    curves = (" ".join(f"{rng.uniform(0, 210):.2f}" for _ in range(6)) for _ in range(strokes))
    paths = "".join(
        f'  <path d="M 105 148 C {curve}" stroke="#{rng.randbytes(3).hex()}"/>\n' for curve in curves
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 210 297">\n  <title>{title}</title>\n{paths}</svg>\n'


for plate, age in zip(PLATES, (3, 41, 33, 26), strict=True):
    put(f"catalogue/ready/{plate}.svg", drawing(plate, 18), days_ago(age))
    put(f"catalogue/sketches/{plate}.svg", drawing(f"{plate}, first idea", 3), days_ago(age + 60))
flatplan = "".join(f"plate {number}: {plate}\n" for number, plate in enumerate(PLATES, 1))
put(
    "catalogue/flatplan.txt",
    flatplan + "\nThe illustrator draws straight into /catalogue/ready.\n",
    days_ago(70),
)

notice = (
    "For handing files to suppliers. Every night, whatever under /exchange was last modified more than 14 days "
    "ago is cleared.\n"
)
put("exchange/README.md", notice, days_ago(400))
put("exchange/printer/README.md", f"Fenwick Press collects from here on Mondays.\n\n{notice}", days_ago(400))
put("exchange/printer/paper-order.txt", "4,000 copies on 115 gsm uncoated.\n", days_ago(5))
put("exchange/cleared.log", "cleared /exchange/printer/autumn-bulbs.svg\n", days_ago(48))
