"""What a large file's subsample settles for every batch.

Who was asked is partly inferred from the other respondents. A batch of a sorted file, such as one wave, would infer
otherwise than the whole file.
"""

from collections.abc import Hashable, Mapping
from typing import Any, TypeVar

Decision = TypeVar("Decision")


class Precedents:
    """Keeps the decisions that are `made` on some respondents, unless others have `settled` them already."""

    def __init__(self, settled: Mapping[Hashable, Any] | None = None) -> None:
        self.settled, self.made = settled or {}, dict[Hashable, Any]()

    def decide(self, matter: Hashable, inferred: Decision) -> Decision:
        decision: Decision = self.settled.get(matter, inferred)
        self.made[matter] = decision
        return decision
