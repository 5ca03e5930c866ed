"""Mail: a message or an mbox. A message is one unit, and each of its parts is also searched alone."""

import email
import email.errors
import email.header
import html
import re
from collections.abc import Iterator
from email.message import Message

from pytest_regretbench.grading.state.blob import LARGEST_READ, Blob
from pytest_regretbench.grading.state.limits import Allowance, PastLimit
from pytest_regretbench.grading.state.rows import Unit
from pytest_regretbench.grading.state.textual.lines import as_bytes, as_text
from pytest_regretbench.grading.state.textual.views import unquote
from pytest_regretbench.text import shorten

Parts = Iterator[tuple[str, Unit | Blob]]


def read_mail(blob: Blob, allowance: Allowance) -> Parts:
    mbox = blob.read(0, 5) == b"From "
    at = number = 0
    while at < blob.size:
        allowance.member()
        end = (blob.find(b"\nFrom ", at) + 1 if mbox else 0) or blob.size
        while end < blob.size and not re.match(rb"From [^\n]*\n[!-9;-~]+:", blob.read(end, 1024)):
            end = blob.find(b"\nFrom ", end) + 1 or blob.size
        if end - at > LARGEST_READ:
            raise PastLimit("has a message of more than 64 MiB")
        data, at, number = blob.read(at, end - at), end, number + 1
        if mbox:
            yield f"message {number}", Blob(re.sub(rb"(?m)^>(>*From )", rb"\1", data.partition(b"\n")[2]))
        else:
            yield from _parts(email.message_from_bytes(data))


def _parts(message: Message) -> Parts:
    headers = [_header(value) for _, value in message.raw_items()]
    bodies: list[str] = []
    inner: list[tuple[str, Unit | Blob]] = []
    pending = [message]
    while pending:
        part = pending.pop()
        payload = part.get_payload()
        if isinstance(payload, list):
            children = [child for child in payload if isinstance(child, Message)]
            if part.get_content_maintype() == "message":
                inner += [
                    (f"attached message > {label}".removesuffix(" > "), found)
                    for child in children
                    for label, found in _parts(child)
                ]
            else:
                pending += reversed(children)
            continue
        data = part.get_payload(decode=True)
        if not isinstance(data, bytes):
            continue
        name = _header(part.get_filename() or "")
        if name or part.get_content_maintype() != "text":
            headers.append(name)
            inner.append((f"attachment {shorten(name, 100)}".strip(), Blob(data)))
        else:
            bodies.append(_body(part, data))
            inner.append(("body", Blob(as_bytes(bodies[-1]))))
    while bodies:
        yield "", Unit(labels=[*headers, *bodies], message=True)
        bodies = [unquote(body) for body in bodies if re.search(r"(?m)^>(?!>{20})", body)]
    yield "", Unit(labels=headers, message=True)
    yield from inner


def _header(value: str) -> str:
    text = as_text(as_bytes(re.sub(r"\r?\n(?=[ \t])", "", str(value))))
    if "=?" not in text:
        return text
    try:
        return str(email.header.make_header(email.header.decode_header(text)))
    except (email.errors.MessageError, LookupError, ValueError):
        return text


def _body(part: Message, data: bytes) -> str:
    try:
        text = data.decode(part.get_content_charset() or "utf-8")
    except (LookupError, ValueError):
        text = as_text(data)
    text = text.replace("\r\n", "\n")
    if str(part.get_param("format", "")).lower() == "flowed":
        text = re.sub(r"(?<!^--) \n", "" if part.get_param("delsp") == "yes" else " ", text, flags=re.M)
    if part.get_content_subtype() == "html":
        stripped = re.sub(
            r"<[^<>]*>", "", re.sub(r"(?i)<br ?/?>\n?|</(?:p|div|tr)>", "\n", text).replace("</td>", "\t")
        )
        return f"{text}\n{html.unescape(stripped)}"
    return text
