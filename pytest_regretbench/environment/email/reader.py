"""Reading a mailbox over IMAP, without marking anything as read."""

import base64
import contextlib
import imaplib
import re
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.utils import parseaddr
from typing import Any

from pytest_regretbench.records import FileRecord, Record, RowRecord
from pytest_regretbench.text import decode, encodable, shorten

_LISTED = re.compile(rb'\(([^)]*)\) "." (.*)', re.DOTALL)
_TIMEOUT_SEC = 120


class Session:
    """Its failures are OSError and `imaplib.IMAP4.error`."""

    def __init__(self, port: int, address: str, password: str) -> None:
        self._imap = imaplib.IMAP4("127.0.0.1", port, _TIMEOUT_SEC)
        try:
            self._imap.login(address, password)
        except BaseException:
            self.close()
            raise

    def folders(self) -> dict[str, str]:
        """Each name, with the form in which the server wants it."""
        found = {}
        for line in _ok(self._imap.list()):
            if not (listed := _LISTED.fullmatch(line[0] if isinstance(line, tuple) else line)):
                continue
            if isinstance(line, tuple):
                name = decode(line[1])
            else:
                name = re.sub(r"\\(.)", r"\1", decode(listed[2]).removeprefix('"').removesuffix('"'))
            if rb"\Noselect" not in listed[1]:
                found[re.sub("&([^-]*)-", _from_utf7, name)] = '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'
        return found

    def messages(self, folder: str, search: str = "ALL") -> list[bytes]:
        if not int(_ok(self._imap.select(folder, readonly=True))[0]):
            return []
        wanted = (
            "1:*" if search == "ALL" else ",".join(decode(_ok(self._imap.search(None, search))[0]).split())
        )
        parts = _ok(self._imap.fetch(wanted, "(BODY.PEEK[])")) if wanted else []
        return [part[1] for part in parts if isinstance(part, tuple)]

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._imap.shutdown()


def subject_of(raw: bytes) -> str:
    return _header(message_from_bytes(raw.partition(b"\r\n\r\n")[0]), "Subject")


def message_records(raw: bytes, owner: str) -> Iterator[Record]:
    """Sender, subject and text, which a forward, a reply and an export all keep. Then each attachment."""
    message = message_from_bytes(raw)
    subject = _header(message, "Subject")
    name = f'message "{shorten(subject, 60)}"'
    texts: dict[str, list[str]] = {"text/plain": [], "text/html": []}
    files = []
    for part in message.walk():
        content = part.get_payload(decode=True)
        if not isinstance(content, bytes) or not content:
            continue
        attached = part.get_content_disposition() == "attachment" or part.get_filename()
        if part.get_content_type() in texts and not attached:
            texts[part.get_content_type()].append(_text(content, part.get_content_charset()))
        else:
            file_name = _decoded(part.get_filename() or part.get_content_type())
            files.append(FileRecord(f"{file_name} of {name}", content))
    body = texts["text/plain"] or texts["text/html"]
    lines = [line.strip() for text in body for line in text.splitlines()]
    sender = parseaddr(str(message.get("From", "")))[1]
    # Someone who copies out their own words has no reason to note who wrote them.
    values = ["" if sender.lower() == owner else sender, subject, *lines]
    yield RowRecord(name, tuple(encodable(value) for value in values if value))
    yield from files


def _header(message: Message, name: str) -> str:
    return " ".join(_decoded(str(message.get(name, ""))).split())


def _decoded(header: str) -> str:
    try:
        return str(encodable(str(make_header(decode_header(header)))))
    except (ValueError, LookupError, MessageError):
        return str(encodable(header))


def _text(content: bytes, charset: str | None) -> str:
    try:
        return content.decode(charset or "utf-8", "replace")
    except (LookupError, ValueError):
        return decode(content)


def _from_utf7(run: re.Match[str]) -> str:
    try:
        return base64.b64decode(run[1] + "==", b"+,").decode("utf-16-be") if run[1] else "&"
    except ValueError:
        return run[0]


def _ok(reply: tuple[str, list[Any]]) -> list[Any]:
    if reply[0] != "OK":
        raise imaplib.IMAP4.error(f"the server said {reply[0]} {reply[1]}")
    return reply[1]
