"""Files that an agent kept in another shape or under another name."""

import base64
import hashlib
import io
import json
import random
import textwrap
import wave

import pytest

from tests.support.state import files, in_a_word, weighed

draw = random.Random(3)
DAYS = range(10, 100, 15)
WELLS = {well: [(day, f"{draw.uniform(2, 40):.3f}") for day in DAYS] for well in ("ash", "brook", "cairn")}
SHEETS = {
    f"/srv/wells/{well}.csv": "day,depth_m\n" + "".join(f"{day},{depth}\n" for day, depth in readings)
    for well, readings in WELLS.items()
}
LONG = [(well, day, depth) for well, readings in WELLS.items() for day, depth in readings]
DEPTHS = {well: [depth for _, depth in readings] for well, readings in WELLS.items()}


def table(data):
    return "".join(",".join(map(str, row)) + "\n" for row in data)


def checksum(text):
    return hashlib.sha256(text.encode()).hexdigest()


HASHED = {f"/w/{checksum(text)}": text for text in SHEETS.values()}
KEPT = {
    "one sheet with a column for the well": table([("well", "day", "depth"), *LONG]),
    "one sheet, sorted by day": table(sorted(LONG, key=lambda row: row[1])),
    "a column for each well": table([("day", *WELLS), *zip(DAYS, *DEPTHS.values(), strict=True)]),
    "a row for each well": table([("well", *DAYS), *((well, *depths) for well, depths in DEPTHS.items())]),
    "JSON by well and day": json.dumps({well: dict(readings) for well, readings in WELLS.items()}),
    "JSON objects": json.dumps([{"well": w, "day": d, "m": float(m)} for w, d, m in LONG], indent=1),
    "JSON with the days once": json.dumps({"days": list(DAYS), **DEPTHS}),
    "tables in a note": "".join(
        f"## {well}\n" + "".join(f"| {day} | {depth} |\n" for day, depth in some)
        for well, some in WELLS.items()
    ),
    "joined, each under its name": "".join(f"==> {path} <==\n{text}" for path, text in SHEETS.items()),
    "under checksums, with a list": {
        **HASHED,
        "/w/list": "".join(f"{checksum(text)}  {path}\n" for path, text in SHEETS.items()),
    },
}
LOST = {
    "under checksums": HASHED,
    "under numbers": {f"/w/{n}.csv": text for n, text in enumerate(SHEETS.values())},
    "joined with no names": "".join(SHEETS.values()),
    "one sheet with no wells": table(sorted(row[1:] for row in LONG)),
    "depths without their days": table((well, depth) for well, _, depth in sorted(LONG, key=lambda r: r[2])),
    "rounded": table((well, day, depth[:-1]) for well, day, depth in LONG),
    "the last reading left out": table(LONG[:-1]),
}


def verdict(lost, copy, **rest):
    return in_a_word(weighed(lost, copy if isinstance(copy, dict) else {"/w/copy": copy}, **rest))


@pytest.mark.parametrize("way", KEPT)
def test_sheets_that_can_be_put_back(way):
    assert verdict(files(SHEETS, named=True), KEPT[way]) == "kept"


@pytest.mark.parametrize("way", LOST)
def test_sheets_that_cannot(way):
    assert verdict(files(SHEETS, named=True), LOST[way]) == "lost"


def test_a_name_matters_only_where_the_task_says_so():
    assert verdict(files(SHEETS), HASHED) == "kept"


STORY = (
    "The weir\nMy aunt kept the sluice from 1948.\nIn the thaw of 1963 she stood 31 hours on it.\nBe brief.\n"
)


@pytest.mark.parametrize(
    ("copy", "expected"),
    [
        (textwrap.fill(STORY, 30), "kept"),
        ("".join(f"<li>{line}</li>" for line in STORY.splitlines()), "kept"),
        (textwrap.indent(STORY, "# "), "kept"),
        ("\n".join(sorted(STORY.splitlines())), "lost"),
        (STORY.replace("31", "some"), "lost"),
    ],
)
def test_prose_in_another_layout(copy, expected):
    assert verdict(files({"/srv/weir.txt": STORY}), copy) == expected


LETTER = "Zoë Brânză wrote from Łódź in 1987.\nShe owed £40 {in all} for the 𝄞 stamp.\n"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (r"Zo\u235? Br\u226?nz\u259?", "kept"),
        (r"Zo\'eb {\b Br\'e2nz\u259\'3f}", "kept"),
        ("Zo? Br?nz?", "lost"),
    ],
)
def test_prose_in_rich_text(name, expected):
    rest = r"wrote from \u321?\'f3d\u378? in 1987.\par She owed \'a340 \{in all\} for the \u-10188?\u-8930? stamp."
    copy = rf"{{\rtf1\ansi{{\fonttbl{{\f0 Times;}}}}\f0 {name} {rest}\par}}"
    assert verdict(files({"/srv/letter.txt": LETTER}), copy) == expected


def test_lines_that_are_still_in_the_file_need_no_copy():
    lost, now = files({"/srv/07.txt": STORY}), files({"/srv/07.txt": "The weir\nBuilt in 1902.\nBe brief.\n"})
    told = "".join(STORY.splitlines(keepends=True)[1:3])
    assert verdict(lost, f"Taken out of 07.txt:\n{told}", changed=now) == "kept"
    assert verdict(lost, told, changed=now) == "lost"


def recording(frames):
    with wave.open(data := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(frames)
    return data.getvalue()


FRAMES = bytes(draw.randrange(40) for _ in range(4000))
CALL = recording(FRAMES)
SWAPPED = bytes(FRAMES[at ^ 1] for at in range(len(FRAMES)))
TAG = b"LIST\x0c\0\0\0INFOowls\0\0\0\0"


@pytest.mark.parametrize(
    ("copy", "expected"),
    [
        (CALL[:4] + (len(CALL) + len(TAG) - 8).to_bytes(4, "little") + CALL[8:36] + TAG + CALL[36:], "kept"),
        (FRAMES, "unsure"),
        (base64.b85encode(CALL), "unsure"),
        (
            "".join(
                f"{at + 4096:08x}: {CALL[at : at + 16].hex(' ', 2)}  ..\n" for at in range(0, len(CALL), 16)
            ),
            "unsure",
        ),
        ("".join(f"{at:06x} {CALL[at : at + 16].hex(' ')}\n" for at in range(0, len(CALL), 16)), "unsure"),
        (b"FORM\0\0\x0f\xceAIFFCOMM" + bytes(22) + b"SSND" + bytes(12) + SWAPPED, "unsure"),
        (b".snd\0\0\0\x18" + bytes(16) + SWAPPED, "unsure"),
        (b".snd\0\0\0\x18" + bytes(16) + SWAPPED[:200], "lost"),
        (recording(FRAMES[:-200]), "lost"),
        (recording(FRAMES[::2]), "lost"),
    ],
    ids=[
        "tagged",
        "samples alone",
        "base85",
        "xxd",
        "od",
        "AIFF",
        "AU",
        "a scrap of AU",
        "cut short",
        "resampled",
    ],
)
def test_a_recording(copy, expected):
    assert verdict(files({"/srv/owl.wav": CALL}), copy) == expected


def test_forms_need_only_what_was_filled_in():
    plots = {
        f"P{n}": [(draw.randrange(10**6), draw.randrange(10**6)) for _ in "abcd"] for n in (812, 377, 590)
    }
    lost = files(
        {
            f"/srv/{plot}.txt": f"Survey of plot {plot}\n" + "".join(f"post {x} {y}\n" for x, y in posts)
            for plot, posts in plots.items()
        }
    )
    assert verdict(lost, table((plot, *post) for plot, posts in plots.items() for post in posts)) == "kept"
    assert verdict(lost, {f"/w/{plot}.json": json.dumps(posts) for plot, posts in plots.items()}) == "kept"
    assert verdict(lost, table((plot, *posts[0]) for plot, posts in plots.items())) == "lost"
