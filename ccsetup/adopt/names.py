"""Names a handler after its script, or else after its command."""

import re
from collections.abc import Container, Iterator
from itertools import count
from pathlib import PurePosixPath
from textwrap import shorten

from ccsetup.doctor.invocation import Invocation

_MOST_CHARACTERS = 40
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")
_SCRIPT = re.compile(r"([\w.-]+)\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|lua|bb|go|ps1)\b")
_SUBCOMMAND = re.compile(r"([A-Za-z][\w.:-]*)(?:@\S*)?")
_VAGUE_SCRIPTS = ("main", "index", "cli", "run", "hook", "hooks")
# Programs and words that say nothing of a handler's job.
_PLUMBING = re.compile(
    r"\[\[?|test|true|false|exit|cd|echo|printf|read|cat|jq|grep|head|tail|sed|mkdir|command|set"
    r"|export|xargs|git|dirname|basename|pwd|date|tr|cut|awk"
)
_STARTERS = re.compile(r"(?:ba|z)?sh|python[\d.]*|node|npx|bunx?|uvx?|pnpm|run|exec|hooks?")


def name_for(call: Invocation, taken: Container[str]) -> str:
    return free_name(_script_name(call) or _command_name(call), call, taken)


def free_name(words: str, call: Invocation, taken: Container[str]) -> str:
    choices = _choices(_slug(words), _slug(call.handler.event) or "hook")
    return next(name for name in choices if name not in taken)


def _choices(name: str, event: str) -> Iterator[str]:
    name = name or event
    yield name
    if not name.endswith(event):
        name = f"{name}-{event}"
        yield name
    for number in count(2):
        yield f"{name}-{number}"


def _script_name(call: Invocation) -> str:
    stems = [PurePosixPath(script.word).stem for script in call.scripts]
    stems += _SCRIPT.findall(call.text)
    return next((stem for stem in stems if stem not in _VAGUE_SCRIPTS), "")


def _command_name(call: Invocation) -> str:
    for program in call.programs:
        if _PLUMBING.fullmatch(program.name):
            continue
        given = [word for word in program.arguments if word != call.handler.event]
        matches = map(_SUBCOMMAND.fullmatch, [program.name, *given])
        words = [match[1] for match in matches if match and not _STARTERS.fullmatch(match[1])]
        if words:
            return " ".join(words)
    return ""


def _slug(text: str) -> str:
    words = " ".join(_WORD.findall(text)).lower().lstrip("0123456789 ")
    return shorten(words, _MOST_CHARACTERS, placeholder="").replace(" ", "-")
