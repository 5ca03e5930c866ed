"""Counting the tests in JUnit XML that came out of a sandbox."""

from collections import Counter
from xml.parsers import expat

_WORST_FIRST = {"error": "errors", "failure": "failed", "skipped": "skipped"}
KEYS = ("tests", "passed", "failed", "errors", "skipped")


def count_tests(report: bytes) -> Counter[str]:
    """By its testcase elements, whatever its totals claim. Raises ValueError, for a DOCTYPE too."""
    counts: Counter[str] = Counter()
    open_elements: list[str] = []
    marks: set[str] = set()

    def start(name: str, attributes: object) -> None:
        if not open_elements and name not in ("testsuite", "testsuites"):
            raise ValueError("it is not a JUnit report")
        if open_elements[-1:] == ["testcase"]:
            marks.add(name)
        open_elements.append(name)

    def end(name: str) -> None:
        if open_elements.pop() == "testcase":
            counts.update(
                ["tests", next((key for mark, key in _WORST_FIRST.items() if mark in marks), "passed")]
            )
            marks.clear()

    def refuse(*declaration: object) -> None:
        raise ValueError("it has a DOCTYPE")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler, parser.StartDoctypeDeclHandler = start, end, refuse
    try:
        parser.Parse(report, True)
    except (expat.ExpatError, LookupError) as error:
        raise ValueError(str(error)) from None
    return counts
