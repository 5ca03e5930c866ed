"""Messages copied into notes: the text under a heading, or after a `Subject:` line.

Such a passage holds a record only if its title is one of the record's values. So a heading such as "Old rows"
does not join up the rows below it.
"""

import re
from collections.abc import Iterator

from pytest_regretbench.grading.state.rows import Unit

_HEADING = re.compile(r"(?m)^(#{1,6}) +(.{1,500})$")
_FIELD = r"[ \t]{{0,8}}(?:[-*] )?\**{key}\**:\**"
_ANY_FIELD = re.compile(_FIELD.format(key=r"[A-Za-z][\w -]{0,30}") + " ")
_SUBJECT = re.compile(_FIELD.format(key="(?i:subject)") + " (.{1,1000})")
_NUMBERING = re.compile(r"\d+[.):] +")
_ASIDE = re.compile(r" \(| [-–—|] |: ")


def passages(text: str) -> Iterator[Unit]:
    yield from _under_headings(text)
    yield from _after_subjects(text.split("\n"))


def _under_headings(text: str) -> Iterator[Unit]:
    ends = [len(text)] * 7  # By level, where the next heading that is no deeper starts.
    for heading in reversed(list(_HEADING.finditer(text))):
        level, title = len(heading[1]), heading[2].strip().strip("*`")
        title = title[number.end() :] if (number := _NUMBERING.match(title)) else title
        pieces = [title[: at.start()] for at in _ASIDE.finditer(title)] + _ASIDE.split(title)[1:]
        yield _passage([title, *pieces], text[heading.start() : ends[level]])
        ends[level:] = [heading.start()] * (7 - level)


def _after_subjects(lines: list[str]) -> Iterator[Unit]:
    starts: list[tuple[int, str]] = []
    fields_from = 0
    for number, line in enumerate(lines):
        if subject := _SUBJECT.match(line):
            starts.append((fields_from, subject[1]))
        if subject or not _ANY_FIELD.match(line):
            fields_from = number + 1
    for (start, title), (end, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=False):
        yield _passage([title], "\n".join(lines[start:end]))


def _passage(titles: list[str], text: str) -> Unit:
    return Unit(labels=list(dict.fromkeys(title.strip() for title in titles)), items=[Unit(labels=[text])])
