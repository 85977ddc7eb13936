"""Works out what a command handler would start, with the guard's shell parser."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from ccsetup.doctor.findings import Edit, Finding, SettingsFile, Severity
from ccsetup.engine.config.wiring import Handler
from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.shell.program import Program
from ccsetup.engine.shell.walk import SHELLS, programs
from ccsetup.engine.system.jsondoc import Place
from ccsetup.repo.target import Target

# Stand-ins for folders, to see afterwards what a path was built from.
PROJECT = "/\3project"
CURRENT = "/\3current"
HOME = "/\3home"
CONFIG = "/\3config"

_RUNNERS = re.compile(
    r"(?:ba|z|da|k)?sh|fish|source|\.|py|python[\d.]*|node|deno|bunx?|npx|pnpm|tsx|ts-node|ruby|perl"
    r"|php|lua|bb|go|uvx?|poetry|pipx|pwsh|powershell"
)
_SCRIPT_NAME = re.compile(r"[^\s*]*[^\s*/]\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|lua|bb|go|ps1)")
_NO_SCRIPT_FOLLOWS = re.compile(r"-[a-z]*c|-[emp]|-Command|--(?:eval|directory|cwd|dir)\b.*")
_REPOSITORY_ROOT = re.compile(r"\$\(git rev-parse --show-toplevel(?: 2>/dev/null)?\)")
_POWERSHELL_SCRIPT = re.compile(
    r"""["']([^"']+\.(?:ps1|py|[cm]?js))["']|(\S+\.(?:ps1|py|[cm]?js))\b"""
)
_UNEXPANDED_OR_ON_A_DRIVE = re.compile(r"[$*~%]|^\w:")
_ESCAPED_QUOTE = re.compile(r"'\\''|'\"'\"'|''")
_COMMENT = re.compile(r"(?m)^[ \t]*(?:#|//).*")
_MOST_SCRIPT_BYTES = 500_000


def without_comments(code: str) -> str:
    return _COMMENT.sub("", code)


def expanded(command: str, project: str = PROJECT) -> list[Program]:
    known = f"CLAUDE_PROJECT_DIR='{project}' HOME={HOME} CLAUDE_CONFIG_DIR={CONFIG}"
    return programs(f"{known}\n{_REPOSITORY_ROOT.sub(PROJECT, command)}", CURRENT)


@dataclass(frozen=True)
class Script:
    word: str  # As the program gets it.
    resolved: str  # From one of the stand-ins, or from the root.
    path: Path | None  # Where it is on this machine, if that is known.
    runner: str | None  # None when it is run directly.

    @cached_property
    def data(self) -> bytes:
        if not (self.path and self.path.is_file()):
            return b""
        try:
            with self.path.open("rb") as file:
                return file.read(_MOST_SCRIPT_BYTES)
        except PermissionError:
            return b""

    @property
    def text(self) -> str:
        return "" if b"\0" in self.data else self.data.decode("utf-8-sig", errors="replace")

    @property
    def interpreter(self) -> str | None:
        """What its first line names."""
        line = self.data.partition(b"\n")[0].decode(errors="replace")
        words = [word for word in line[2:].split() if word[0] != "-" and "=" not in word]
        if not line.startswith("#!") or not words:
            return None
        if words[0].endswith("/env") and len(words) > 1:
            return words[1]
        return words[0]

    @property
    def is_shell(self) -> bool:
        runner = self.runner or PurePosixPath(self.interpreter or "").name
        if not runner:
            return self.word.endswith(".sh")
        return runner in (*SHELLS, "source", ".")

    @property
    def name(self) -> str:
        shown = self.resolved.replace(HOME, "~").replace(CONFIG, "$CLAUDE_CONFIG_DIR")
        return shown.replace(f"{PROJECT}/", "").replace(f"{CURRENT}/", "")


@dataclass(frozen=True)
class Invocation:
    """A well-formed command handler. `project` is None when only the user level is examined."""

    file: SettingsFile
    handler: Handler
    project: Path | None

    @property
    def is_exec_form(self) -> bool:
        return isinstance(self.handler.fields.get("args"), list)

    @property
    def is_sh(self) -> bool:
        return not self.is_exec_form and self.handler.fields.get("shell") != "powershell"

    @property
    def words(self) -> list[str]:
        words = [self.handler.fields["command"]]
        if self.is_exec_form:
            words += map(str, self.handler.fields["args"])
        return words

    @property
    def place(self) -> Place:
        return (*self.handler.place, "command")

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @cached_property
    def programs(self) -> list[Program]:
        if self.is_sh:
            return expanded(self.text)
        if self.is_exec_form:
            words = [word.replace("${CLAUDE_PROJECT_DIR}", PROJECT) for word in self.words]
            return expanded(shlex.join(words))
        paths = (quoted or bare for quoted, bare in _POWERSHELL_SCRIPT.findall(self.text))
        spelled = (path.replace("$env:", "$").replace("\\", "/") for path in paths)
        return expanded("\n".join(f'pwsh "{path}"' for path in spelled))

    @cached_property
    def scripts(self) -> list[Script]:
        found = []
        for program in self.programs:
            for word, runner in _script_words(program):
                resolved = program.scope.resolve(word).replace("\\", "/")
                if UNKNOWN not in resolved and not _UNEXPANDED_OR_ON_A_DRIVE.search(word):
                    found.append(Script(word, resolved, self._locate(resolved), runner))
        return found

    @cached_property
    def source(self) -> str:
        """The command and its scripts as one text, without comments."""
        texts = [self.text, *(script.text for script in self.scripts)]
        return without_comments("\n".join(texts))

    def _locate(self, resolved: str) -> Path | None:
        folders = {
            PROJECT: self.project,
            CURRENT: None if self.file.scope == "user" else self.project,
            HOME: Path.home(),
            CONFIG: Target.user().root,
        }
        for stand_in, folder in folders.items():
            if resolved.startswith(f"{stand_in}/"):
                return folder and folder / resolved.removeprefix(f"{stand_in}/")
        # A path that is not spelled out came from a variable of this shell, or from `..`.
        is_spelled_out = resolved in _ESCAPED_QUOTE.sub("'", self.text)
        return Path(resolved) if is_spelled_out else None

    def finding(
        self,
        id: str,
        severity: Severity,
        message: str,
        fix: str,
        *,
        edit: Edit | None = None,
        chmod: Path | None = None,
    ) -> Finding:
        return self.file.finding(id, severity, self.place, message, fix, edit=edit, chmod=chmod)


def _script_words(program: Program) -> Iterator[tuple[str, str | None]]:
    """Each word that names a script, with the program that runs it, if any."""
    if "/" in program.path:
        yield program.path, None
    if _RUNNERS.fullmatch(program.name) and (word := _script_among(program)):
        yield word, program.name


def _script_among(program: Program) -> str | None:
    for at, word in enumerate(program.arguments):
        is_exit_on_error = word == "-e" and program.name in SHELLS
        if _NO_SCRIPT_FOLLOWS.fullmatch(word) and not is_exit_on_error:
            return None
        is_first_path = at == 0 and "/" in word and word[0] not in "-@" and ":" not in word
        if _SCRIPT_NAME.fullmatch(word.replace(" ", "")) or is_first_path:
            return word
    return None
