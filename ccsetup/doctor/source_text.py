"""Tells the code of a hook from its comments, its strings and the text that it only passes on."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile
from pathlib import Path

from ccsetup.doctor.invocation import Invocation, Script, without_comments
from ccsetup.engine.shell import parser

# As Python and JavaScript write them. A mark that is never closed takes the rest, in one pass.
_COMMENT_OR_STRING = re.compile(
    r"""(?P<remark>^[ \t]*(?P<doc>\"\"\"|''')(?s:.*?)(?:(?P=doc)|\Z)"""
    r"""|(?<!\S)(?:(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z)))"""
    r"""|(?P<long>\"\"\"|'''|`)(?s:.*?)(?:(?P=long)|\Z)"""
    r"""|(?P<short>["'])(?:\\.|.)*?(?:(?P=short)|$)""",
    re.MULTILINE,
)
_TRAILING_SHELL_COMMENT = re.compile(r"""(?m)[ \t]#[ \t][^"'\n]{0,200}$""")
_LOADS_ITS_OWN_CODE = re.compile(
    r"""(?:\brequire\(|\bimport\(|\bfrom )(?:["']\.|path\.)|\bsys\.path\.|^from \.""", re.MULTILINE
)
_IMPORTED_MODULE = re.compile(r"(?m)^[ \t]*(?:from|import) (\w{1,100})\b")
_SETS_UP_A_TOOLCHAIN = re.compile(r"/(?:activate|nvm\.sh|\.cargo/env)$")


def shell_sources(call: Invocation) -> list[str]:
    scripts = [script.text for script in call.scripts if script.is_shell]
    if call.is_sh:
        return [call.text, *scripts]
    return scripts


def other_sources(call: Invocation) -> list[str]:
    """The parts of the hook in any other language, without their comments."""
    texts = [script.text for script in call.scripts if not script.is_shell]
    if not call.is_sh:
        texts.append(call.text)
    return [_COMMENT_OR_STRING.sub(_unless_a_remark, text) for text in texts]


def _unless_a_remark(found: re.Match[str]) -> str:
    return "" if found["remark"] else found[0]


def code_of(call: Invocation) -> str:
    """The command and its scripts as one text, without comments of any kind."""
    in_shell = without_comments("\n".join(shell_sources(call)))
    return "\n".join([_TRAILING_SHELL_COMMENT.sub("", in_shell), *other_sources(call)])


def with_blank_strings(code: str) -> str:
    """Everything else stays in its place."""
    return _COMMENT_OR_STRING.sub(lambda found: " ".ljust(len(found[0])), code)


@cache
def parsed(script: str) -> list[parser.Command]:
    try:
        return parser.parse(script)
    except parser.Unparsable:
        return []


def as_written(word: Iterable[parser.Part]) -> str:
    return "".join(part.text for part in word)


def parts_of(command: parser.Command) -> Iterator[parser.Part]:
    targets = [target for _, target in command.redirects]
    for word in (*command.assignments, *command.words, *targets):
        yield from word


def shell_commands(call: Invocation) -> Iterator[parser.Command]:
    """Those in subshells and substitutions too."""
    for source in shell_sources(call):
        yield from with_nested(parsed(source))


def with_nested(commands: list[parser.Command]) -> Iterator[parser.Command]:
    for command in commands:
        yield command
        yield from with_nested(command.subshell)
        for part in parts_of(command):
            yield from with_nested(part.script)


def loads_unread_code(call: Invocation) -> bool:
    """Whether a part of the hook is in a file of its author's that the command does not name."""
    return imports_own_code(call) or any(map(_sources_a_file, shell_commands(call)))


def imports_own_code(call: Invocation) -> bool:
    is_loaded = any(_LOADS_ITS_OWN_CODE.search(source) for source in other_sources(call))
    return is_loaded or _imports_a_neighbour(call)


def sourced_texts(call: Invocation) -> list[str] | None:
    """Of the files that the hook sources, at any depth. None if one of them is not found."""
    pending = [(each.text, each.path) for each in call.scripts if each.is_shell]
    pending += [(call.text, None)] if call.is_sh else []
    texts: dict[Path, str] = {}
    for text, path in pending:
        for command in filter(_sources_a_file, with_nested(parsed(text))):
            library = _sourced_file(command.words[1], [path and path.parent, call.project])
            if library is None:
                return None
            if library not in texts:
                texts[library] = Script(library.name, str(library), library, "source").text
                pending.append((texts[library], library))
    return list(texts.values())


def _sourced_file(word: list[parser.Part], folders: list[Path | None]) -> Path | None:
    """The variable in "$DIR/lib.sh" is taken for one of `folders`."""
    literal = takewhile(lambda part: part.kind in (parser.PLAIN, parser.QUOTED), reversed(word))
    end = as_written(reversed(list(literal))).lstrip("/")
    if not end.endswith((".sh", ".bash")):  # A file such as .env differs between machines.
        return None
    paths = (Path(os.path.realpath(folder / end)) for folder in folders if folder)
    return next(filter(os.path.isfile, paths), None)


def _imports_a_neighbour(call: Invocation) -> bool:
    for script in call.scripts:
        for name in set(_IMPORTED_MODULE.findall(script.text)):
            module = script.path and script.path.parent / name
            if module and (module.is_dir() or module.with_suffix(".py").is_file()):
                return True
    return False


def _sources_a_file(command: parser.Command) -> bool:
    words = [as_written(word) for word in command.words]
    is_source = len(words) > 1 and words[0] in ("source", ".")
    return is_source and not _SETS_UP_A_TOOLCHAIN.search(words[1])
