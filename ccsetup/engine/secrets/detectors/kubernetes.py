"""Every value under the `data` or `stringData` of a Kubernetes Secret, in YAML or JSON."""

from __future__ import annotations

from ccsetup.engine.secrets.detectors.randomness import is_stand_in
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.secrets.detectors.span import Span

_KIND = "kubernetes-secret"
_IS_SECRET = Regex(r"""kind\\?"?: ?\\?["']?Secret(?:List)?\b""")
# What Read, `cat -n`, grep or a diff puts before a line, then the indent and the rest.
_LINE = Regex(
    r"(?m)^(?: {0,8}\d{1,9}[\t→]|(?:[^\s:]{1,200}?[:-])??\d{1,9}[:-]"
    r"|[^\s:]{1,200}\.(?:ya?ml|json)[:-])?(?P<indent>(?:[+-](?!--))?[ -]*)(?P<rest>[^\r\n]*)"
)
_ENTRY = Regex(r"""["']?([\w.-]{1,253})["']?:(?:[ \t]+|\Z)""")
_SCALAR = Regex(r""""((?:[^"\\]|\\.)+)"|'([^']+)'|([^\s|>#&*"'{}\[](?:\S| (?![ #]))*)""")
_INLINE_DATA = Regex(r"""(?<![\w-])(?:data|stringData)\\?"?: ?\{(?!\{)([^{}\n]+)\}""")
_INLINE_VALUE = Regex(r""": ?(?:\\"([^"]+?)\\"|"((?:[^"\\]|\\.)+)"|([^\s,"\\]+))""")
_ANY_KIND = Regex(r"""kind\\?"?: ?\\?["']?(\w+)""")
_INLINE_REACH = 300
_METADATA_REACH = 3000  # Metadata may stand between the kind and the data.


class _Line:
    def __init__(self, indent: int, start: int, rest: str) -> None:
        entry = _ENTRY.match(rest)
        self.indent = indent
        self.key = entry[1] if entry else ""
        self.value = rest[entry.end() :] if entry else rest
        self.start = start
        self.end = start + len(rest)


class _Mapping:
    """An open mapping. Its kind may come after its data, as in kubectl's output."""

    def __init__(self, indent: int) -> None:
        self.indent = indent
        self.is_secret = False
        self.data: list[_Line] = []


def find(text: str) -> Iterator[Span]:
    if not _IS_SECRET.search(text):
        return
    for mapping in _mappings(text):
        if mapping.is_secret:
            yield from _values(mapping.data)
    yield from _inline_values(text)


def _mappings(text: str) -> list[_Mapping]:
    found: list[_Mapping] = []
    opened: list[_Mapping] = []
    collecting: _Mapping | None = None
    for line, starts_item in _lines(text):
        if collecting and line.indent > collecting.indent and not starts_item:
            collecting.data.append(line)
            continue
        mapping = _mapping_of(line, starts_item, opened)
        collecting = mapping if line.key in ("data", "stringData") else None
        if line.key == "kind" and line.value.strip("\"', ") == "Secret":
            mapping.is_secret = True
            found.append(mapping)
    return found


def _mapping_of(line: _Line, starts_item: bool, opened: list[_Mapping]) -> _Mapping:
    deepest_kept = line.indent - 1 if starts_item else line.indent
    while opened and opened[-1].indent > deepest_kept:
        opened.pop()
    if not opened or opened[-1].indent < line.indent:
        opened.append(_Mapping(line.indent))
    return opened[-1]


def _lines(text: str) -> Iterator[tuple[_Line, bool]]:
    """Each line that says something, and whether it starts a document or a list's item."""
    for match in _LINE.finditer(text):
        indent, rest = match["indent"], match["rest"]
        if indent == "---" and not rest:
            yield _Line(0, match.end(), ""), True
        elif rest and not rest.startswith(("#", "{{")):
            is_item = indent.endswith("- ") and bool(_ENTRY.match(rest))
            yield _Line(len(indent), match.start("rest"), rest), is_item


def _values(data: list[_Line]) -> Iterator[Span]:
    for line in data:
        if line.indent > data[0].indent:  # A line of a block scalar.
            if "{{" not in line.value:
                yield line.start, line.end, _KIND
        elif line.key and (scalar := _SCALAR.match(line.value)):
            group = scalar.lastindex or 0
            offset = line.end - len(line.value)
            if not is_stand_in(scalar[group]):
                yield offset + scalar.start(group), offset + scalar.end(group), _KIND


def _inline_values(text: str) -> Iterator[Span]:
    """JSON on one line, as in the last-applied annotation, and YAML's `{a: b}`."""
    for data in _INLINE_DATA.finditer(text):
        if _is_in_secret(text, *data.span()):
            for value in _INLINE_VALUE.finditer(text, *data.span(1)):
                group = value.lastindex or 0
                if not is_stand_in(value[group]):
                    yield (*value.span(group), _KIND)


def _is_in_secret(text: str, start: int, end: int) -> bool:
    following = _ANY_KIND.match(text, end + 2) or _ANY_KIND.match(text, end + 3)
    if following:
        return following[1] == "Secret"
    earlier = [kind[1] for kind in _ANY_KIND.finditer(text, max(0, start - _METADATA_REACH), start)]
    if earlier:
        return earlier[-1] in ("Secret", "SecretList")
    return bool(_IS_SECRET.search(text, end, end + _INLINE_REACH))
