"""Reads the index, refs and stashes of a checkout."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from ccsetup.engine.hooks.undo.saves.records import BRANCHES, Budget, Staged, Stash, UndoError
from ccsetup.engine.system import git


class Git:
    def __init__(self, root: str, budget: Budget | None = None) -> None:
        self.root = root
        self._budget = budget or Budget()

    def run(
        self,
        *words: str,
        given: bytes = b"",
        check: bool = True,
        env: dict[str, str] | None = None,
        output: IO[bytes] | None = None,
    ) -> str:
        try:
            return git.run(
                self.root,
                "--literal-pathspecs",
                *words,
                stdin=given,
                seconds=self._budget.seconds_left(),
                env=env,
                output=output,
            )
        except git.GitError as error:
            if check or isinstance(error, git.GitTimeout):
                raise UndoError(f"{words[0]}: {error}") from None
            return ""

    def repository(self) -> str:
        if not os.path.lexists(os.path.join(self.root, ".git")):
            return ""
        return os.path.realpath(os.path.join(self.root, self.run("rev-parse", "--git-common-dir")))

    def resolve(self, name: str) -> str:
        return self.run("rev-parse", "--quiet", "--verify", name, check=False)

    def head(self) -> str:
        return self.run("symbolic-ref", "--quiet", "HEAD", check=False) or self.resolve("HEAD")

    def refs(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self.resolve(name) for name in names}

    def stashes(self) -> list[Stash]:
        lines = self.run("stash", "list", "-z", "--format=%H %gs").split("\0")
        return [Stash(*line.split(" ", 1)) for line in lines if line]

    def settings(self, refs: Iterable[str]) -> list[list[str]]:
        sections = {f"branch.{ref.removeprefix(BRANCHES)}" for ref in refs}
        if not sections:
            return []
        pairs = [each.split("\n", 1) for each in self.run("config", "--local", "-lz").split("\0")]
        return [pair for pair in pairs if pair[0].rpartition(".")[0] in sections]

    def own_folder(self) -> Path:
        return Path(self.run("rev-parse", "--absolute-git-dir"))

    def markers(self, names: Iterable[str]) -> dict[str, str | None]:
        found: dict[str, str | None] = dict.fromkeys(names)
        if found:
            for path in self.own_folder().iterdir():
                if path.name in found:
                    found[path.name] = os.fsdecode(path.read_bytes())
        return found

    def index(self, paths: Iterable[str]) -> dict[str, list[Staged]]:
        found: dict[str, list[Staged]] = {path: [] for path in paths}
        if not found:
            return found
        for line in self.run("ls-files", "--stage", "-v", "-z").split("\0"):
            fields, _, path = line.partition("\t")
            if path in found:
                tag, mode, blob, stage = fields.split()
                found[path].append(Staged(mode, blob, stage, tag))
        for path in self._intents(found):
            found[path] = [found[path][0]._replace(is_intent=True)]
        return found

    def _intents(self, index: dict[str, list[Staged]]) -> set[str]:
        """The index lists them as empty files, and only a diff tells the two apart."""
        empty_trees = {
            digest(b"blob 0\0").hexdigest(): digest(b"tree 0\0").hexdigest()
            for digest in (hashlib.sha1, hashlib.sha256)
        }
        empty = {
            path: empty_trees[lines[0].blob]
            for path, lines in index.items()
            if len(lines) == 1 and lines[0].blob in empty_trees
        }
        if not empty:
            return set()
        tree = next(iter(empty.values()))
        flags = ("--cached", "--ita-invisible-in-index", "--name-only", "-z")
        return empty.keys() - self.run("diff-index", *flags, tree).split("\0")

    def parents(self, revisions: Iterable[str], *flags: str) -> dict[str, list[str]]:
        listed = self.run("rev-list", "--parents", "--stdin", *flags, given=as_input(revisions))
        return {line.split()[0]: line.split()[1:] for line in listed.splitlines()}


def as_input(texts: Iterable[str], end: str = "\n") -> bytes:
    return os.fsencode("".join(text + end for text in texts))
