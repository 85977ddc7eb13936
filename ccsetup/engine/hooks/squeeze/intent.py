"""Tells from a command line whether Claude asked a question or started a run."""

from __future__ import annotations

import os

from ccsetup.engine.hooks.squeeze import tools
from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.program import Program
from ccsetup.engine.shell.walk import SHELLS, programs
from ccsetup.engine.shell.wrappers import is_runner
from ccsetup.engine.system.fast import Regex

QUESTION = "question"
RUN = "run"
UNKNOWN = "unknown"
RUN_AND_LISTING = "run and listing"
_LISTING = "listing"
_QUIET = "quiet"

_WORD = Regex(r"[A-Z]?[a-z0-9]+")
_PLAIN_NAME = Regex(r"[\w:.@+-]+")


class Intent:
    """What one command line is for."""

    def __init__(self, command: str, cwd: str) -> None:
        self.command = command
        self._programs = programs(command, cwd, through_runners=True)
        role_of = {program: _role(program) for program in self._programs}
        self._runs = [program for program, role in role_of.items() if role == RUN]
        self.kind = _kind(set(role_of.values()) - {_QUIET})

    def is_among(self, skip: list[str]) -> bool:
        if not skip:
            return False
        from fnmatch import fnmatchcase

        spellings = [self.command.strip()]
        for program in self._programs:
            spellings += [program.text, " ".join(_plain_words(program))]
        patterns = [form for pattern in skip for form in (pattern, f"{pattern} *")]
        return any(fnmatchcase(text, pattern) for text in spellings for pattern in patterns)

    def starts(self, *words: str) -> bool:
        """Whether one of its programs begins with these words, as in "git", "status"."""
        return any(tuple(_plain_words(each)[: len(words)]) == words for each in self._programs)

    @property
    def reads_saved_output(self) -> bool:
        return any("/tool-results/" in word.replace(os.sep, "/") for word in self._arguments)

    @property
    def is_filtered(self) -> bool:
        names = {program.name.lower() for program in self._programs}
        return bool(names & tools.FILTERS or self._flags & {"--jq", "-q", "--template"})

    @property
    def looks_closely(self) -> bool:
        """Whether it singles out tests, or asks for what they print or cover."""
        runs = [run for run in self._runs if run.name not in tools.WITH_OTHER_SHORT_FLAGS]
        arguments = [word for run in runs for word in run.arguments]
        names_a_test = any("::" in word for word in arguments)
        names = [run.name for run in runs]
        wants_coverage = any(_words_in(word) & tools.COVERAGE_WORDS for word in names + arguments)
        return names_a_test or wants_coverage or bool(_flags_in(arguments) & tools.CLOSE_LOOK_FLAGS)

    @property
    def chooses_tests(self) -> bool:
        """Whether it names what to run, or is a script. What that prints may be its point."""
        return any(map(_chooses_tests, self._runs))

    @property
    def lints(self) -> bool:
        """If so, what it prints is findings, whatever its status and its words."""
        names = [name for run in self._runs for name in (run.name, *run.arguments)]
        return any(_words_in(name) & tools.LINT_WORDS for name in names)

    @property
    def may_go_on_after_a_failure(self) -> bool:
        """If so, the verdict at the end of the output may be only the last run's."""
        return len(self._runs) > 1 and any(mark in self.command for mark in (";", "||", "\n"))

    @property
    def answers_by_status(self) -> bool:
        if not self._programs:
            return False
        name, *arguments = _plain_words(self._programs[-1])
        if name == "git":
            return bool(tools.ANSWERING_BY_STATUS_IN_GIT.intersection(arguments[:1]))
        return name in tools.ANSWERING_BY_STATUS

    @property
    def _arguments(self) -> list[str]:
        return [word for program in self._programs for word in program.arguments]

    @property
    def _flags(self) -> set[str]:
        return _flags_in(self._arguments)


def _kind(roles: set[str]) -> str:
    """A question anywhere on a line makes the whole of it one."""
    if roles == {RUN}:
        return RUN
    if roles == {RUN, _LISTING}:
        return RUN_AND_LISTING
    return QUESTION if roles & {QUESTION, _LISTING} else UNKNOWN


def _role(program: Program) -> str:
    name, *arguments = _plain_words(program)
    if _adds_nothing(name, program):
        return _QUIET
    if _is_listing(name, arguments):
        return _LISTING
    if name == "git":
        return _role_in_git(subcommand="".join(arguments[:1]))
    if name == "node" and "--test" in arguments:
        return RUN
    if _only_starts_another(program):
        return _QUIET
    if name in tools.READERS:
        return _QUIET if _only_writes_a_file(program) else QUESTION
    if _flags_in(arguments) & tools.QUESTION_FLAGS:
        return QUESTION
    return _role_by_task(name, arguments)


def _adds_nothing(name: str, program: Program) -> bool:
    """It prints little, or only passes on what it is given."""
    if program.piped_from and name in tools.PASSING_ON:
        return True
    return not name or name in tools.QUIET


def _is_listing(name: str, arguments: list[str]) -> bool:
    """A question whose lines cannot be taken for a run's passes and progress."""
    flags = _flags_in(arguments)
    if name != "git" or flags & {"-p", "--patch", "-v"}:
        return name == "ls"
    return bool(tools.LISTING_IN_GIT & {*arguments[:1], *flags})


def _role_in_git(subcommand: str) -> str:
    if subcommand in tools.RUNNING_HOOKS_IN_GIT:
        return RUN
    return _QUIET if subcommand in tools.QUIET_IN_GIT else QUESTION


def _only_starts_another(program: Program) -> bool:
    """As `npx`, `docker exec` and `sh -c` do. What it starts is listed too, and decides."""
    if program.name in SHELLS:
        return "-c" in program.arguments
    if not is_runner(program.name):
        return False
    from ccsetup.engine.shell.runners import started_by

    return started_by(program) is not None


def _only_writes_a_file(program: Program) -> bool:
    """As `sed -i` does, or `cat` with the text of a commit message or of a new file."""
    if program.name == "sed":
        return "-i" in program.arguments
    return program.name == "cat" and not program.arguments


def _role_by_task(name: str, arguments: list[str]) -> str:
    task = "".join(_task_and_operands(arguments)[:1])
    if name in tools.INTERPRETERS:
        return _role_by_name(os.path.basename(task))
    if "/" in task or "." in task:
        task = ""  # A file or a package, whose name says nothing of what is done with it.
    if name in tools.MAKERS:
        return _role_by_targets(arguments)
    if name in tools.RUNNERS:
        return QUESTION if _words_in(task) & tools.QUESTION_WORDS else RUN
    return _role_by_name(task if name in tools.TASK_RUNNERS else name)


def _role_by_targets(arguments: list[str]) -> str:
    """A target may do anything, such as start the program or print a report."""
    operands = Arguments(arguments, tools.FLAGS_WITH_A_VALUE).operands
    targets = [word for word in operands if "=" not in word and not word.isdigit()]
    roles = {_role_by_name(target) for target in targets}
    if QUESTION in roles or "-n" in arguments:
        return QUESTION
    return RUN if RUN in roles or not targets else UNKNOWN


def _task_and_operands(arguments: list[str]) -> list[str]:
    operands = Arguments(arguments, tools.FLAGS_WITH_A_VALUE).operands
    if operands[:1] == ["workspace"]:
        operands = operands[2:]
    words = [word for word in operands if not word.startswith("+")]  # As in `cargo +nightly`.
    return [word for word in words if word not in tools.BEFORE_A_TASK]


def _chooses_tests(run: Program) -> bool:
    operands = _task_and_operands(run.arguments)
    if run.name in tools.TASK_RUNNERS:
        operands = operands[1:]
    return bool(operands) or run.name.endswith(".sh")


def _role_by_name(name: str) -> str:
    words = _words_in(name)
    if words & tools.QUESTION_WORDS:
        return QUESTION
    # Claude writes programs such as `check_rows.py` to find something out.
    is_program = name.endswith((".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".go", ".php"))
    if is_program or not _PLAIN_NAME.fullmatch(name):  # What follows `bun -e` is code.
        return UNKNOWN
    if name.endswith(".sh"):
        return RUN if words & tools.RUN_WORDS_OF_SCRIPTS else UNKNOWN
    return RUN if words & tools.RUN_WORDS or name in tools.RUNNERS else UNKNOWN


def _plain_words(program: Program) -> list[str]:
    """The program's name and arguments, without git's own flags."""
    name = program.name.lower()
    if name != "git":
        return [name, *program.arguments]
    operands = Arguments(program.arguments, tools.FLAGS_WITH_A_VALUE, stop_at_operand=True).operands
    return [name, *operands]


def _flags_in(arguments: list[str]) -> set[str]:
    return {word.partition("=")[0] for word in arguments if word.startswith("-")}


def _words_in(name: str) -> set[str]:
    return {word[0].lower() for word in _WORD.finditer(name)}


def is_exempt(command: str, cwd: str, skip: list[str]) -> bool:
    """Whether the output of `command` is left whole: it is no run, or is among `skip`."""
    intent = Intent(command, cwd)
    return intent.kind != RUN or intent.is_among(skip)
