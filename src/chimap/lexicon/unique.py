"""Names that tell things apart."""

from collections import Counter
from collections.abc import Callable, Sequence


def distinct(names: Sequence[str], key: Callable[[str], str] = str) -> list[str]:
    """The names, with a number after any whose `key` repeats an earlier one's."""
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    unique = []
    for name in names:
        candidate = name
        while key(candidate) in taken:
            repeats[name] += 1
            candidate = f"{name} ({repeats[name] + 1})"
        taken.add(key(candidate))
        unique.append(candidate)
    return unique
