"""Recognises work that reached a remote under other commit ids, by a squash or rebase merge."""

from __future__ import annotations

import os

from ccsetup.engine.system import git

_MOST_PATCHES = 1000
_MOST_SQUASH_ENDS = 20  # How many of the latest commits are tried as the end of a squashed branch.
_DEFAULT_BRANCHES = ("refs/remotes/*/HEAD", "refs/remotes/*/main", "refs/remotes/*/master")
# With no lines of context, a patch keeps its id when the lines around it have changed.
_PATCH = ("diff-tree", "-p", "-U0", "--full-index")


def without_merged(folder: str, commits: list[str], branch: str) -> list[str]:
    """`commits` are those of HEAD that no remote is known to have, latest first."""
    if not commits:
        return []
    # A merge comes after the work. An older commit with the same patch is what was copied here.
    began = git.lines(folder, "rev-list", "--timestamp", "--max-count=1", commits[-1])
    since = f"--max-age={began[0].split()[0] if began else 0}"
    other_branches = ("--exclude=*/HEAD", f"--exclude=*/{branch}", "--remotes")
    limits = (since, f"--max-count={_MOST_PATCHES}")
    arrivals = git.lines(folder, "rev-list", *limits, *other_branches)
    if not arrivals:
        return commits
    patches = set(_patch_ids(folder, arrivals).values())
    commits = _after_squashes(folder, commits, patches)
    own_patches = _patch_ids(folder, commits[:_MOST_PATCHES])
    return [commit for commit in commits if own_patches.get(commit) not in patches]


def _patch_ids(folder: str, commits: list[str]) -> dict[str, str]:
    """By commit. An empty commit and a merge have none. "A B" takes B for the parent of A."""
    listing = "".join(f"{commit}\n" for commit in commits).encode()
    patches = git.ask(folder, *_PATCH, "--stdin", stdin=listing) or ""
    lines = git.lines(folder, "patch-id", "--stable", stdin=os.fsencode(f"{patches}\n"))
    return {commit: patch for patch, commit in map(str.split, lines)}


def _after_squashes(folder: str, commits: list[str], patches: set[str]) -> list[str]:
    """Oldest first, since a branch that goes on after one squash may be squashed again."""
    tips = git.lines(folder, "for-each-ref", "--format=%(objectname)", *_DEFAULT_BRANCHES)
    left = set(commits)
    for end in reversed(commits[:_MOST_SQUASH_ENDS]):
        start = _start_of(folder, end, left)
        if start and _has_arrived(folder, start, end, patches, set(tips)):
            left -= set(git.lines(folder, "rev-list", f"{start}..{end}"))
    return [commit for commit in commits if commit in left]


def _start_of(folder: str, end: str, local: set[str]) -> str | None:
    """The latest commit below `end` that is not one of `local`."""
    history = git.lines(folder, "rev-list", "--date-order", f"--max-count={len(local) + 1}", end)
    return next((commit for commit in history if commit not in local), None)


def _has_arrived(folder: str, start: str, end: str, patches: set[str], tips: set[str]) -> bool:
    if patches.intersection(_patch_ids(folder, [f"{end} {start}"]).values()):
        return True
    # A shallow fetch brings a squash without its parent, so only the files can be compared.
    changed = _changed_files(folder, start, end)
    return bool(changed) and any(changed <= _changed_files(folder, start, tip) for tip in tips)


def _changed_files(folder: str, start: str, end: str) -> set[str]:
    """Each one's path, with its ids before and after."""
    return set(git.lines(folder, "diff-tree", "-r", start, end))
