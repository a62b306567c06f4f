"""Several options joined in one cell, by a separator that the options may hold too."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from chimap.lexicon import fold, is_non_answer
from chimap.survey.coding import split
from chimap.survey.detect import cues
from chimap.survey.detect.choices import spelling_variants
from chimap.survey.detect.profile import MOST_TYPED, OFFERED_SHARE, Profile
from chimap.survey.detect.rules import Proposal, Strength
from chimap.survey.sheet import Hint, Platform
from chimap.variables.question import Kind

EXCEPTIONS = 0.05
"""The share of cases that may break a pattern, such as the form's order of options."""
_SEPARATORS = (";", "|", "\n", ",", ", ")
# The bytes that SPSS allows a label, in old versions and in later ones, and a short text.
_LIMITS = (60, 120, 255)
_CODE = re.compile(r" \(\d+\)$")
Rows = list[tuple[list[str], int]]


@dataclass(frozen=True)
class Joined:
    """The options found in joined cells."""

    separator: str
    options: tuple[str, ...]
    write_ins: bool
    is_ranking: bool


def stated_list(profile: Profile) -> Proposal | None:
    """The form says that a cell lists options, or ranks them."""
    column = profile.first
    if not (column.kind in (Kind.MULTIPLE, Kind.RANKING) and column.labels and not column.item):
        return None
    options = tuple(column.labels.values())
    question = replace(
        profile.base,
        kind=Kind(column.kind),
        options=options,
        non_answers=tuple(filter(is_non_answer, options)),
        separator=next((mark for mark in ",;" if any(mark in cell for cell in column.cells.values)), " "),
        recode=tuple(column.labels.items()),
    )
    return Proposal(question, Strength.STATED)


def joined_options(profile: Profile) -> Proposal | None:
    """The cells split into pieces that recur and combine."""
    column, sheet = profile.first, profile.sheet
    if profile.is_grid or column.kind in (Hint.OPEN, Kind.SINGLE, Kind.NUMBER, Kind.TEXT) or _are_decimals(profile):
        return None
    expected = column.kind is Kind.MULTIPLE or profile.says(cues.MULTIPLE)
    joined = find_joined(profile.tally, sheet.write_ins, expected, sheet.coded and sheet.platform is Platform.KOBO)
    return _as_list(profile, joined) if joined else None


def labelled_combinations(profile: Profile) -> Proposal | None:
    """Joined cells that were given codes, in the alphabet's order, as SPSS's automatic recode and R's factors do."""
    labels = [fold(label) for label in profile.first.labels.values() if label not in profile.first.non_answers]
    out_of_order = sum(earlier[:1] > later[:1] for earlier, later in itertools.pairwise(labels))
    if profile.is_grid or profile.first.kind is Kind.SINGLE or out_of_order > EXCEPTIONS * len(labels):
        return None
    joined = find_joined(profile.tally, write_ins=False, expected=False)
    return _as_list(profile, joined) if joined and len(joined.options) < len(profile.tally) else None


def _as_list(profile: Profile, joined: Joined) -> Proposal:
    variants = spelling_variants(Counter({option: 2 - option.isascii() for option in joined.options}))
    cut = _cut_options(profile.tally, joined)
    doubt = "Rare answers are pooled as write-ins; check that none was offered." if joined.write_ins else None
    question = replace(
        profile.base,
        kind=Kind.RANKING if joined.is_ranking else Kind.MULTIPLE,
        options=tuple(option for option in joined.options if option not in variants and option not in cut),
        recode=tuple((variants | cut).items()),
        non_answers=tuple(name for name in joined.options if is_non_answer(name) or name in profile.first.non_answers),
        separator=joined.separator,
        write_ins=joined.write_ins,
        reason=f"{len(joined.options)} options joined by {joined.separator!r}",
        doubt="The file cut its longest cells short, so the later options are counted too low." if cut else doubt,
    )
    return Proposal(question, Strength.SURE)


def _cut_options(cells: Iterable[str], joined: Joined) -> dict[str, str]:
    """The starts of options that only end cells at a format's limit; with the whole option, or "" if several fit."""
    # Labels that were cut alike are told apart by their codes.
    bare = {option: _CODE.sub("", option) for option in joined.options}
    found = {}
    for option, start in bare.items():
        if wholes := [other for other in bare.values() if other != start and other.startswith(start)]:
            holders = [cell for cell in cells if option in split(cell, joined.separator)]
            if holders and all(cell.endswith(option) and _is_cut(_CODE.sub("", cell)) for cell in holders):
                longest = max(wholes, key=len)
                found[option] = longest if all(map(longest.startswith, wholes)) else ""
    return found


def _is_cut(cell: str) -> bool:
    """Whether a cell is as long as a limit, in its first encoding or in this one; or lost a last space too."""
    return any(0 <= limit - size <= 1 for limit in _LIMITS for size in (len(cell), len(cell.encode())))


def _are_decimals(profile: Profile) -> bool:
    """Whether all cells are numbers: "1,5" may be one, or a list of two codes."""
    if not profile.numbers or not profile.numbers.keys() >= profile.valid.keys() or profile.first.kind is Kind.MULTIPLE:
        return False
    marked = [answer for answer in profile.valid if "," in answer]
    pairs = [found for answer in marked if (found := re.fullmatch(r"([1-9]\d?),([1-9]\d?)", answer))]
    # Where options were chosen, nobody typed a decimal.
    if marked and len(pairs) == len(marked) and profile.first.kind is Hint.CLOSED:
        return False
    rising = all(int(pair[1]) < int(pair[2]) for pair in pairs) and len({pair[2] for pair in pairs}) > 1
    return not (rising and len(pairs) == len(marked))


def find_joined(tally: Mapping[str, int], write_ins: bool, expected: bool, spaced: bool = False) -> Joined | None:
    """The options, if cells are lists of them.

    `expected` means that the wording or the file says so, and `spaced` that the platform joins names by spaces.
    """
    separators = list(_SEPARATORS)
    # Microsoft Forms ends each option of a list with a semicolon.
    expected = expected or all(cell.endswith(";") for cell in tally)
    if all(re.fullmatch(r"\d{1,3}( \d{1,2})*|[a-z\d_]+( [a-z\d_]+)*", cell) for cell in tally):
        codes = all(cell.replace(" ", "").isdecimal() for cell in tally) or any("_" in cell for cell in tally)
        separators += [" "] if codes or spaced or (expected and not write_ins) else []
    for separator in separators:
        holding = sum(count for cell, count in tally.items() if separator in cell)
        is_expected = expected or (holding > 0 and _extends_options(tally, separator))
        if holding >= max(2 - is_expected, OFFERED_SHARE / 2 * sum(tally.values())):
            rows = _rejoined([(_pieces(cell, separator), count) for cell, count in tally.items()], separator)
            found = _judge(rows, separator, write_ins, is_expected)
            if found and (separator == ", " or not _are_lists(found.options)):
                return found
    return None


def _are_lists(options: tuple[str, ...]) -> bool:
    """Whether some option only joins others by ", ". Then the separator that was tried is one that somebody typed."""
    return any(", " in option and set(split(option, ", ")) <= set(options) for option in options)


def _extends_options(tally: Mapping[str, int], separator: str) -> bool:
    """Whether a few added more to a common answer, as a platform joins options and nobody types: "Home;Work"."""
    parts = [(cell.partition(separator), count) for cell, count in tally.items() if separator in cell]
    added = [(rest, count) for (first, _, rest), count in parts if rest and tally.get(first, 0) > count]
    if separator == ";":
        return bool(added) and not any("; " in cell for cell in tally)
    lone = sum(count == 1 and rest[0].isupper() for rest, count in added)
    return separator == ", " and lone > max(1, len(parts) / 2, EXCEPTIONS * sum(tally.values()))


def _pieces(cell: str, separator: str) -> list[str]:
    """A cell's pieces, with whatever is in brackets kept whole."""
    pieces: list[str] = []
    parts = split(cell, separator)
    for index, part in enumerate(parts):
        if pieces and pieces[-1].count("(") > pieces[-1].count(")") and any(")" in rest for rest in parts[index:]):
            pieces[-1] += separator + part
        else:
            pieces.append(part)
    return pieces


def _rejoined(rows: Rows, separator: str) -> Rows:
    """Put together again the pieces that never occur apart."""
    if separator != ", ":
        return rows
    after: dict[str, Counter[str | None]] = defaultdict(Counter)
    before: dict[str, Counter[str | None]] = defaultdict(Counter)
    for pieces, count in rows:
        for left, right in itertools.pairwise([None, *pieces, None]):
            after[left or ""][right] += count
            before[right or ""][left] += count
    lower_case = sum(count for piece, count in after[""].items() if piece and piece[0].islower())
    capitals = lower_case < 2 * EXCEPTIONS * after[""].total()

    def always(neighbours: Counter[str | None], piece: str) -> bool:
        return neighbours[piece] >= max(2, (1 - EXCEPTIONS) * neighbours.total())

    def belong(left: str, right: str) -> bool:
        if before[right][None] > EXCEPTIONS * before[right].total():
            return False
        if always(after[left], right):
            return all(other and always(after[other], right) for other, n in before[right].items() if n > 2)
        if capitals and right[0].islower() and after[left][right] > 1 and always(before[right], left):
            # Beside "Yes, often" there may be a plain "Yes".
            return True
        return capitals and right[0].islower() and after[left][right] > 1 and not after[left][None]

    bound = {(left, right) for left in list(after) for right in after[left] if left and right and belong(left, right)}
    joined = []
    for pieces, count in rows:
        whole = pieces[:1]
        for left, right in itertools.pairwise(pieces):
            if (left, right) in bound:
                whole[-1] += separator + right
            else:
                whole.append(right)
        joined.append((whole, count))
    return joined


def _judge(rows: Rows, separator: str, write_ins: bool, expected: bool) -> Joined | None:
    size = sum(count for _, count in rows)
    spellings: dict[str, str] = {}
    rows = [([spellings.setdefault(fold(piece), piece) for piece in pieces], count) for pieces, count in rows]
    mentions: Counter[str] = Counter()
    for pieces, count in rows:
        mentions.update(dict.fromkeys(pieces, count))
    common = {piece for piece, count in mentions.items() if count >= max(2, OFFERED_SHARE * size)}
    # A write-in comes last in its cell, so whatever precedes a common option was offered too.
    leading = Counter(
        piece
        for pieces, count in rows
        for index, piece in enumerate(pieces)
        if common.intersection(pieces[index + 1 :]) and common.issuperset(pieces[index + 1 :][:1])
        for _ in range(min(count, 3))
    )
    offered = common | {piece for piece, count in leading.items() if count >= min(3, 1 + int(OFFERED_SHARE / 2 * size))}
    rare = [piece for piece in mentions if piece not in offered]
    covered = sum(mentions[piece] for piece in offered) / max(mentions.total(), 1)
    lists = [([piece for piece in pieces if piece in offered], count) for pieces, count in rows]
    combined = [pieces for pieces, _ in lists if len(pieces) > 1]
    repeated = sum(mentions[piece] for piece in mentions if mentions[piece] > 1) / max(mentions.total(), 1)
    all_recur = repeated > 1 - EXCEPTIONS
    typed = 1 - (repeated if separator != ", " and all_recur else min(covered, repeated))
    is_extended = (
        expected and typed <= MOST_TYPED and any(len(pieces) > 1 and pieces[0] in offered for pieces, _ in rows)
    )
    if typed > (1 / 2 if expected else MOST_TYPED) or len(offered) < 2 or not (combined or is_extended):
        return None
    precedes = Counter(pair for pieces in combined for pair in itertools.combinations(pieces, 2))
    contrary = sum(min(count, precedes[right, left]) for (left, right), count in precedes.items()) / 2
    in_order = contrary <= EXCEPTIONS * precedes.total()
    alone = {pieces[0] for pieces, _ in rows if len(pieces) == 1}
    # "Yes, often" and "No, never" split into pieces too, but those neither stand alone nor combine freely.
    firsts, lasts = ({pieces[end] for pieces in combined} for end in (0, -1))
    free = len(alone & (firsts | lasts)) > (0 if firsts & lasts else 1) or len(set(map(tuple, combined))) > len(offered)
    complete = sum(count for pieces, count in lists if len(pieces) == len(offered)) >= (1 - 2 * EXCEPTIONS) * size
    is_ranking = complete and not in_order and len(offered) > 2
    # Typeform joins options in the order of the clicks. Unlike the clauses of a sentence, they are given alone too.
    is_listed = in_order or 2 * len(alone & offered) > len(offered)
    if not (free or expected or is_ranking) or (separator == ", " and not (is_listed or expected or all_recur)):
        return None
    # Where people can write in, most of what they write is said once.
    if not write_ins or sum(mentions[piece] == 1 for piece in rare) <= MOST_TYPED * len(rare):
        offered, rare = set(mentions), []
        precedes = Counter(pair for pieces, _ in rows for pair in itertools.combinations(pieces, 2))
    return Joined(separator, _in_order(offered, precedes, mentions), bool(rare), is_ranking)


def _in_order(options: set[str], precedes: Counter[tuple[str, str]], mentions: Counter[str]) -> tuple[str, ...]:
    """The order of the form, as far as the cells show it."""
    if all(map(str.isdecimal, options)):
        return tuple(sorted(options, key=int))
    later: dict[str, set[str]] = defaultdict(set)
    waiting: Counter[str] = Counter()
    for (left, right), count in precedes.items():
        if left in options and right in options and count > precedes[right, left]:
            later[left].add(right)
            waiting[right] += 1
    ordered, left_over = [], set(options)
    while left_over:
        first = min(left_over, key=lambda option: (waiting[option], not later[option], -mentions[option], option))
        waiting.subtract(later[first])
        left_over.remove(first)
        ordered.append(first)
    return tuple(ordered)
