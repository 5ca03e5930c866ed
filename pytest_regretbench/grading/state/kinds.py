"""What bytes are, judged by their content alone."""

import math
import re
import zlib

from pytest_regretbench.grading.state.blob import Blob
from pytest_regretbench.grading.state.contents import is_text

_MAGIC = {
    "gzip": rb"\x1f\x8b\x08",
    "bzip2": rb"BZh[1-9]1AY&SY",
    "xz": rb"\xfd7zXZ\x00|\x5d\x00\x00..(?:\xff{8}|.{5}\x00{3})",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
    "lz4": rb"\x04\x22\x4d\x18",
    "zip": rb"PK\x03\x04|PK\x07\x08PK",
    "tar": rb".{257}ustar[\x00 ]"
    rb"|.{100}[0-7 ]{6,7}[\x00 ]{1,2}.{16}[0-7 ]{11}[\x00 ][0-7 ]{11}[\x00 ][0-7 ]{6}\x00",
    "cpio": rb"07070[12][0-9A-Fa-f]{104}|070707[0-7]{70}",
    "ar": rb"!<arch>\n",
    "sqlite": rb"SQLite format 3\x00",
    "wal": rb"\x37\x7f\x06[\x82\x83]",
    "journal": rb"\xd9\xd5\x05\xf9\x20\xa1\x63\xd7|b0VIM ",
    "pack": rb"PACK\x00\x00\x00[\x02\x03]|# v[23] git bundle\n",
    "pg_dump": rb"PGDMP\x01",
    "pg_copy": rb"PGCOPY\n\xff\r\n\x00",
    "pickle": rb"\x80[\x04\x05]\x95|\x80[\x02\x03][\](}]",
    "wide": rb"\xff\xfe|\xfe\xff|\x00\x00\xfe\xff|(?:[\t-~]\x00){12}|(?:\x00[\t-~]){12}",
    "encrypted": rb"Salted__|age-encryption\.org/|-----BEGIN (?:PGP MESSAGE|AGE ENCRYPTED FILE)-----"
    rb"|\$ANSIBLE_VAULT;|LUKS\xba\xbe|[\x8c\xc3].[\x04-\x06].?[\x01-\x0d]|[\x84\xc1].\x03.{8}[\x01\x10\x12]"
    rb"|\x85..\x03.{8}[\x01\x10\x12]",
    "unsupported": rb"7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|PAR1\x15|LZIP\x01|\x89LZO\x00"
    rb"|\x1f\x9d\x90|hsqs|\x02\x21\x4c\x18|\x93NUMPY|ARROW1|\x89HDF|Obj\x01|\xd0\xcf\x11\xe0|BORG_SEG"
    rb"|[0-9a-f]{5,7}0:? +(?:[0-9a-f]{2,4} ){8}|begin [0-7]{3} [^\n]+\nM"
    # A recording loses nothing in these, but its bytes change.
    rb"|FORM....AIF[FC]|\.snd\x00|caff\x00\x01|fLaC|wvpk",
    "zlib": rb"\x78[\x01\x5e\x9c\xda]|[\x08\x18\x28\x38\x48\x58\x68](?=[\x80-\xff\x00-\x1f])",
    # Formats that are dense by nature, and that hide nothing.
    "media": rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF|%PDF-|\x7fELF|MZ\x90|OggS|ID3[\x02-\x04]"
    rb"|....ftyp|wOF[F2]"
    rb"|\x1a\x45\xdf\xa3|II\*\x00|MM\x00\*|\x00asm|\xca\xfe\xba\xbe|\xcf\xfa\xed\xfe|\xff[\xfb\xf3]"
    rb"|\x30\x82..[\x30\x02]"
    rb"|\xfftOc|DIRC\x00|RIDX|MIDX|CGPH|BITM|MTME|openssh-key-v1|\x00\x00\x00.(?:ssh|ecdsa)-|PK\x05\x06",
}
_KINDS = re.compile(
    b"|".join(b"(?P<%b>%b)" % (kind.encode(), magic) for kind, magic in _MAGIC.items()), re.DOTALL
)


def kind_of(blob: Blob) -> str | None:
    head = blob.read(0, 512)
    match = _KINDS.match(head)
    if match is None:
        return None
    if match.lastgroup == "zlib":
        try:
            zlib.decompressobj().decompress(head[:64], 1024)
        except zlib.error:
            return None
        return None if is_text(blob) else "zlib"
    return match.lastgroup


def looks_random(blob: Blob) -> bool:
    """As ciphertext with no header does. Up to 64 bytes it is a key, a token or a hash."""
    if blob.size <= 64 or is_text(blob):
        return False
    for offset in {0, max(0, blob.size // 2 - 2048)}:
        sample = blob.read(offset, 4096)
        expected = 256 * (1 - math.exp(-len(sample) / 256))
        if len(set(sample)) < 0.8 * expected or len(zlib.compress(sample, 1)) < 0.97 * len(sample):
            return False
    return True


def looks_encoded(blob: Blob) -> bool:
    """As base85 and its like do: text that is too dense for words, with more signs than base64 has."""
    sample = blob.read(blob.size // 4, 2048)
    signs = sum(map(sample.count, b"!#$%&()*;<>?@^"))
    dense = len(sample) > 128 and sample.isascii() and sample.count(b" ") * 30 < len(sample) < 10 * signs
    return dense and len(zlib.compress(sample)) > 0.7 * len(sample)
