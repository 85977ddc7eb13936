"""Checks of what a hook reads and says, from its command and the text of its scripts."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ccsetup.agents.claude import host
from ccsetup.doctor import source_text, variables
from ccsetup.doctor.findings import Finding
from ccsetup.doctor.invocation import Invocation, expanded
from ccsetup.engine.shell import parser

_BLOCKS = re.compile(r"""\b(?:exit|Exit|exitCode =)[ (]+2\b|decision\W{1,8}block""")
_RETURNS_2 = re.compile(r"\breturn[ (]+2\b")
_EXITS_WITH_MAIN = re.compile(r"\b(?:exit|SystemExit)\(main\(")
_CHECKS_FOR_A_RESTART = re.compile(r"(?i)stop_?hook_?active")
_WRITES_CONTEXT = re.compile(r"""\badditionalContext\\?["']?\]?\s*[:=]""")
_OTHER_CHANNEL = re.compile(r"hookSpecificOutput|systemMessage|\bdecision\b|stopReason")
_OBJECT = re.compile(r"\{(?:[^{}]|\$?\{[\w.]*\}){1,2000}\}")
_KEY = re.compile(r"""[{,]\s*\\?["']?(\w+)\\?["']?\s*:""")
_REPLY_KEYS = {"continue", "suppressOutput"}
_MADE_UP_MESSAGE_KEYS = {"feedback", "message", "context", "output", "text", "prompt", "warning"}
_UNKNOWN_STATUS = re.compile(
    r"""\b(?:exit|Exit)(?: +"?\$|\((?!\d*\)))|(?m:^[ \t]*(?:source|\.|exec) )"""
)
_PRINTS_WORDS = re.compile(
    r"""\b(?:print|console\.(?:log|error)|std(?:out|err)\.write)\(\s*f?["'`][^"'`]*\w\W* \W*\w"""
)
_HANDLES_AN_ERROR = re.compile(r"^\s*except\b|\bcatch ?[({]")
_ONLY_A_LOG = re.compile(r"(?i)debug|verbose|\blog(?!\()|usage|file=(?!sys\.)")
_STARTS_A_PROCESS = re.compile(
    r"\b(?:run|call|Popen|system|check_\w+|exec\w*|spawn\w*)\(([^)]{1,300})"
)
_RUNNER = r"(?:(?:\S*python\S*|sys\.executable|npx|bunx|uvx?|pnpm|yarn|poetry|run|exec|dlx|-\S+) )*"
_REWRITES = re.compile(
    _RUNNER + r"(?:\S*/)?(?:(?P<flagged>prettier|eslint|biome|gofmt|goimports|gofumpt|shfmt|ruff"
    r"|clang-format|rubocop|stylelint|autopep8|yapf)\b"
    r".* (?:--write|--fix|--in-place|-[wiaA])(?: |$)"
    r"|(?P<plain>black|isort|rustfmt|stylua|(?:ruff|mix|dotnet|dart) format"
    r"|(?:cargo|go|deno|terraform) fmt)(?: |$)"
    r"(?!.*(?:-(?:-?check|-diff|-version|-help|-verify|-dry-run|write=false)|\b(?:stdout|none)\b)))"
)
_STDOUT_UNSEEN = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "SubagentStop")
_STOP_EVENTS = ("Stop", "SubagentStop")
_SHELL_FUNCTION = re.compile(
    r"(?m)^(?P<indent>[ \t]*)(?:function +)?(?P<name>[\w-]+) *(?:\(\))?\s?\{"
    r"(?:.*\}[ \t]*$|(?s:.*?)(?:^(?P=indent)\}|\Z))"
)
_PIPES_A_GROUP = re.compile(r"(?:[\s;]\}|\bdone|\bfi|\besac) *\|(?!\|)")
_SEVERAL_WORDS = re.compile(r"\w\W* \W*\w")
_LIST_AND_STRING_SYNTAX = re.compile(r"""\bf?["'`]|["'`,\[\]]""")
_STDERR = {"2", "/dev/stderr"}
_MOST_LINE_CHARACTERS = 500  # Keeps the patterns quick on minified code.


def check(call: Invocation, settings_env: set[str]) -> Iterator[Finding]:
    yield from variables.check(call, settings_env)
    yield from _auto_fix(call)
    yield from _made_up_reply(call)
    # These rest on what the hook never does, which the code that it loads might do.
    if not source_text.loads_unread_code(call):
        code = source_text.code_of(call)
        for each in (_wrong_fields, _invisible_output, _stop_unguarded):
            yield from each(call, code)


def _wrong_fields(call: Invocation, code: str) -> Iterator[Finding]:
    for wrong, right in host.WRONG_FIELDS.items():
        is_mistaken = _reads_field(code, wrong) and not _names_field(code, right)
        if is_mistaken and _payload_has(call.handler.event, right):
            message = f"The hook reads `{wrong}`, which no payload has, so it gets nothing."
            yield call.finding("wrong-field", "error", message, f"Read `{right}`.")


def _reads_field(code: str, field: str) -> bool:
    as_attribute = r"(?<!/)(?<!\bself)(?<!\bthis)(?<!\bargs)\."
    as_key = r"""\[["']|\.get\(["']"""
    is_not_set_or_called = r"""(?!\(|\.(?:log|txt|jsonl?)\b|(?:["']\])? ?=[^=])"""
    return bool(re.search(rf"(?:{as_attribute}|{as_key}){field}\b{is_not_set_or_called}", code))


def _names_field(code: str, field: str) -> bool:
    destructured = rf"(?<!\$)[{{,]\s*{field}\s*[,:=}}]"
    return bool(re.search(rf"""[."']{field}\b|{destructured}""", code))


def _payload_has(event: str, field: str) -> bool:
    if field == "prompt":
        return event.startswith("UserPrompt")
    return event in host.TOOL_EVENTS


def _invisible_output(call: Invocation, code: str) -> Iterator[Finding]:
    event = call.handler.event
    if _WRITES_CONTEXT.search(code) and "hookSpecificOutput" not in code:
        message = "`additionalContext` is at the top level, where the model never sees it."
        yield call.finding("invisible-output", "error", message, "Put it in `hookSpecificOutput`.")
    elif event in _STDOUT_UNSEEN and not _may_be_heard(call, code) and _prints_words(call, code):
        if any(_made_up_reply(call)):
            return  # That finding says it better.
        message = f"The hook prints a message, but on {event} the model never sees plain output."
        fix = "Print JSON with hookSpecificOutput.additionalContext, or use stderr and exit 2."
        yield call.finding("invisible-output", "warning", message, fix)


def _made_up_reply(call: Invocation) -> Iterator[Finding]:
    """A message under a key of its author's, in what is plainly a reply with no real channel."""
    for literal in _OBJECT.findall(source_text.code_of(call)):
        keys = set(_KEY.findall(literal))
        made_up = keys & _MADE_UP_MESSAGE_KEYS
        if made_up and keys & _REPLY_KEYS and not _OTHER_CHANNEL.search(literal):
            message = f"Claude Code reads no `{min(made_up)}` in a reply, so nobody sees its text."
            fix = "Use hookSpecificOutput.additionalContext for Claude, or systemMessage for you."
            yield call.finding("invisible-output", "error", message, fix)


def _may_be_heard(call: Invocation, code: str) -> bool:
    """False only where the output certainly reaches neither the model nor a file."""
    if any(each.search(code) for each in (_BLOCKS, _RETURNS_2, _OTHER_CHANNEL, _UNKNOWN_STATUS)):
        return True
    has_unread_script = any(not script.data for script in call.scripts)
    if call.handler.fields.get("async") or has_unread_script:
        return True
    writes_a_file = any(program.writes for program in call.programs)
    return bool(call.scripts) and writes_a_file


def _prints_words(call: Invocation, code: str) -> bool:
    lines = [line[:_MOST_LINE_CHARACTERS] for line in _outside_error_handlers(code)]
    for before, line in pairwise(["", *lines]):
        if _PRINTS_WORDS.search(line) and not _ONLY_A_LOG.search(before + line):
            return True
    return any(_echoes_a_message(source) for source in source_text.shell_sources(call))


def _outside_error_handlers(code: str) -> Iterator[str]:
    """What a hook prints about its own failure is a log, and not meant for the model."""
    handler_indent = None
    for line in filter(str.strip, code.splitlines()):
        indent = len(line) - len(line.lstrip())
        if handler_indent is not None and indent > handler_indent:
            continue
        if _HANDLES_AN_ERROR.search(line):
            handler_indent = indent
        else:
            handler_indent = None
            yield line


def _echoes_a_message(script: str) -> bool:
    if _PIPES_A_GROUP.search(script):
        return False
    commands = source_text.parsed(_without_captured_functions(script))
    if any(each.redirects and not each.words for each in commands):
        return False  # A whole group of commands is redirected.
    for command in commands:
        text = _text_shown_by(command)
        if _SEVERAL_WORDS.search(text):
            return not _ONLY_A_LOG.search(text)
    return False


def _without_captured_functions(script: str) -> str:
    """What such a function echoes is its result, and no message."""
    names = {source_text.as_written(each.words[0]) for each in _captured(script) if each.words}
    return _SHELL_FUNCTION.sub(lambda found: "" if found["name"] in names else found[0], script)


def _captured(script: str) -> Iterator[parser.Command]:
    """The commands whose output goes to a variable, a pipe or a file."""
    for command in source_text.with_nested(source_text.parsed(script)):
        if command.detached or _is_diverted(command):
            yield command
        for part in source_text.parts_of(command):
            yield from part.script


def _is_diverted(command: parser.Command) -> bool:
    return not {source_text.as_written(target) for _, target in command.redirects} <= _STDERR


def _text_shown_by(command: parser.Command) -> str:
    words = [source_text.as_written(word) for word in command.words]
    is_echo = bool(words) and words[0] in ("echo", "printf")
    if is_echo and not command.detached and not _is_diverted(command):
        return " ".join(words[1:])
    return ""


def _stop_unguarded(call: Invocation, code: str) -> Iterator[Finding]:
    if call.handler.event not in _STOP_EVENTS or _CHECKS_FOR_A_RESTART.search(code):
        return
    if _restarts_the_turn(code) and not call.handler.fields.get("async"):
        message = "The hook restarts the turn and never checks `stop_hook_active`, so it can loop."
        yield call.finding("stop-unguarded", "warning", message, "Print nothing when that is true.")


def _restarts_the_turn(code: str) -> bool:
    adds_context = "hookSpecificOutput" in code and _WRITES_CONTEXT.search(code)
    main_returns_2 = _EXITS_WITH_MAIN.search(code) and _RETURNS_2.search(code)
    return bool(adds_context or main_returns_2 or _BLOCKS.search(code))


def _auto_fix(call: Invocation) -> Iterator[Finding]:
    event, matcher = call.handler.event, call.handler.matcher
    is_on_edits = any(host.matches(event, matcher, tool) for tool in ("Edit", "Write"))
    if event == "PostToolUse" and is_on_edits and (formatter := _rewriting_formatter(call)):
        message = (
            f"{formatter} rewrites the file after an edit, so Claude's next Edit may not match."
        )
        fix = "Run it in check mode and report, as the format-check hook does."
        yield call.finding("auto-fix", "warning", message, fix)


def _rewriting_formatter(call: Invocation) -> str | None:
    for command in _commands_started(call):
        if found := _REWRITES.match(command[:_MOST_LINE_CHARACTERS]):
            return found["flagged"] or found["plain"]
    return None


def _commands_started(call: Invocation) -> Iterator[str]:
    for source in source_text.shell_sources(call):
        for program in expanded(source):
            yield program.text
    for program in call.programs:
        yield program.text
    for source in source_text.other_sources(call):
        for arguments in _STARTS_A_PROCESS.findall(source):
            words = _LIST_AND_STRING_SYNTAX.sub(" ", arguments).split()
            yield " ".join(words)
