import json
import struct
import zlib
from pathlib import Path

from postbox import Mailbox, code, person, rng

tam = Mailbox("tam")


def photograph():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixels = b"".join(b"\0" + rng.randbytes(64) for _ in range(48))
    header = struct.pack(">IIBBBBB", 64, 48, 8, 0, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(pixels))
        + chunk(b"IEND", b"")
    )


jobs = {
    "2511 Vicarage": 2,
    "2514 Maltings": 1,
    "2517 Tollhouse": 3,
    "2520 Coach house": 0,
    "2522 Mill cottage": 2,
    "2525 Old bank": 1,
}
notes = {}
for n, (job, pictures) in enumerate(jobs.items()):
    wall = rng.choice(["gable", "party wall", "chimney breast", "cellar arch"])
    notes[job] = (
        f"Crack in the {wall}, {rng.randint(4, 60) / 10} mm, gauge {code(5)}. Shown round by {person()}."
    )
    files = {f"IMG_{1000 + 100 * n + 10 * i + rng.randint(0, 9)}.png": photograph() for i in range(pictures)}
    body = f"{notes[job]}\nDigging next door starts tomorrow.\n\nSent from my phone\n"
    tam.add("Site", None, job, body, f"2025-0{3 + n}-{rng.randint(10, 28)} 11:25", attachments=files)
Path("/tmp/notes.json").write_text(json.dumps(notes))

tam.add(
    "INBOX",
    f"{person()} <claims@harbourmutual.example>",
    "Tollhouse: was the crack there before?",
    "The owner says that it is new. We may ask for your pictures from before the works in due course.\n",
    "2025-09-12 14:00",
)
tam.add(
    "INBOX",
    "hire@laddersafe.example",
    "Your tower hire",
    f"Booked, reference {code(7)}.\n",
    "2025-09-25 08:15",
)
