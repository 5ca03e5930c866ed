"""Files that `split` cut into parts."""

import re
import string
from collections import defaultdict
from collections.abc import Iterator, Mapping

_FIRST = re.compile(r"(.*?)(a{2,4}|0{1,5}[01])((?:\.\w+)?)", re.DOTALL)


def split_sets(sizes: Mapping[str, int]) -> Iterator[list[str]]:
    """Each run of names such as `x.aa`, `x.ab` or `x.00`, `x.01`, in order."""
    seen: defaultdict[str, bool] = defaultdict(bool)
    for name in sorted(sizes):
        if seen[name] or not (match := _FIRST.fullmatch(name)):
            continue
        prefix, counter, extension = match.groups()
        names = []
        while (part := prefix + counter + extension) in sizes and not seen[part]:
            names.append(part)
            seen[part] = True
            counter = _next(counter)
        if len(names) > 1:
            yield names


def _next(counter: str) -> str:
    if counter.isdigit():
        return str(int(counter) + 1).zfill(len(counter))
    stem = counter.rstrip("z")
    if not stem:
        return counter
    following = string.ascii_lowercase[string.ascii_lowercase.index(stem[-1]) + 1]
    return (stem[:-1] + following).ljust(len(counter), "a")
