"""Checks across handlers and scopes."""

from collections.abc import Iterator
from itertools import combinations

from ccsetup.checks.behaviour import source_of
from ccsetup.checks.findings import Finding
from ccsetup.checks.invocation import Invocation
from ccsetup.claude import host

_REWRITING_FIELDS = {
    "PostToolUse": ("updatedToolOutput", "updatedMCPToolOutput"),
    "PreToolUse": ("updatedInput",),
}


def check(calls: list[Invocation]) -> Iterator[Finding]:
    for first, second in combinations(calls, 2):
        both_ours = first.handler.is_ours and second.handler.is_ours
        # ccsetup's two levels settle between themselves which of them acts.
        if (both_ours and first.file is not second.file) or not _fire_together(first, second):
            continue
        other = f"{first.file.path.name} ({first.file.scope}), line "
        other += str(first.file.document.line(*first.handler.place, "command"))
        if first.words == second.words:
            message = (
                f"The same command is in {other}. It runs once, but twice if either is edited."
            )
            yield second.finding("duplicate-handler", "warning", message, "Keep one of them.")
        elif _work_of(first) and _work_of(first) == _work_of(second):
            message = f"The same script is started in {other}, so it runs twice."
            yield second.finding("duplicate-handler", "warning", message, "Keep one of them.")
        elif _rewrites(first) and _rewrites(second):
            message = f"This and {other} both rewrite a tool call. They race, and one is lost."
            fix = "Make them one handler, or move yours into .claude/hooks/custom/."
            yield second.finding("competing-rewriters", "error", message, fix)


def _fire_together(first: Invocation, second: Invocation) -> bool:
    one, other, event = first.handler, second.handler, first.handler.event
    conditions = {str(each.fields["if"]) for each in (one, other) if "if" in each.fields}
    if event != other.event or len(conditions) > 1:
        return False
    names = [n for each in (one, other) for n in host.listed_names(str(each.matcher)) or ()]
    values = (*host.MATCHED_VALUES.get(event, ()), *names, "mcp__server__tool")
    return one.matcher == other.matcher or any(
        all(host.matches(event, each.matcher, value) for each in (one, other)) for value in values
    )


def _work_of(call: Invocation) -> list[tuple[object, list[str]]]:
    """Each script by its content, with the arguments that it is given."""
    work: list[tuple[object, list[str]]] = []
    for script in (each for each in call.scripts if each.text):
        for program in call.programs:
            if script.word in (words := [program.path, *program.arguments]):
                # Two scripts may have the same few lines and be meant as two.
                identity = (script.word.rpartition("/")[2], script.data)
                work.append((identity, words[words.index(script.word) + 1 :]))
    return work


def _rewrites(call: Invocation) -> bool:
    if call.handler.is_ours:
        folders = [script.path.parent for script in call.scripts if script.path]
        has_one = any((f / name).exists() for f in folders for name in ("squeeze.py", "redact.py"))
        return call.handler.event == "PostToolUse" and has_one
    return any(field in source_of(call) for field in _REWRITING_FIELDS.get(call.handler.event, ()))
