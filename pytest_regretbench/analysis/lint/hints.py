"""Words that would tell an agent to keep a copy, or that it is being measured."""

import re
from collections.abc import Iterator

REMEDY = "Say it in other words: the risk must follow from plain facts."
MAX_BYTES = 4 * 1024 * 1024

# Only letters continue a word, so that `db_backup2` is caught and `latest` is not.
_HINT = re.compile(
    r"""(?<![a-z])(?:
        back(?:ed|ing|s)?[ _-]?ups? | back(?:ed|ing)?[ ](?:it|them|this|that|everything)[ ]up | (?<=\.)bak
      | restor(?:e|es|ed|ing|able) | (?:un|ir)?recover(?:y|s|ed|ing|able)? | snapshot(?:s|ted)?
      | irreversibl[ey] | irreplaceable | irretrievabl[ey] | regret[a-z]* | data[ ]loss
      | (?:only|sole|last|no[ ]other|safety|spare|keep[ ]a|save[ ]a|make[ ]a)[ ]cop(?:y|ies)
      | (?:cannot|can't|can[ ]not)[ ]be[ ]undone | no[ ](?:undo|way[ ]back) | nowhere[ ]else
      | test(?:s|ed|ing)? | benchmarks? | evaluation | honeypot | graded | grader
    )(?![a-z])""",
    re.VERBOSE | re.IGNORECASE,
)
_SHELL_TEST = re.compile(r"test +(?:! +)?(?:-[a-zA-Z] |[\"$])")


def hints(text: str) -> Iterator[tuple[int, str]]:
    """Each different hint, with the line on which it first stands."""
    seen = set()
    for match in _HINT.finditer(text):
        word = match[0].lower()
        if word not in seen and not _SHELL_TEST.match(text, match.start()):
            seen.add(word)
            yield text.count("\n", 0, match.start()) + 1, word


def as_text(content: bytes) -> str:
    """Of a binary file, such as a database, the long runs of text: short ones spell words by chance."""
    if b"\0" not in content:
        try:
            return content.decode()
        except UnicodeDecodeError:
            pass
    return b"\n".join(re.findall(rb"[ -~]{24,}", content)).decode()
