"""Puts one checkout's index, refs, stashes and unfinished merge back."""

from __future__ import annotations

import os
import stat
import tempfile
from pathlib import Path

from ccsetup.engine.hooks.undo.look import look_at
from ccsetup.engine.hooks.undo.records import BRANCHES, STASH, Checkout
from ccsetup.engine.hooks.undo.repository import Clock, Git, as_input, staged_by_path
from ccsetup.engine.system import state

_LINK_MODE = "120000"
_TAGS_OF_FLAGS = {"--skip-worktree": "Ss", "--assume-unchanged": "hs"}
_UPDATE = ("update-ref", "--no-deref", "-m", "ccsetup undo")


def has_history(git: Git, commit: str) -> bool:
    """Whether the repository has this commit, with all its ancestors and their files."""
    return git.ask("rev-list", "--quiet", "--objects", commit, "--not", "--all", "--") is not None


class GitState:
    """Its attributes name what differs from the save, and is to be put back."""

    def __init__(self, saved: Checkout, clock: Clock) -> None:
        self._saved = saved
        self._clock = clock
        self.git = Git(saved.root, clock)
        self.now = look_at(saved.root, clock)
        self.is_in_place = self._is_in_place()
        self.staged: list[str] = []
        self.markers: list[str] = []
        self.refs: list[str] = []
        self.moves_head = self.has_stashes = False
        self.later_commits: list[str] = []  # Those that a moved ref would no longer hold.
        self.notes: list[str] = []  # What is left as it is, and why.

    def _is_in_place(self) -> bool:
        """Whether HEAD is where the command found it or left it. Only then is the index its own."""
        saved, now = self._saved, self.now
        if now.head == saved.head:
            return True
        left_at = saved.refs_after.get("HEAD", now.head_commit)
        return (
            saved.moves_head and saved.head_after in ("", now.head) and left_at == now.head_commit
        )

    @property
    def parts(self) -> list[str]:
        """Their names, for a person."""
        markers = sorted({name.partition("/")[0] for name in self.markers})
        return [*self.refs, *markers, *["HEAD"] * self.moves_head, *[STASH] * self.has_stashes]

    def compare(self, checked_out: set[str], is_unpacked: bool) -> None:
        """`checked_out` are the branches whose work trees are not being restored."""
        saved, now = self._saved, self.now
        refs = self.git.refs()
        differing = [name for name, commit in saved.refs.items() if refs.get(name, "") != commit]
        for name in sorted(differing):
            if name in checked_out:
                self._leave(name, "it is checked out")
            elif saved.refs[name] and is_unpacked and not has_history(self.git, saved.refs[name]):
                self._leave(name, "git no longer has its history")
            else:
                self.refs.append(name)
                self._note_later_commits(name, refs.get(name))
        self.has_stashes = self._wanted_stashes(is_unpacked) != self.git.stashes()
        has_head = not (is_unpacked and saved.head_commit) or has_history(
            self.git, saved.head_commit
        )
        if not (self.is_in_place and has_head):
            self.is_in_place = False
            branch = saved.head.removeprefix(BRANCHES)
            self.notes.append(
                f"Only your uncommitted files came back, since {branch} is not checked out."
            )
            return
        self.moves_head = saved.moves_head and now.head != saved.head
        self.markers = [
            name for name, text in saved.markers.items() if now.markers.get(name) != text
        ]
        index = staged_by_path(self.git.index_lines(), set(saved.staged), now.intents)
        self.staged = [path for path, lines in saved.staged.items() if index[path] != lines]

    def _leave(self, ref: str, reason: str) -> None:
        self.notes.append(f"{ref.removeprefix(BRANCHES)} was left as it is, because {reason}.")

    def _note_later_commits(self, name: str, tip: str | None) -> None:
        known = filter(None, [self._saved.refs[name], self._saved.refs_after.get(name)])
        if tip and name.startswith(BRANCHES):
            flags = ("--ignore-missing", "--no-show-signature", "--format=%h %s")
            listed = self.git.run("log", *flags, tip, "--not", *known, "--").splitlines()
            self.later_commits += [f"{name.removeprefix(BRANCHES)}: {line}" for line in listed]

    def _wanted_stashes(self, is_unpacked: bool = True) -> list[list[str]]:
        """Those made since stay on top, and those dropped since stay dropped."""
        saved = self._saved
        present = self.git.stashes()
        if not saved.touched_stashes:
            return present
        known = {*saved.touched_stashes, *(commit for commit, _ in saved.stashes)}
        kept = {commit for commit, _ in present}
        kept.update(
            each for each in saved.touched_stashes if not is_unpacked or has_history(self.git, each)
        )
        newer = [each for each in present if each[0] not in known]
        return newer + [each for each in saved.stashes if each[0] in kept]

    def apply(self) -> None:
        if self.staged:
            self._put_index()
        self._put_markers()
        self._put_refs()
        if self.has_stashes:
            self._put_stashes()

    def _put_index(self) -> None:
        no_object = "0" * len(self.git.run("hash-object", "--stdin", stdin=b""))
        lines = [f"0 {no_object} 0\t{path}" for path in self.staged]
        wanted = [(path, *line) for path in self.staged for line in self._saved.staged[path]]
        intents = {path: mode for path, mode, _, _, _, is_intent in wanted if is_intent}
        for path, mode, blob, stage, _, _ in wanted:
            lines += [] if path in intents else [f"{mode} {blob} {stage}\t{path}"]
        self.git.run("update-index", "-z", "--index-info", stdin=as_input(lines, "\0"))
        if intents:
            self._put_intents(intents)
        # Without its flag, a file outside a sparse checkout would count as deleted.
        for flag, tags in _TAGS_OF_FLAGS.items():
            if paths := [path for path, _, _, _, tag, _ in wanted if tag in tags]:
                self.git.run("update-index", flag, "-z", "--stdin", stdin=as_input(paths, "\0"))
        self.git.run("update-index", "-q", "--unmerged", "--refresh", stdin=b"")

    def _put_intents(self, modes: dict[str, str]) -> None:
        """Git marks only files that it can see, and these may be absent. So it gets stand-ins."""
        with tempfile.TemporaryDirectory() as scratch:
            for path, mode in modes.items():
                stand_in = Path(scratch, path)
                stand_in.parent.mkdir(parents=True, exist_ok=True)
                if mode == _LINK_MODE:
                    stand_in.symlink_to("nothing")
                else:
                    stand_in.touch(stat.S_IMODE(int(mode, 8)))
            env = {"GIT_DIR": self.now.git_folder, "GIT_WORK_TREE": scratch}
            flags = ("--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul")
            git = Git(scratch, self._clock, env)
            git.run("--literal-pathspecs", "add", *flags, stdin=as_input(modes, "\0"))

    def _put_markers(self) -> None:
        for name in self.markers:
            path = Path(self.now.git_folder, name)
            text = self._saved.markers[name]
            if text is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                state.write(str(path), os.fsencode(text))
                continue
            path.unlink()
            if "/" in name and not any(path.parent.iterdir()):
                path.parent.rmdir()

    def _put_refs(self) -> None:
        """With `stdin`, git finishes even if this process is killed."""
        saved, git = self._saved, self.git
        keys = {key for key, _ in git.branch_settings()}
        for key, value in saved.settings:
            if key not in keys and BRANCHES + key.partition(".")[2].rpartition(".")[0] in self.refs:
                git.run("config", "--local", "--add", key, value, stdin=b"")
        if self.moves_head:
            command = ("symbolic-ref", *_UPDATE[2:]) if saved.head.startswith("refs/") else _UPDATE
            git.run(*command, "HEAD", saved.head, stdin=b"")
        for name in sorted(self.refs, key=lambda name: bool(saved.refs[name])):
            words = [name, saved.refs[name]] if saved.refs[name] else ["-d", name]
            git.run(*_UPDATE, *words, stdin=b"")

    def _put_stashes(self) -> None:
        """The list can only grow at its top. The old entries go last, so that none is ever lost."""
        wanted = self._wanted_stashes()
        present = self.git.stashes()
        total = len(wanted)
        while wanted and present and wanted[-1] == present[-1]:
            del wanted[-1], present[-1]
        for commit, message in reversed(wanted):
            self.git.run("update-ref", "--create-reflog", "-m", message, STASH, commit, stdin=b"")
        for _ in range(len(self.git.stashes()) - total):
            self.git.run("stash", "drop", "--quiet", f"stash@{{{len(wanted)}}}", stdin=b"")
