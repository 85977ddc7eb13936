"""Checks of what a hook reads and says, from its command and the text of its scripts."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ccsetup.checks.findings import Finding
from ccsetup.checks.invocation import Invocation, expanded, without_comments
from ccsetup.claude import host
from runtime import shell

_VARIABLE_READ = re.compile(
    r"""(?:(?<!\\)\$\{?(?:env:)?|(?:environ(?:\.get)?|getenv|ENV|process\.env)[\[(.]\s*["']?)"""
    r"""(\w+)\b(?!:?-[^}])"""
)
_BLOCKS = re.compile(r"""\b(?:exit|Exit|exitCode =|return)[ (]+2\b|decision\W{1,8}block""")
_OTHER_CHANNEL = re.compile(r"hookSpecificOutput|systemMessage|\bdecision\b|stopReason")
_UNKNOWN_STATUS = re.compile(
    r"""\b(?:exit|Exit)(?: +"?\$|\((?!\d*\)))|(?m:^\s*(?:source|\.|exec) )"""
)
_PRINTS_WORDS = re.compile(
    r"""\b(?:print|console\.(?:log|error)|std(?:out|err)\.write)\(\s*f?["'`][^"'`]*\w\W* \W*\w"""
)
_ONLY_A_LOG = re.compile(r"(?i)\bexcept\b|\bcatch\b|debug|verbose|\blog(?!\()|usage|file=(?!sys\.)")
_STARTS_A_PROCESS = re.compile(
    r"\b(?:run|call|Popen|system|check_\w+|exec\w*|spawn\w*)\(([^)]{1,300})"
)
_RUNNER = r"(?:(?:\S*python\S*|sys\.executable|npx|bunx|uvx?|pnpm|yarn|poetry|run|exec|dlx|-\S+) )*"
_REWRITES = re.compile(
    _RUNNER + r"(?:\S*/)?(?:(?P<flagged>prettier|eslint|biome|gofmt|goimports|gofumpt|shfmt|ruff"
    r"|clang-format|rubocop|stylelint|autopep8|yapf)\b"
    r".* (?:--write|--fix|--in-place|-[wiaA])(?: |$)"
    r"|(?P<plain>black|isort|rustfmt|stylua|(?:ruff|mix|dotnet|dart) format"
    r"|(?:cargo|go|deno|terraform) fmt)(?: |$)(?!.*-(?:-?check|-diff|-version|-verify|-dry-run)))"
)
_STDOUT_UNSEEN = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "SubagentStop")
_STOP_EVENTS = ("Stop", "SubagentStop")
_NEEDS_A_SHELL = re.compile(r"~(?=/)|\$\{HOME\}|\$(?:HOME|CLAUDE_PROJECT_DIR)(?=/)")
_SEVERAL_WORDS = re.compile(r"\w\W* \W*\w")
_LIST_AND_STRING_SYNTAX = re.compile(r"""\bf?["'`]|["'`,\[\]]""")
_STDERR = {"2", "/dev/stderr"}
_MOST_LINE_CHARACTERS = 500  # Keeps the patterns quick on minified code.


def check(call: Invocation, settings_env: set[str]) -> Iterator[Finding]:
    yield from _unset_variables(call, settings_env)
    for each in (_unexpanded_words, _wrong_fields, _invisible_output, _stop_unguarded, _auto_fix):
        yield from each(call)


def _unset_variables(call: Invocation, settings_env: set[str]) -> Iterator[Finding]:
    for name in dict.fromkeys(_VARIABLE_READ.findall(call.source)):
        if name in settings_env or not _is_made_up(call, name) or _assigns(call.source, name):
            continue
        if re.search("PROJECT|ROOT", name.upper()):
            fix = "Use $CLAUDE_PROJECT_DIR."
        else:
            fix = "Read the JSON on standard input, as in `jq -r .tool_input.file_path`."
        message = f"Claude Code never sets ${name}, so it is empty."
        yield call.finding("unset-variable", "error", message, fix)


def _is_made_up(call: Invocation, variable: str) -> bool:
    if host.NEVER_SET.fullmatch(variable):
        return True
    is_inline = variable in _VARIABLE_READ.findall(call.text)
    return is_inline and bool(host.NEVER_SET_INLINE.fullmatch(variable))


def _assigns(source: str, variable: str) -> bool:
    by_equals_sign = rf"(?<![$\w{{]){variable} ?="
    by_keyword = rf"\b(?:read|for|as)\b[^\n;|]*[ $]{variable}\b"
    return bool(re.search(f"{by_equals_sign}|{by_keyword}", source))


def _unexpanded_words(call: Invocation) -> Iterator[Finding]:
    if not call.is_exec_form:
        return
    for word in call.words:
        if found := _NEEDS_A_SHELL.match(word):
            message = f"With `args` there is no shell, so {found[0]} stays as it is written."
            yield call.finding("unset-variable", "error", message, "Use ${CLAUDE_PROJECT_DIR}.")


def _wrong_fields(call: Invocation) -> Iterator[Finding]:
    for wrong, right in host.WRONG_FIELDS.items():
        reads_wrong = re.search(rf"""(?:\.|\[["']|\.get\(["']){wrong}\b(?!\()""", call.source)
        reads_right = re.search(rf"""[."']{right}\b""", call.source)
        if reads_wrong and not reads_right and _payload_has(call.handler.event, right):
            message = f"The hook reads `{wrong}`, which no payload has, so it gets nothing."
            yield call.finding("wrong-field", "error", message, f"Read `{right}`.")


def _payload_has(event: str, field: str) -> bool:
    if field == "prompt":
        return event.startswith("UserPrompt")
    return event in host.TOOL_EVENTS


def _invisible_output(call: Invocation) -> Iterator[Finding]:
    event = call.handler.event
    if "additionalContext" in call.source and "hookSpecificOutput" not in call.source:
        message = "`additionalContext` is at the top level, where the model never sees it."
        yield call.finding("invisible-output", "error", message, "Put it in `hookSpecificOutput`.")
    elif event in _STDOUT_UNSEEN and not _may_be_heard(call) and _prints_a_message(call):
        message = f"The hook prints a message, but on {event} the model never sees plain output."
        fix = "Print JSON with hookSpecificOutput.additionalContext, or use stderr and exit 2."
        yield call.finding("invisible-output", "warning", message, fix)


def _may_be_heard(call: Invocation) -> bool:
    """False only where the output certainly reaches neither the model nor a file."""
    if any(pattern.search(call.source) for pattern in (_BLOCKS, _OTHER_CHANNEL, _UNKNOWN_STATUS)):
        return True
    has_unread_script = any(not script.data for script in call.scripts)
    if call.handler.fields.get("async") or has_unread_script:
        return True
    writes_a_file = any(program.writes for program in call.programs)
    return bool(call.scripts) and writes_a_file


def _prints_a_message(call: Invocation) -> bool:
    lines = [line[:_MOST_LINE_CHARACTERS] for line in call.source.splitlines()]
    for before, line in pairwise(["", *lines]):
        if _PRINTS_WORDS.search(line) and not _ONLY_A_LOG.search(before + line):
            return True
    return any(_echoes_a_message(source) for source in _shell_sources(call))


def _shell_sources(call: Invocation) -> list[str]:
    scripts = [script.text for script in call.scripts if script.is_shell]
    if call.is_sh:
        return [call.text, *scripts]
    return scripts


def _echoes_a_message(script: str) -> bool:
    try:
        commands = shell.parse(script)
    except shell.Unparsable:
        return False
    if any(each.redirects and not each.words for each in commands):
        return False  # A whole group of commands is redirected.
    for command in commands:
        text = _text_shown_by(command)
        if _SEVERAL_WORDS.search(text):
            return not _ONLY_A_LOG.search(text)
    return False


def _text_shown_by(command: shell.Command) -> str:
    words = [_as_written(word) for word in command.words]
    targets = {_as_written(target) for _, target in command.redirects}
    is_echo = bool(words) and words[0] in ("echo", "printf")
    if is_echo and not command.detached and targets <= _STDERR:
        return " ".join(words[1:])
    return ""


def _as_written(word: Iterable[shell.Part]) -> str:
    return "".join(part.text for part in word)


def _stop_unguarded(call: Invocation) -> Iterator[Finding]:
    if call.handler.event not in _STOP_EVENTS or "stop_hook_active" in call.source:
        return
    adds_context = "hookSpecificOutput" in call.source and "additionalContext" in call.source
    if adds_context or _BLOCKS.search(call.source):
        message = "The hook restarts the turn and never checks `stop_hook_active`, so it can loop."
        yield call.finding("stop-unguarded", "warning", message, "Print nothing when that is true.")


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
    for source in _shell_sources(call):
        for program in expanded(source):
            yield program.text
    for program in call.programs:
        yield program.text
    for script in call.scripts:
        if script.is_shell:
            continue
        for arguments in _STARTS_A_PROCESS.findall(without_comments(script.text)):
            words = _LIST_AND_STRING_SYNTAX.sub(" ", arguments).split()
            yield " ".join(words)
