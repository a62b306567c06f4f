"""The records of an SPSS file's dictionary that pyreadstat does not carry over.

They are the multiple-response sets, the weight, the attributes, the variable sets and long labels. The layout is that
of the "System File Format" in PSPP's developers' guide.
"""

import re
import shutil
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from chimap.export.data.dataset import Field, ResponseSet, cut

_HEADER, _LAYOUT_AT, _WEIGHT_AT = 176, 64, 76
_VARIABLE, _VALUE_LABELS, _LABELLED, _DOCUMENT, _EXTENSION, _END = 2, 3, 4, 6, 7, 999
_SETS, _LONG_NAMES, _NEWER_SETS = 7, 13, 19
# Variable sets, and the attributes of the file and of its variables: plain text, which names variables in full.
TEXT_SUBTYPES = (5, 17, 18)
_SET = re.compile(rb"\s*\$([^=]*)=(C|D|E \d+) ?")
_COUNTED = re.compile(rb" ?(\d+) ")


@dataclass(frozen=True)
class Records:
    """A dictionary: each variable record's short name and the span of its label; each extension's start and content."""

    order: str
    weight: int
    short_names: list[bytes]
    labels: list[slice]
    variables_end: int
    extensions: list[tuple[int, int, bytes]]
    end: int

    @classmethod
    def of(cls, path: Path) -> Self:
        with path.open("rb") as file:
            header = file.read(_HEADER)
            order = "<" if header[_LAYOUT_AT] else ">"
            names, labels, extensions, variables_end = [], [], [], 0

            def integers(count: int) -> tuple[int, ...]:
                return struct.unpack(f"{order}{count}i", file.read(4 * count))

            while (kind := integers(1)[0]) != _END:
                if kind == _VARIABLE:
                    _, has_label, n_missing, _, _ = integers(5)
                    names.append(file.read(8).rstrip())
                    start = file.tell()
                    labels.append(slice(start, file.seek(-(-integers(1)[0] // 4) * 4 if has_label else 0, 1)))
                    variables_end = file.seek(8 * abs(n_missing), 1)
                elif kind == _VALUE_LABELS:
                    for _ in range(integers(1)[0]):
                        file.read(file.read(9)[8] // 8 * 8 + 7)
                elif kind == _EXTENSION:
                    start, (subtype, size, count) = file.tell() - 4, integers(3)
                    extensions.append((subtype, start, file.read(size * count)))
                else:
                    file.read(integers(1)[0] * {_LABELLED: 4, _DOCUMENT: 80}[kind])
            (weight,) = struct.unpack_from(f"{order}i", header, _WEIGHT_AT)
            return cls(order, weight, names, labels, variables_end, extensions, file.tell() - 4)

    def content(self, *subtypes: int) -> bytes:
        return b"\n".join(content for subtype, _, content in self.extensions if subtype in subtypes)

    def names(self, encoding: str) -> dict[bytes, str]:
        """Each variable's name, by its short name in lower case."""
        pairs = (pair.partition(b"=") for pair in self.content(_LONG_NAMES).split(b"\t"))
        names = {short: short for short in self.short_names} | {short: long for short, _, long in pairs}
        return {short.lower(): long.decode(encoding, "ignore") for short, long in names.items()}

    def weight_name(self, encoding: str) -> str | None:
        return self.names(encoding)[self.short_names[self.weight - 1].lower()] if self.weight else None

    def sets(self, encoding: str) -> Iterator[tuple[ResponseSet, list[str]]]:
        """Each multiple-response set, and the names of its variables."""
        rest, names = self.content(_SETS, _NEWER_SETS), self.names(encoding)
        while start := _SET.match(rest):
            rest, texts = rest[start.end() :], []
            for _ in range(1 if start[2] == b"C" else 2):
                if size := _COUNTED.match(rest):
                    end = size.end() + int(size[1])
                    texts.append(rest[size.end() : end].decode(encoding, "ignore"))
                    rest = rest[end:]
            members, _, rest = rest.partition(b"\n")
            label, counted = texts.pop() if texts else "", next(iter(texts), None)
            found = ResponseSet(start[1].decode(encoding, "ignore"), label, start[2].decode(), counted)
            yield found, [names.get(name.lower(), name.decode(encoding, "ignore")) for name in members.split()]


def copy_with(
    path: Path,
    file: BinaryIO,
    sets: Mapping[ResponseSet, list[str]],
    weight: str | None,
    texts: Mapping[int, str],
    long: Sequence[Field],
) -> None:
    """Copy a file that is in UTF-8, and has none of these records, with them. `long` fields get their labels whole."""
    records = Records.of(path)
    short = {name: key for key, name in records.names("utf-8").items()}
    added = {subtype: text.encode() for subtype, text in texts.items()}
    for (name, label, kind, counted), members in sets.items():
        parts = [b"%d %s" % (len(text.encode()), text.encode()) for text in (counted, label) if text is not None]
        start = f"${name}={kind}{'' if kind == 'D' else ' '}".encode()
        subtype = _SETS if kind in ("C", "D") else _NEWER_SETS
        added[subtype] = added.get(subtype, b"") + start + b" ".join([*parts, *map(short.__getitem__, members)]) + b"\n"
    with path.open("rb") as source:
        dictionary = bytearray(source.read(records.end))
        for subtype in sorted(added, reverse=True):
            at = next((start for other, start, _ in records.extensions if other > subtype), records.end)
            record = struct.pack(f"{records.order}4i", _EXTENSION, subtype, 1, len(added[subtype]))
            dictionary[at:at] = record + added[subtype]
        places = {name.lower(): place for place, name in enumerate(records.short_names)}
        labels = (_value_labels(each, places[short[each.name]], records.order) for each in long if each.labels)
        dictionary[records.variables_end : records.variables_end] = b"".join(labels)
        for each in reversed(long):
            if whole := each.label.encode():
                size = struct.pack(f"{records.order}i", len(whole))
                dictionary[records.labels[places[short[each.name]]]] = size + whole + b" " * (-len(whole) % 4)
        struct.pack_into(f"{records.order}i", dictionary, _WEIGHT_AT, places[short[weight]] + 1 if weight else 0)
        file.write(dictionary)
        shutil.copyfileobj(source, file)


def _value_labels(field: Field, place: int, order: str) -> bytes:
    record = struct.pack(f"{order}2i", _VALUE_LABELS, len(field.labels))
    for code, text in field.labels.items():
        label = cut(text, 255).encode()
        record += struct.pack(f"{order}dB", code, len(label)) + label + b" " * (7 - len(label) % 8)
    return record + struct.pack(f"{order}3i", _LABELLED, 1, place + 1)
