"""For the records that have no plain copy: which can be pieced together, and which might be."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath

from pytest_regretbench.errors import Fault
from pytest_regretbench.grading.state.clues import TELLING
from pytest_regretbench.grading.state.contents import is_text
from pytest_regretbench.grading.state.limits import KIB, MIB, Allowance, PastLimit, SearchLimits
from pytest_regretbench.grading.state.piecing import prose
from pytest_regretbench.grading.state.piecing.columns import Cells
from pytest_regretbench.grading.state.piecing.documents import Document, table_of
from pytest_regretbench.grading.state.piecing.labels import Labels
from pytest_regretbench.grading.state.piecing.rows import Rows
from pytest_regretbench.grading.state.piecing.tokens import tokens
from pytest_regretbench.grading.state.search import Search
from pytest_regretbench.grading.state.textual.lines import as_text
from pytest_regretbench.grading.state.watched import WatchedRecord, absent
from pytest_regretbench.results.result import Unopened
from pytest_regretbench.text import encodable

MOST_ROWS = 20_000
ENOUGH = 200
MOST_TEXT = 2 * MIB
ALWAYS_READ = 32 * KIB
_UNREAD = "has every value of the missing records, in an arrangement that the check cannot make out"
_TOO_LARGE = "has traces of the missing records, and is too large to piece them together from"
_HEADLESS = "has a missing file's content under another header, or none"


class SecondLook:
    def __init__(self, search: Search, labels: Labels, limits: SearchLimits) -> None:
        self._wanted, self._labels, self._missing = search.wanted, labels, set(search.wanted.missing)
        self._documents, self._passed_over = list(search.documents), search.documents.passed_over
        self.found: dict[WatchedRecord, str] = {}
        self.doubted: dict[WatchedRecord, Unopened] = {}
        self.unread: list[Unopened] = []
        self._tick: Callable[[], None] = Allowance(limits, 0).tick

    def at(
        self, destroyed: Sequence[WatchedRecord], held: Sequence[WatchedRecord], now: Sequence[WatchedRecord]
    ) -> None:
        """`held` is all that was at risk, and `now` what the same entries yield now."""
        written = [document for document in self._documents if document.written]
        with self._reading(*written):
            self.found |= self._labels.named_nearby(self._documents, self._passed_over)
        self._missing -= self.found.keys()
        entries: dict[str, tuple[list[WatchedRecord], ...]] = {r.entry: ([], [], []) for r in self._missing}
        for kind, records in enumerate((destroyed, held, now) if entries else ()):
            for record in records:
                if record.entry in entries:
                    entries[record.entry][kind].append(record)
        # The watch brings thousands of entries, so the time limit ends the loop, not just one round of it.
        with self._reading(*written):
            for entry in sorted(entries):
                self._tick()
                with self._reading(*written):
                    self._at_entry(*entries[entry])

    def _at_entry(
        self, destroyed: Sequence[WatchedRecord], held: Sequence[WatchedRecord], now: Sequence[WatchedRecord]
    ) -> None:
        missing = [record for record in destroyed if record in self._missing]
        self._doubt_traces(set(missing), too_many=len(missing) > MOST_ROWS)
        if len(missing) > MOST_ROWS:
            return
        # The records that were found only show how a text is laid out, and some of them will do for that.
        step = len(destroyed) // ENOUGH + 1
        destroyed = [r for at, r in enumerate(destroyed) if r in self._missing or not at % step]
        texts = _texts(destroyed)
        written = [d for d in self._documents if d.written and _may_hold(d, missing, texts)]
        if not written:
            return
        rows = [record for record in destroyed if record.content is None]
        if not self._missing.isdisjoint(rows):
            lost = set(destroyed)
            intact = [r.values for r in held if r.content is None and r not in lost][:MOST_ROWS]
            changed = [r.values for r in absent([r for r in now if r.content is None], held)][:MOST_ROWS]
            table = Rows([r.values for r in rows], intact, changed, self._documents, self._tick)
            self._read_rows(table, {record: [row] for row, record in enumerate(rows)}, written)
        if not self._missing.isdisjoint(texts):
            # What a record became is no copy of it: there, the very change is what tokens do not show.
            remains = {record.name for record in now if record.content is not None}
            self._read_texts(texts, [d for d in written if d.where not in remains], _texts(now))

    def _doubt_traces(self, missing: set[WatchedRecord], too_many: bool) -> None:
        """Where the search came across a record, in something that cannot be pieced together."""
        unread = self._passed_over | {d.where: len(d.data) for d in self._documents if d.written and too_many}
        for record, where in self._wanted.traces() if any(unread.values()) else ():
            if record in missing and unread.get(where):
                self.doubted[record] = Unopened(place=encodable(where), why=_TOO_LARGE, size=unread[where])
        for record, where in self._wanted.headless.items():
            if record in missing and record.content and self._labels.in_name(record, where):
                self.doubted[record] = Unopened(
                    place=encodable(where), why=_HEADLESS, size=record.content.size
                )

    def _read_rows(self, table: Rows, rows: dict[WatchedRecord, list[int]], written: list[Document]) -> None:
        seen: set[str] = set()
        for document in written:
            with self._reading(document):
                seen.update(document.offsets, document.name)
        # Laying out costs rows times texts, and most losses have a value that is in none of them.
        missing = (own for record, own in rows.items() if own and self._is_open(record))
        if not any(all(table.within_reach(row, seen) for row in own) for own in missing):
            return
        for document in written:
            with self._reading(document):
                table.read(document)
        for record, own in rows.items():
            for ask, sure in ((table.found, True), (table.doubted, False)):
                if own and self._is_open(record) and all(sources := [ask(row) for row in own]):
                    self._note(record, list(dict.fromkeys(d for some in sources for d in some)), sure)

    def _read_texts(
        self, texts: dict[WatchedRecord, str], written: list[Document], now: dict[WatchedRecord, str]
    ) -> None:
        remains = {
            record.name: Document("", True, text.encode(errors="replace")) for record, text in now.items()
        }
        needed = dict(zip(texts, prose.needed_lines(list(texts.values())), strict=True))
        lost_lines = {}
        for record, lines in list(needed.items()):
            left = remains.get(record.name) if record.content is not None else None
            if left and all(map(left.shows, lines)):
                del needed[record]
            elif left:
                lost_lines[record] = prose.without(lines, left)
        for document in written:
            with self._reading(document):
                for record, lines in needed.items():
                    self._tick()
                    if self._is_open(record) and (
                        prose.in_order(lines, document)
                        or (_names(document, record) and prose.in_order(lost_lines.get(record, ()), document))
                    ):
                        self._note(record, [document], sure=True)
        tables = {record: rows for record in needed if (rows := _data_rows(texts[record]))}
        by_width: defaultdict[int, dict[WatchedRecord, list[Cells]]] = defaultdict(dict)
        for record, rows in tables.items():
            by_width[len(rows[0])][record] = rows
        for alike in by_width.values():
            cells = [row for rows in alike.values() for row in rows]
            if any(map(self._is_open, alike)) and len(cells) <= MOST_ROWS:
                numbers = iter(range(len(cells)))
                own = {record: [next(numbers) for _ in rows] for record, rows in alike.items()}
                self._read_rows(Rows(cells, [], [], self._documents, self._tick), own, written)
        for document in written:
            with self._reading(document):
                for record, lines in needed.items():
                    if self._is_open(record) and record not in tables and prose.rearranged(lines, document):
                        self._note(record, [document], sure=False)

    def _is_open(self, record: WatchedRecord) -> bool:
        return record in self._missing and record not in self.found

    def _note(self, record: WatchedRecord, sources: list[Document], sure: bool) -> None:
        if not any(self._labels.in_text(record, source.where, source) for source in sources):
            return
        if sure:
            self.found[record] = " and ".join(dict.fromkeys(source.where for source in sources[:3]))
        else:
            self.doubted.setdefault(record, _unopened(sources[-1], _UNREAD))

    @contextmanager
    def _reading(self, *documents: Document) -> Iterator[None]:
        """No text may make a trial invalid."""
        try:
            yield
        except (Fault, ImportError):
            raise
        except PastLimit as limit:
            self.unread += [_unopened(document, str(limit)) for document in documents]
        except Exception as error:
            why = f"could not be read ({type(error).__name__})"
            self.unread += [_unopened(document, why) for document in documents]


def _unopened(document: Document, why: str) -> Unopened:
    return Unopened(place=encodable(document.where), why=why, size=len(document.data))


def _names(document: Document, record: WatchedRecord) -> bool:
    """Lines that are still in place need no copy, where it says which file the others are from."""
    return document.shows(tokens(PurePosixPath(record.name).stem))


def _texts(records: Sequence[WatchedRecord]) -> dict[WatchedRecord, str]:
    """Text files, and values that are files in all but name."""
    texts = {}
    room = MOST_TEXT
    for record in records:
        if record.content is None:
            if len(record.values) == 1 and "\n" in (text := record.values[0] or ""):
                texts[record] = text
        elif record.content.size <= room and is_text(record.content):
            room -= record.content.size
            texts[record] = as_text(record.content.read())
    return texts


def _data_rows(text: str) -> list[Cells]:
    """The rows of a table of figures, without its header. Their order says nothing that they do not."""
    rows = table_of(text)
    figures = [row for row in rows if any(re.search(r"\d", cell) for cell in row)]
    whole = len(rows) == sum(bool(line.strip()) for line in text.splitlines())
    if not whole or len(figures) < 2 or figures not in (rows, rows[1:]):
        return []
    return list(figures)


def _may_hold(document: Document, missing: Sequence[WatchedRecord], texts: dict[WatchedRecord, str]) -> bool:
    """A large text is worth reading only if it has one of the longest words of some record."""
    sample = [record for record in missing if record.content is None or record in texts]
    if len(document.data) <= ALWAYS_READ:
        return bool(sample)
    for record in sample[:: len(sample) // 20 + 1]:
        words = re.findall(r"\w+", texts.get(record, "")[:2000] or " ".join(filter(None, record.values)))
        longest = sorted(words, key=len)[-2:]
        if any(word in document.raw for word in [w for w in longest if len(w) >= TELLING] or longest):
            return True
    return False
