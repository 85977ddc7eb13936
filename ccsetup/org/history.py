"""Commits and tags in an organisation's template, all or nothing."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ccsetup.base import git
from ccsetup.changes.plan import Plan
from ccsetup.engine.system.errors import UserError


@contextmanager
def all_or_nothing(plan: Plan) -> Iterator["History"]:
    """If the block fails or is interrupted, files, index, HEAD and tags are as they were."""
    with ExitStack() as undo:
        undo.callback(plan.undo)
        yield History(plan.root, undo)
        undo.pop_all()


def check_repository(root: Path) -> None:
    """Git passes over a damaged `.git`, and would act on a repository further up."""
    if git.ask(root, "rev-parse", "--show-prefix") != "":
        raise UserError(f"Git cannot use {root / '.git'}. Run `git status` there to see why.")


def has_changes(root: Path, paths: Iterable[str]) -> bool:
    leave_index = {"GIT_OPTIONAL_LOCKS": "0"}
    return bool(git.run(root, "status", "--porcelain", "--", *paths, env=leave_index))


class History:
    """Each step notes how to undo it before it starts, since it can be cut off at any point."""

    def __init__(self, root: Path, undo: ExitStack) -> None:
        self._root = root
        self._undo = undo

    def start(self) -> None:
        """Make the repository, if there is none."""
        if not (self._root / ".git").exists():
            self._undo.callback(shutil.rmtree, self._root / ".git", ignore_errors=True)
            git.run(self._root, "init", "--quiet", "--initial-branch=main")

    def commit(self, message: str, paths: Iterable[str]) -> None:
        """These paths and no others, whatever a global ignore file says of `.claude`."""
        root = self._root
        named = [path for path in paths if (root / path).exists()]
        add = ("add", "--all", "--force", "--", *named, ":!*.pyc")
        commit = ("commit", "--quiet", "--allow-empty", "-m", message, "--", *named, ":!*.pyc")
        index = root / git.run(root, "rev-parse", "--git-path", "index")
        self._keep_ref("HEAD")
        # In a copy of the index: git holds its lock while it signs, and leaves it if killed.
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "index")
            if index.exists():
                shutil.copy2(index, copy)
            variables = {"GIT_INDEX_FILE": str(copy), **git.authorship(root)}
            git.run(root, *add, env=variables)
            git.run(root, *commit, env=variables)
        self._keep_file(index)
        git.run(root, *add)

    def tag(self, name: str, message: str) -> None:
        self._keep_ref(f"refs/tags/{name}")
        author = git.authorship(self._root)
        git.run(self._root, "tag", "--annotate", "--message", message, name, env=author)

    def _keep_ref(self, ref: str) -> None:
        self._undo.callback(self._move_ref, ref, self._value_of(ref))

    def _value_of(self, ref: str) -> str | None:
        return git.ask(self._root, "rev-parse", "--verify", "--quiet", ref)

    def _move_ref(self, ref: str, value: str | None) -> None:
        if self._value_of(ref) == value:
            return
        if value:
            git.run(self._root, "update-ref", ref, value)
        else:
            git.run(self._root, "update-ref", "-d", ref)

    def _keep_file(self, path: Path) -> None:
        if path.exists():
            self._undo.callback(path.write_bytes, path.read_bytes())
        else:
            self._undo.callback(path.unlink, missing_ok=True)
