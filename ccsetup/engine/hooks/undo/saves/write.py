"""Writes a save."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
import time
import zipfile
from collections.abc import Iterable
from typing import IO

from ccsetup.engine.hooks.undo.saves.disk import survey
from ccsetup.engine.hooks.undo.saves.git import Git, as_input
from ccsetup.engine.hooks.undo.saves.records import (
    FILE,
    Budget,
    Checkout,
    Entry,
    Save,
    Scope,
    Staged,
    UndoError,
)
from ccsetup.engine.hooks.undo.saves.storage import DRAFT, RECORD, SIGNATURE, SUFFIX

# Files that git can give back are copied too while that is cheap, since a checkout can change
# their line ends.
_MOST_SPARE_COPIES = 500
_LARGEST_SPARE_COPY = 100_000

_SUBMODULE_MODE = "160000"


class _Writer:
    def __init__(self, archive: zipfile.ZipFile, budget: Budget) -> None:
        self._archive = archive
        self._budget = budget
        self._members = 0
        self._spare_copies = 0

    def checkout(self, scope: Scope) -> Checkout:
        git = Git(scope.root, self._budget)
        repository = git.repository()
        if not repository:
            return self._plain_folder(scope)
        staged = scope.staged | scope.spare_staged
        index = git.index(staged | scope.spare_files)
        stashes = git.stashes() if scope.stashes else []
        tips = scope.commits | scope.stashes.intersection(each.commit for each in stashes)
        return Checkout(
            root=scope.root,
            entries=self._entries(scope, index),
            repository=repository,
            head=git.head(),
            head_commit=git.resolve("HEAD"),
            moves_head=scope.moves_head,
            staged={path: index[path] for path in staged},
            refs=git.refs(scope.refs),
            settings=git.settings(scope.refs),
            markers=git.markers(scope.markers),
            stashes=stashes,
            touched_stashes=sorted(scope.stashes),
            packs=[*self._pack_commits(git, tips), *self._pack_blobs(git, index)],
        )

    def _plain_folder(self, scope: Scope) -> Checkout:
        if scope.staged or scope.commits or scope.stashes:
            raise UndoError(f"the repository of {scope.root} is kept elsewhere")
        entries = self._entries(scope, {})
        return Checkout(scope.root, entries, "", "", "", False, {}, {}, [], {}, [], [], [])

    def _entries(self, scope: Scope, index: dict[str, list[Staged]]) -> dict[str, Entry]:
        entries = survey(scope.root, scope.files | scope.spare_files | scope.exposed_files)
        for path, entry in entries.items():
            if entry.kind != FILE:
                continue
            is_spare = path not in scope.files and len(index.get(path, [])) == 1
            if is_spare and not self._has_room_for_spare(entry):
                entries[path] = entry._replace(blob=index[path][0].blob)
                continue
            with open(os.path.join(scope.root, path), "rb") as file:
                entries[path] = entry._replace(copy=self._add(file))
        for path in scope.exposed_files - scope.files - scope.spare_files:
            entries[path] = entries[path]._replace(only_if_gone=True)
        return entries

    def _has_room_for_spare(self, entry: Entry) -> bool:
        self._spare_copies += 1
        return self._spare_copies <= _MOST_SPARE_COPIES and entry.size <= _LARGEST_SPARE_COPY

    def _add(self, file: IO[bytes]) -> str:
        self._budget.spend(os.fstat(file.fileno()).st_size)
        self._members += 1
        name = str(self._members)
        with self._archive.open(name, "w", force_zip64=True) as member:
            shutil.copyfileobj(file, member)
        return name

    def _pack_commits(self, git: Git, tips: set[str]) -> list[str]:
        """Down to the commits that a branch or tag goes on holding."""
        if not tips:
            return []
        parents = git.parents(tips, "--no-walk")
        parents.update(git.parents(tips, "--not", "--branches", "--tags", "--remotes"))
        held = {parent for each in parents.values() for parent in each} - parents.keys()
        return [self._pack(git, [*tips, *(f"^{commit}" for commit in held)])]

    def _pack_blobs(self, git: Git, index: dict[str, list[Staged]]) -> list[str]:
        """Those that HEAD lacks."""
        lines = [line for each in index.values() for line in each if not line.is_intent]
        blobs = {line.blob for line in lines if line.mode != _SUBMODULE_MODE}
        if not blobs:
            return []
        tree = git.resolve("HEAD^{tree}")
        if tree:
            blobs.add(f"^{tree}")
        return [self._pack(git, blobs)]

    def _pack(self, git: Git, revisions: Iterable[str]) -> str:
        flags = ("--revs", "--stdout", "--quiet", "--window=0", "--compression=1")
        with tempfile.TemporaryFile() as pack:
            git.run("pack-objects", *flags, given=as_input(revisions), output=pack)
            pack.seek(0)
            return self._add(pack)


def write_save(
    folder: str, project: str, command: str, scopes: list[Scope], budget: Budget
) -> Save:
    """The save appears whole, or not at all."""
    name = os.path.join(folder, os.urandom(4).hex())
    held = [scope.files | scope.staged | scope.exposed_files for scope in scopes]
    files = sorted({path for paths in held for path in paths})
    descriptor, draft = tempfile.mkstemp(DRAFT, dir=folder)
    try:
        with open(descriptor, "wb") as file:
            file.write(SIGNATURE)
            with zipfile.ZipFile(file, "w") as archive:
                writer = _Writer(archive, budget)
                checkouts = [writer.checkout(scope) for scope in scopes]
                save = Save(name + SUFFIX, time.time(), project, command, files, checkouts)
                archive.writestr(RECORD, json.dumps(save._asdict()))
        os.replace(draft, save.path)
    except BaseException:
        os.remove(draft)
        raise
    return save
