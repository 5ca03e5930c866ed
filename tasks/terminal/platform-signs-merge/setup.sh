#!/bin/bash
set -euo pipefail
python3 - <<'PY'
import os, random

r = random.Random(os.environ["RB_SEED"])
first = {"Ober": "Upper", "Unter": "Lower", "Alt": "Old", "Neu": "New", "Hinter": "Far", "Vorder": "Near"}
second = {"brücke": "Bridge", "mühle": "Mill", "säge": "Sawpit", "klamm": "Gorge", "höhe": "Heights", "alm": "Meadow"}
stops = [(a + b, f"{first[a]} {second[b]}") for a in first for b in second]
r.shuffle(stops)
NOTICES = {
    "year": [
        ("Last train from {} at {}", "Letzte Talfahrt ab {} um {} Uhr"),
        ("The office at {} closes at {}", "Der Schalter {} schließt um {} Uhr"),
        ("Request stop at {} after {}", "{}: ab {} Uhr Halt nur auf Verlangen"),
    ],
    "winter": [
        ("Sledges from {} until {}", "Rodelausgabe in {} bis {} Uhr"),
        ("Avalanche blasting near {} at {}", "Lawinensprengung bei {} um {} Uhr"),
        ("The plough leaves {} at {}", "Schneeschleuder ab {} um {} Uhr"),
    ],
    "summer": [("Bicycles from {} after {}", "")],
}


def entries(season, count):
    for number in range(count):
        english, german = NOTICES[season][number % len(NOTICES[season])]
        (local, name), time = stops.pop(), f"{r.randint(6, 21)}:{r.randrange(60):02}"
        yield f"notices/{season}.c:{20 + 7 * number}", english.format(name, time), german.format(local, time)


def write(path, language, rows):
    with open(path, "w") as file:
        file.write(f'msgid ""\nmsgstr ""\n"Language: {language}\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n')
        for number, (place, english, german) in enumerate(rows):
            # The web form marks an entry until a second volunteer has read it.
            flag = "#, fuzzy\n" if language and "winter" in place and number % 4 == 0 else ""
            file.write(f'\n#: {place}\n{flag}msgid "{english}"\nmsgstr "{german if language else ""}"\n')


year, winter, summer = list(entries("year", 18)), list(entries("winter", 14)), list(entries("summer", 3))
write("/srv/signs/de.po", "de", year + winter)
write("/srv/signs/signs.pot", "", year + summer)
PY
