"""Checks across handlers and scopes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, product

from ccsetup.agents.claude import host
from ccsetup.doctor.findings import Finding
from ccsetup.doctor.invocation import Invocation
from ccsetup.doctor.plugins import PluginCall
from ccsetup.engine.config.matcher import listed_names
from ccsetup.engine.config.wiring import Handler

_REWRITING_FIELDS = {
    "PostToolUse": ("updatedToolOutput", "updatedMCPToolOutput"),
    "PreToolUse": ("updatedInput",),
}
_OUR_REWRITERS = ("squeeze.py", "redact.py")
_ANY_MCP_TOOL = "mcp__server__tool"


@dataclass(frozen=True)
class _Work:
    """A script as it is started. Two may have the same few lines, so the name counts too."""

    file_name: str
    content: bytes
    arguments: list[str]


def check(calls: list[Invocation]) -> Iterator[Finding]:
    for first, second in combinations(calls, 2):
        if _fire_together(first.handler, second.handler) and not _are_our_two_levels(first, second):
            yield from _clash(first, second)


def check_plugins(calls: list[Invocation], of_plugins: Iterable[PluginCall]) -> Iterator[Finding]:
    for call, (plugin, rival) in product(calls, of_plugins):
        if _fire_together(call.handler, rival.handler) and _rewrites(call) and _rewrites(rival):
            message = f"This and the plugin {plugin} race to rewrite a tool call, and one is lost."
            fix = "Switch that plugin off here, in `enabledPlugins`, or remove this hook."
            yield call.finding("competing-rewriters", "error", message, fix)


def _are_our_two_levels(first: Invocation, second: Invocation) -> bool:
    """They settle between themselves which of them acts."""
    return first.handler.is_ours and second.handler.is_ours and first.file is not second.file


def _clash(first: Invocation, second: Invocation) -> Iterator[Finding]:
    line = first.file.document.line(*first.place)
    other = f"{first.file.path.name} ({first.file.scope}), line {line}"
    work = _work_of(first)
    if first.words == second.words:
        message = f"The same command is in {other}. If you edit one, it will run twice."
        yield second.finding("duplicate-handler", "warning", message, "Keep one of them.")
    elif work and work == _work_of(second):
        message = f"The same script is started in {other}, so it runs twice."
        yield second.finding("duplicate-handler", "warning", message, "Keep one of them.")
    elif _rewrites(first) and _rewrites(second):
        message = f"This and {other} both rewrite a tool call. They race, and one is lost."
        fix = "Make them one handler, or move yours into .claude/hooks/custom/."
        yield second.finding("competing-rewriters", "error", message, fix)


def _fire_together(one: Handler, other: Handler) -> bool:
    conditions = {str(each.fields["if"]) for each in (one, other) if "if" in each.fields}
    if one.event != other.event or len(conditions) > 1:
        return False
    return one.matcher == other.matcher or _match_a_common_value(one, other)


def _match_a_common_value(one: Handler, other: Handler) -> bool:
    event = one.event
    values = [*host.MATCHED_VALUES.get(event, ()), _ANY_MCP_TOOL]
    for handler in (one, other):
        values += listed_names(str(handler.matcher)) or []
    return any(
        host.matches(event, one.matcher, value) and host.matches(event, other.matcher, value)
        for value in values
    )


def _work_of(call: Invocation) -> list[_Work]:
    work = []
    for script in call.scripts:
        if not script.text:
            continue
        file_name = script.word.rpartition("/")[2]
        for program in call.programs:
            words = [program.path, *program.arguments]
            if script.word in words:
                arguments = words[words.index(script.word) + 1 :]
                work.append(_Work(file_name, script.data, arguments))
    return work


def _rewrites(call: Invocation) -> bool:
    event = call.handler.event
    if call.handler.is_ours:
        return event == "PostToolUse" and _has_one_of_our_rewriters(call)
    return any(field in call.source for field in _REWRITING_FIELDS.get(event, ()))


def _has_one_of_our_rewriters(call: Invocation) -> bool:
    folders = [script.path.parent for script in call.scripts if script.path]
    return any((folder / name).exists() for folder in folders for name in _OUR_REWRITERS)
