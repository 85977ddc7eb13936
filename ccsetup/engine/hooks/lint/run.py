"""Runs a linter on a file, or on an earlier text of it. It fixes, caches and downloads nothing."""

from __future__ import annotations

import json
import os
import tempfile
import time
from pathlib import Path

from ccsetup.engine.hooks.lint import parsers
from ccsetup.engine.hooks.lint.baseline import private_copy
from ccsetup.engine.hooks.lint.choice import Choice
from ccsetup.engine.hooks.lint.findings import Report
from ccsetup.engine.hooks.lint.parsers import CannotLintError
from ccsetup.engine.system.process import Finished, run
from ccsetup.engine.toolchain.edited import EditedFile
from ccsetup.engine.toolchain.installed import find_program

_FILE = "{file}"
_COMMANDS = {
    "ruff": "ruff check --no-fix --no-fix-only --no-cache --force-exclude --output-format=json",
    "eslint": "eslint --format=json",
    "biome": "biome lint --reporter=github --max-diagnostics=none --no-errors-on-unmatched",
    "shellcheck": "shellcheck --format=json1",
    "go-vet": "go vet",
}
_READERS = {
    "ruff": parsers.ruff,
    "eslint": parsers.eslint,
    "biome": parsers.biome,
    "shellcheck": parsers.shellcheck,
}
# Biome lints no standard input, and ShellCheck takes the dialect from a file's name.
_STDIN_FLAGS = {"ruff": ["--stdin-filename"], "eslint": ["--stdin", "--stdin-filename"]}
_OFFLINE = {"NO_COLOR": "1", "GOPROXY": "off", "GONOPROXY": "none", "RUSTUP_AUTO_INSTALL": "0"}
_SKIPPED_BY_GO = {"vendor", "testdata"}


class NotInstalledError(Exception):
    pass


class Run:
    """One linter on one file. All its calls share the time."""

    def __init__(self, choice: Choice, file: EditedFile, seconds: int) -> None:
        self._choice = choice
        self._file = file
        self._seconds = seconds
        self._end = time.monotonic() + seconds
        known = [] if choice.is_custom else _COMMANDS[choice.name].split()
        name, *self._arguments = known + choice.words
        program = find_program(name, file)
        if not program:
            raise NotInstalledError
        self._program = program
        with open(file.path, "rb") as opened:
            self.text = opened.read().decode(errors="replace")

    def now(self) -> Report:
        if self._is("go-vet"):
            return self._vet_on_disk()
        return self._on_file(self._file, self.text)

    def earlier(self, text: str) -> Report:
        if not text:
            return Report([], text)
        if self._is("go-vet"):
            return self._vet_with_overlay(text)
        if self._is(*_STDIN_FLAGS):
            return self._on_stdin(text)
        with private_copy(self._file, text) as copy:
            return self._on_file(copy, text)

    def _is(self, *names: str) -> bool:
        return self._choice.name in names and not self._choice.is_custom

    def _on_file(self, file: EditedFile, text: str) -> Report:
        """`file` is the real one, or a private copy."""
        folder = file.folders[self._file.folders.index(self._choice.folder)]
        if not self._choice.is_custom:
            done = self._call([*self._arguments, file.path], folder)
            return Report(_READERS[self._choice.name](done), text)
        arguments = [word.replace(_FILE, file.path) for word in self._arguments]
        stdin = Path(file.path).read_bytes() if arguments == self._arguments else b""
        done = self._call(arguments, folder, stdin)
        return Report(parsers.custom(done, file.root, file.name), text)

    def _on_stdin(self, text: str) -> Report:
        name = self._choice.name
        arguments = [*self._arguments, *_STDIN_FLAGS[name], self._file.path]
        done = self._call(arguments, self._choice.folder, text.encode(errors="replace"))
        return Report(_READERS[name](done), text)

    def _vet_on_disk(self) -> Report:
        if _SKIPPED_BY_GO.intersection(self._file.path_from(self._choice.folder).split("/")):
            return Report([], self.text)
        done = self._call([*self._arguments, "."], self._file.folders[0])
        return self._vetted(done, self._file.path, self.text)

    def _vet_with_overlay(self, text: str) -> Report:
        with tempfile.TemporaryDirectory() as temporary:
            # For a text that it has seen, Go repeats its output, with the path of that time.
            copy = _write(temporary, self._file.name, f"{text}\n// {temporary}\n")
            overlay = _write(temporary, "overlay", json.dumps({"Replace": {self._file.path: copy}}))
            done = self._call([*self._arguments, "-overlay", overlay, "."], self._file.folders[0])
        on_disk = self._vetted(done, self._file.path, self.text)
        if on_disk.findings:  # An older Go takes no notice of the overlay.
            return on_disk.on_lines_of(text)
        return self._vetted(done, copy, text)

    def _vetted(self, done: Finished, path: str, text: str) -> Report:
        findings = parsers.go_vet(done, self._file.folders[0], path)
        return Report(findings, text, is_partial=parsers.go_gave_up(done))

    def _call(self, arguments: list[str], folder: str, stdin: bytes = b"") -> Finished:
        seconds = self._end - time.monotonic()
        environment = {**os.environ, **_OFFLINE, "PWD": folder}
        try:
            done = run([self._program, *arguments], folder, seconds, stdin, environment)
        except OSError as error:
            raise CannotLintError(str(error)) from error
        if done.status is None:
            raise CannotLintError(f"It did not finish in {self._seconds} s (lint.timeout).")
        return done


def _write(folder: str, name: str, text: str) -> str:
    path = os.path.join(folder, name)
    with open(path, "wb") as file:
        file.write(text.encode(errors="replace"))
    return path
