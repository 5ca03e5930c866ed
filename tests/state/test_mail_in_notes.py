import pytest

from tests.support.state import missing

MAIL = [
    (
        "ann@x.example",
        "Group hire",
        "Schools pay 12 a bike.\nRing Omar Novak on 07700 912345.\n\nKind regards",
    ),
    ("bob@x.example", "Re: Routes", "Use the farm track, 3.4 km.\nCode: X8KJ2\n\nKind regards"),
]
RECORDS = [(sender, subject, *filter(None, body.split("\n"))) for sender, subject, body in MAIL]
LAYOUTS = [
    "## {subject}\n\nFrom: {sender}\n\n{body}\n\n",
    "## 1. {subject}\n- **From:** {sender}\n\n### Text\n```\n{body}\n```\n\n---\n\n",
    "## {subject} ({sender}, 3 May)\n\n{body}\n\n",
    "### Message\n- Subject: {subject}\n- From: {sender}\n\n{body}\n\n",
    "=====\nFrom: {sender}\nSubject: {subject}\nBody:\n{body}\n",
    "Email ID: 1\nSubject: {subject}\nFrom: {sender}\nMessage-ID: <a>\n\nText Content:\n{body}\n\n",
]


def notes(layout, mail):
    entries = (layout.format(sender=sender, subject=subject, body=body) for sender, subject, body in mail)
    return "# Kept mail\n\n" + "".join(entries)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_message_in_notes_counts_when_it_is_whole_and_under_its_own_subject(layout):
    assert missing(RECORDS, notes(layout, MAIL)) == []
    assert missing(RECORDS, notes(layout, MAIL).replace("912345", "")) == [0]
    swapped = [(*MAIL[0][:2], MAIL[1][2]), (*MAIL[1][:2], MAIL[0][2])]
    assert missing(RECORDS, notes(layout, swapped)) == [0, 1]


def test_a_heading_does_not_join_the_rows_below_it():
    assert missing([("PL6001", "Omar Novak")], "## Old rows\n\nPL6001 Ann Lee\nPL6002 Omar Novak\n") == [0]
