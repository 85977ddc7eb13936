"""Works out what each discarding form of git would lose."""

from __future__ import annotations

import os

from ccsetup.engine.losses.checkout import NOT_SPELLED_OUT, Checkout
from ccsetup.engine.losses.forecast import Forecast
from ccsetup.engine.losses.generated_files import Work
from ccsetup.engine.losses.loss import CannotTell, Stash
from ccsetup.engine.shell.expansion import UNKNOWN
from ccsetup.engine.system.fast import Regex
from ccsetup.engine.system.repository import is_linked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ccsetup.engine.losses.git_command import GitCommand

_STASH_POSITION = Regex(r"(?:(?:refs/)?stash@\{)?(\d{1,9})\}?")
_WHOLE_TREE = [":/"]
_IGNORE_FILES = ":(top,glob)**/.gitignore"


def foresee(git: GitCommand, forecast: Forecast) -> None:
    if git.has("--pathspec-from-file", "--stdin"):
        raise CannotTell("its paths are not on the command line")
    forecast.enters_submodules = _enters_submodules(git, forecast.checkout)
    _FORMS[git.name](git, forecast)


def _enters_submodules(git: GitCommand, checkout: Checkout) -> bool:
    if git.name == "rm" or git.has("--no-recurse-submodules") or not checkout.has_submodules:
        return False
    setting = checkout.attempt("config", "--bool", "submodule.recurse")
    return setting == "true" or git.has("--recurse-submodules")


def _reset(git: GitCommand, forecast: Forecast) -> None:
    target = forecast.commit(git.action or "HEAD")
    if git.has("--hard"):
        forecast.overwrite(_WHOLE_TREE, target or forecast.tree("HEAD"))
    elif target:
        forecast.reset_gently(target, drops_staged=git.has("--merge"))
    if target:
        forecast.move({forecast.current_ref(): target})
    if forecast.before.ref:  # The files go back to those of the branch that an earlier step left.
        forecast.loss.refs["HEAD"] = forecast.checkout.resolve("HEAD") or ""


def _read_tree(git: GitCommand, forecast: Forecast) -> None:
    forecast.overwrite(_WHOLE_TREE, forecast.tree(git.action or "HEAD"))


def _checkout(git: GitCommand, forecast: Forecast) -> None:
    paths = git.arguments.after_dashes
    before = git.operands[: len(git.operands) - len(paths)]
    if before and not paths and not _names_a_commit(before[0], forecast):
        before, paths = [], before
    paths = [*before[1:], *paths]
    if not paths:
        _switch(git, forecast)
    elif before:
        forecast.overwrite(paths, forecast.tree(before[0]), overlay=not git.has("--no-overlay"))
    else:
        forecast.overwrite_from_index(paths)


def _names_a_commit(name: str, forecast: Forecast) -> bool:
    if forecast.commit(name):
        return True
    is_path = name.startswith(":") or os.path.lexists(os.path.join(forecast.checkout.folder, name))
    return not is_path and not forecast.checkout.files("--", name)


def _switch(git: GitCommand, forecast: Forecast) -> None:
    target = forecast.commit(git.action or "HEAD") or forecast.remote_branch(git.action)
    if git.is_forced or git.has("--discard-changes"):
        forecast.overwrite(_WHOLE_TREE, target or forecast.tree("HEAD"))
    if target:
        _move_head(git, forecast, target)


def _move_head(git: GitCommand, forecast: Forecast, target: str) -> None:
    # --force is short for --force-create as `Arguments` reads it, and has no value.
    remade = git.arguments.value("-B", "-C") or git.arguments.flags.get("--force-create")
    if remade:
        forecast.move({f"refs/heads/{remade}": target})
    if forecast.current_ref() == "HEAD":
        forecast.move({"HEAD": target})
    forecast.switch_to(remade or git.arguments.value("-b", "-c") or git.action)


def _restore(git: GitCommand, forecast: Forecast) -> None:
    source = git.arguments.value("-s", "--source")
    staged_too = git.has("-S", "--staged")
    if source or staged_too:
        tree = forecast.tree(source or "HEAD")
        forecast.overwrite(git.operands, tree, overlay=git.has("--overlay"), index=staged_too)
    else:
        forecast.overwrite_from_index(git.operands)


def _checkout_index(git: GitCommand, forecast: Forecast) -> None:
    forecast.overwrite_from_index(git.operands or ["."])


def _remove(git: GitCommand, forecast: Forecast) -> None:
    if git.operands:
        forecast.remove_tracked(git.operands)


def _submodule(git: GitCommand, forecast: Forecast) -> None:
    forecast.depends_on_files()
    forecast.check_submodules([])


def _clean(git: GitCommand, forecast: Forecast) -> None:
    forecast.depends_on_files()
    if not git.has("-x"):
        _depend_on_ignore_rules(forecast)
    checkout = forecast.checkout
    paths = _cleaned(git, forecast)
    if not git.has("-d") and not git.operands:
        whole = tuple(_folders(checkout.files("--others", "--directory")))
        if git.has("-X"):  # It does look into a folder that is only partly ignored.
            whole = tuple(_folders(paths))
        paths = [path for path in paths if not path.startswith(whole)]
    if len(git.arguments.values("-f", "--force")) < 2:
        paths = [path for path in paths if not os.path.exists(checkout.path(f"{path}/.git"))]
    forecast.loss.lost_files = Work(checkout).under(paths)


def _depend_on_ignore_rules(forecast: Forecast) -> None:
    """Once an edit to a .gitignore is taken back, what it hid is cleaned too."""
    forecast.depends_on(forecast.earlier.changes_ignore_rules)
    before, checkout = forecast.before, forecast.checkout
    if before.stashed_changes and checkout.changes([_IGNORE_FILES]):
        forecast.depends_on("git stash")
    if before.stashed_untracked and checkout.files("-o", "--exclude-standard", _IGNORE_FILES):
        forecast.depends_on("git stash")


def _cleaned(git: GitCommand, forecast: Forecast) -> list[str]:
    """The files that it matches. An ignored folder or a nested repository is one entry."""
    patterns = [f"--exclude={pattern}" for pattern in git.arguments.values("-e", "--exclude")]

    def others(*options: str) -> list[str]:
        return forecast.checkout.files("--others", *options, "--", *git.operands)

    if git.has("-X"):
        return others("--ignored", "--directory", "--exclude-standard", *patterns)
    paths = []
    if not forecast.before.stashed_untracked:
        paths = others("--exclude-standard", *patterns)
    if git.has("-x"):
        ignored = others("--ignored", "--directory", "--exclude-standard")
        kept = others("--ignored", "--directory", *patterns) if patterns else []
        paths += [path for path in ignored if path not in kept]
    return paths


def _folders(paths: list[str]) -> list[str]:
    return [path for path in paths if path.endswith("/")]


def _drop_stash(git: GitCommand, forecast: Forecast) -> None:
    forecast.depends_on(forecast.earlier.changes_stashes)
    lines = forecast.checkout.ask("stash", "list", "-z", "--format=%H %gs").split("\0")[:-1]
    stashes = []
    for position, line in enumerate(lines):
        commit, _, message = line.partition(" ")
        if position not in forecast.before.dropped_stashes:
            stashes.append(Stash(commit, message, position))
    if git.action == "drop":
        named = _STASH_POSITION.fullmatch([*git.operands, "0"][1])
        if not named:
            raise CannotTell("the stash is not named by its number")
        stashes = stashes[int(named[1]) :][:1]
    forecast.loss.lost_stashes = stashes
    if forecast.earlier.all_run:
        forecast.before.dropped_stashes += [stash.position for stash in stashes]
    else:
        forecast.earlier.changes_stashes = f"git stash {git.action}"


def _branch(git: GitCommand, forecast: Forecast) -> None:
    if git.has("-D", "-d", "--delete"):
        forecast.move({_branch_ref(name, forecast): None for name in git.operands})
    elif target := forecast.commit([*git.operands, "HEAD", "HEAD"][1]):
        forecast.move({f"refs/heads/{git.action}": target})


def _branch_ref(name: str, forecast: Forecast) -> str:
    if name == "-" or name.startswith("@{"):
        earlier = "@{-1}" if name == "-" else name
        return forecast.checkout.ask("rev-parse", "--symbolic-full-name", earlier)
    return f"refs/heads/{name}"


def _update_ref(git: GitCommand, forecast: Forecast) -> None:
    forecast.move({forecast.current_ref() if git.action == "HEAD" else git.action: None})


def _remove_worktree(git: GitCommand, forecast: Forecast) -> None:
    name = git.operands[-1]
    if UNKNOWN in name:
        raise CannotTell(NOT_SPELLED_OUT)
    checkout = forecast.checkout
    lines = checkout.ask("worktree", "list", "--porcelain").splitlines()
    roots = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
    path = os.path.realpath(os.path.join(checkout.folder, name))
    # Git takes the last parts of a worktree's path for its name.
    named = [root for root in roots if root.endswith(f"/{name}")]
    root = os.path.realpath(named[0]) if len(named) == 1 else path
    if is_linked(root):
        forecast.loss.root = root
        worktree = Checkout(root, root, checkout.clock)
        Forecast(forecast.loss, worktree, forecast.earlier).remove_worktree(with_branch=False)


_FORMS: dict[str, Callable[[GitCommand, Forecast], None]] = {
    "reset": _reset,
    "read-tree": _read_tree,
    "checkout": _checkout,
    "switch": _switch,
    "restore": _restore,
    "checkout-index": _checkout_index,
    "rm": _remove,
    "submodule": _submodule,
    "clean": _clean,
    "stash": _drop_stash,
    "branch": _branch,
    "update-ref": _update_ref,
    "worktree": _remove_worktree,
}
