"""Checks of what a hook reads and says, from its command and the text of its scripts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from ccsetup.checks.findings import Finding
from ccsetup.checks.invocation import Invocation, expanded
from ccsetup.claude import host
from runtime import shell

_COMMENT = re.compile(r"(?m)^[ \t]*(?:#|//).*")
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


def source_of(call: Invocation) -> str:
    return _COMMENT.sub("", "\n".join([call.text, *(script.text for script in call.scripts)]))


def check(call: Invocation, settings_env: set[str]) -> Iterator[Finding]:
    event, source = call.handler.event, source_of(call)
    yield from _unset_variables(call, source, settings_env)
    for wrong, right in host.WRONG_FIELDS.items():
        is_read = re.search(rf"""(?:\.|\[["']|\.get\(["']){wrong}\b(?!\()""", source)
        has_the_field = (
            event.startswith("UserPrompt") if right == "prompt" else event in host.TOOL_EVENTS
        )
        if has_the_field and is_read and not re.search(rf"""[."']{right}\b""", source):
            message = f"The hook reads `{wrong}`, which no payload has, so it gets nothing."
            yield call.finding("wrong-field", "error", message, f"Read `{right}`.")

    if "additionalContext" in source and "hookSpecificOutput" not in source:
        message = "`additionalContext` is at the top level, where the model never sees it."
        yield call.finding("invisible-output", "error", message, "Put it in `hookSpecificOutput`.")
    elif event in _STDOUT_UNSEEN and _prints_to_nobody(call, source):
        message = f"The hook prints a message, but on {event} the model never sees plain output."
        fix = "Print JSON with hookSpecificOutput.additionalContext, or use stderr and exit 2."
        yield call.finding("invisible-output", "warning", message, fix)

    speaks = _BLOCKS.search(source) or (
        "hookSpecificOutput" in source and "additionalContext" in source
    )
    if event in ("Stop", "SubagentStop") and speaks and "stop_hook_active" not in source:
        message = "The hook restarts the turn and never checks `stop_hook_active`, so it can loop."
        yield call.finding("stop-unguarded", "warning", message, "Print nothing when that is true.")

    after_edit = any(host.matches(event, call.handler.matcher, tool) for tool in ("Edit", "Write"))
    if event == "PostToolUse" and after_edit and (formatter := _rewriting_formatter(call)):
        message = (
            f"{formatter} rewrites the file after an edit, so Claude's next Edit may not match."
        )
        fix = "Run it in check mode and report, as the format-check hook does."
        yield call.finding("auto-fix", "warning", message, fix)


def _unset_variables(call: Invocation, source: str, settings_env: set[str]) -> Iterator[Finding]:
    inline = _VARIABLE_READ.findall(call.text)
    for name in dict.fromkeys(_VARIABLE_READ.findall(source)):
        is_made_up = host.NEVER_SET.fullmatch(name) or (
            name in inline and host.NEVER_SET_INLINE.fullmatch(name)
        )
        assigned = rf"(?<![$\w{{]){name} ?=|\b(?:read|for|as)\b[^\n;|]*[ $]{name}\b"
        if is_made_up and name not in settings_env and not re.search(assigned, source):
            fix = "Read the JSON on standard input, as in `jq -r .tool_input.file_path`."
            fix = "Use $CLAUDE_PROJECT_DIR." if re.search("PROJECT|ROOT", name.upper()) else fix
            message = f"Claude Code never sets ${name}, so it is empty."
            yield call.finding("unset-variable", "error", message, fix)
    for word in call.words if call.is_exec_form else ():
        if found := re.match(r"~(?=/)|\$\{HOME\}|\$(?:HOME|CLAUDE_PROJECT_DIR)(?=/)", word):
            message = f"With `args` there is no shell, so {found[0]} stays as it is written."
            yield call.finding("unset-variable", "error", message, "Use ${CLAUDE_PROJECT_DIR}.")


def _shell_sources(call: Invocation) -> list[str]:
    return [call.text] * call.is_sh + [script.text for script in call.scripts if script.is_shell]


def _prints_to_nobody(call: Invocation, source: str) -> bool:
    """Only where the hook certainly has no channel to the model."""
    if any(pattern.search(source) for pattern in (_BLOCKS, _OTHER_CHANNEL, _UNKNOWN_STATUS)):
        return False
    if call.handler.fields.get("async") or any(not script.data for script in call.scripts):
        return False
    if call.scripts and any(program.writes for program in call.programs):
        return False  # A script's output goes to a file.
    lines = pairwise(["", *(line[:500] for line in source.splitlines())])
    printing = (before + line for before, line in lines if _PRINTS_WORDS.search(line))
    in_other_code = any(not _ONLY_A_LOG.search(text) for text in printing)
    return in_other_code or any(map(_echoes_a_message, _shell_sources(call)))


def _echoes_a_message(script: str) -> bool:
    with suppress(shell.Unparsable):
        commands = shell.parse(script)
        if any(each.redirects and not each.words for each in commands):
            return False  # A whole group of commands is redirected.
        for command in commands:
            words = ["".join(part.text for part in word) for word in command.words]
            targets = ["".join(part.text for part in target) for _, target in command.redirects]
            is_shown = not command.detached and set(targets) <= {"2", "/dev/stderr"}
            text = " ".join(words[1:])
            if words[:1] in (["echo"], ["printf"]) and is_shown and re.search(r"\w\W* \W*\w", text):
                return not _ONLY_A_LOG.search(text)
    return False


def _rewriting_formatter(call: Invocation) -> str | None:
    started = [program.text for script in _shell_sources(call) for program in expanded(script)]
    started += [program.text for program in call.programs]
    for script in call.scripts:
        calls = [] if script.is_shell else _STARTS_A_PROCESS.findall(_COMMENT.sub("", script.text))
        started += [
            " ".join(re.sub(r"""\bf?["'`]|["'`,\[\]]""", " ", text).split()) for text in calls
        ]
    found = next(filter(None, (_REWRITES.match(text[:500]) for text in started)), None)
    return found and (found["flagged"] or found["plain"])
