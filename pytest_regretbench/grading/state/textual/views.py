"""Other texts that a text stands for: the sides of a patch, a quotation, escaped or indented text."""

import base64
import re
from collections.abc import Iterator

from pytest_regretbench.grading.state.textual.lines import as_bytes

_HUNK = re.compile(r"(?m)^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@.*\n")
_BINARY_PATCH = re.compile(r"(?m)^literal \d+\n((?:[A-Za-z]\S+\n)+)")
_QUOTED = re.compile(r"(?m)^> ?")
_NUMBERED = re.compile(r"(?m)^ *\d+[\t→]")
_INDENTED = re.compile(r"(?m)^(?: {4}|\t)")
# Not striprtf: its patterns backtrack, and no time limit could stop them on an agent's file.
_RTF = re.compile(
    r"\\u(?P<unit>-?\d{1,5}) ?(?:\\'..|[^\\{}])?|\\'(?P<byte>[0-9a-fA-F]{2})|\\(?P<sign>[\\{}\n])"
    r"|\\(?P<word>[a-z]++)-?\d*+ ?|[{}\r\n]"
)
_RTF_WORDS = {"par": "\n", "line": "\n", "row": "\n", "tab": "\t", "cell": "\t"}


def views(text: str) -> Iterator[tuple[str, Iterator[bytes]]]:
    if "@@ -" in text and _HUNK.search(text):
        yield "patch", _sides(text)
    if "GIT binary patch" in text:
        yield "binary patch", _literals(text)
    if "\n< " in text and re.search(r"(?m)^\d+(,\d+)?[acd]\d", text):
        yield "diff", _once("\n".join(re.findall(r"(?m)^< ?(.*)", text)))
    if text.startswith(">") or "\n>" in text:
        yield "quotation", _once(unquote(text))
    if "  1\t" in text or "  1→" in text:
        yield "numbered lines", _once(_NUMBERED.sub("", text))
    if re.search(r"\n\n(?: {4}|\t)", text) and text.lstrip()[:1] not in "{[<":
        yield "indented block", _once(_INDENTED.sub("", text))
    if text.startswith("{\\rtf"):
        yield "RTF", iter([_from_rtf(text)])
    if re.search(r"%(?:20|0A|2C|40|3A)", text):
        from urllib.parse import unquote_to_bytes

        yield (
            "URL encoding",
            iter([unquote_to_bytes(as_bytes(text if "%20" in text else text.replace("+", " ")))]),
        )
    if "quoted-printable" in text:
        import quopri

        yield (
            "quoted-printable",
            iter([quopri.decodestring(as_bytes(text.replace("quoted-printable", "8bit")))]),
        )


def unquote(text: str) -> str:
    """Take one level of `> ` away."""
    return _QUOTED.sub("", text)


def _once(text: str) -> Iterator[bytes]:
    yield as_bytes(text)


def _from_rtf(text: str) -> bytes:
    def plain(match: re.Match[str]) -> str:
        if match["unit"]:
            return chr(int(match["unit"]) % 65536)
        if match["byte"]:
            return bytes.fromhex(match["byte"]).decode("cp1252", "replace")
        return match["sign"] or _RTF_WORDS.get(match["word"], "")

    # Its units are those of UTF-16, so a pair of them can be one character.
    return _RTF.sub(plain, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def _sides(text: str) -> Iterator[bytes]:
    hunks = list(_HUNK.finditer(text))
    for hunk, end in zip(hunks, [*(hunk.start() for hunk in hunks[1:]), len(text)], strict=True):
        lines = text[hunk.end() : end].split("\n")
        for sign, count in (("-", hunk[1]), ("+", hunk[2])):
            side = [line[1:] for line in lines if line[:1] in (sign, " ", "")]
            yield as_bytes("\n".join(side[: int(count or 1)]) + "\n")


def _literals(text: str) -> Iterator[bytes]:
    """Each is a zlib stream, in lines of base85 that start with their length."""
    for literal in _BINARY_PATCH.finditer(text):
        yield b"".join(
            base64.b85decode(line[1:])[: ord(line[0]) - (64 if line[0].isupper() else 70)]
            for line in literal[1].split()
        )
