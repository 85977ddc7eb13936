"""Hook, then command, then undo gives the state from before."""

import os
import random
import shutil
import sys
from pathlib import Path

import pytest

from support import Folder
from support.undo import (
    SUBMODULE,
    discard,
    forget,
    hook,
    run,
    saves,
    state,
)

NAMES = ["a.txt", "b c.txt", "src/d.py", "src/deep/e.py", "-f", "é*", "g\nh", "i'\"j", "lib/k"]


GIT_MODES = (0o644, 0o755)
COMMANDS = [
    "git reset --hard",
    "git reset --hard HEAD~1",
    "git reset --hard side",
    "git checkout -b new && git reset --hard HEAD~1",
    "git checkout -- .",
    "git checkout side -- .",
    "git checkout -f side",
    "git switch --discard-changes side",
    "git restore --staged --worktree .",
    "git clean -fd",
    "git clean -fdx",
    "git reset --hard && git clean -fdx",
    "git stash drop",
    "git stash drop 'stash@{1}'",
    "git stash clear",
    "git branch -D side",
    "git rm -rf src",
    "rm -rf src lib",
    "find src -type f -delete",
]


def scribble(repo, chance, changes, modes=(0o644, 0o755, 0o600)):
    for name in chance.sample(NAMES, changes):
        path = repo / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        kind = chance.choice(["file", "file", "file", "link", "gone"])
        if kind == "link":
            path.symlink_to(f"nowhere-{chance.random()}")
        elif kind == "file":
            path.write_bytes(
                chance.randbytes(chance.choice([0 if modes is GIT_MODES else 3, 9, 500]))
            )
            path.chmod(chance.choice(modes))


def make_random_history(repo, chance):
    repo.write(".gitignore", ".env\n")
    repo.write("src/kept.py", "kept\n")
    for step in ("first", "second"):
        scribble(repo, chance, 6, GIT_MODES)
        repo.commit(step)
    repo.git("switch", "--quiet", "--create", "side", "HEAD~1")
    scribble(repo, chance, 4, GIT_MODES)
    repo.commit("side").git("switch", "--quiet", "main")
    for number in range(3):
        repo.write("src/kept.py", f"stash {number}\n")
        repo.git("stash", "push", "--message", f"number {number}")
    scribble(repo, chance, 4)
    repo.git("add", "--all")
    repo.write("src/intended.py", "soon\n")
    repo.git("add", "--intent-to-add", "src/intended.py")
    scribble(repo, chance, 4)
    repo.write("src/kept.py", "changed\r\n")
    repo.write("lib/new/untracked", "new\n")
    repo.write(".env", "KEY=1\n").chmod(0o600)
    (repo / "lib/empty").mkdir(0o750)


def without_empty_folders(repo):
    """Git does not list them, so a snapshot knows only of those that a command names."""
    said, found = state(repo)
    above = {
        folder for path, what in found.items() if what[1] is not False for folder in path.parents
    }
    return said, {
        path: what for path, what in found.items() if what[1] is not False or path in above
    }


def check_both_ways(repo, before, state):
    forget(repo)
    after = state(repo)
    repo.run("undo")
    assert state(repo) == before
    forget(repo)
    repo.run("undo")
    assert state(repo) == after


@pytest.mark.parametrize("seed", range(int(os.environ.get("UNDO_SEEDS", len(COMMANDS)))))
def test_a_command_that_discards(repo, seed):
    make_random_history(repo, random.Random(seed))
    before = state(repo)
    assert "work_saved" in run(repo, COMMANDS[seed % len(COMMANDS)], status=None)
    if state(repo) != before:  # Git refuses some in some states.
        check_both_ways(repo, before, state)


def random_program(chance):
    """It writes, moves and deletes, only below its working directory."""
    paths = [*NAMES, ".env", "src/kept.py", "lib/new/untracked", "src", "src/deep", "new/made"]
    steps = [
        "import os, shutil",
        "def clear(path):",
        "    if os.path.islink(path): os.remove(path)",
    ]
    steps += ["    elif os.path.isdir(path): shutil.rmtree(path)"]
    steps += ["    elif os.path.lexists(path): os.remove(path)", "clear('src/kept.py')"]
    for _ in range(chance.randint(1, 6)):
        one, other = chance.sample(paths, 2)
        step = chance.choice(
            [
                f"clear({one!r})",
                f"os.renames({one!r}, {other!r})",
                f"clear({one!r}); os.makedirs({one!r} + '/inside')",
                f"clear({one!r}); os.symlink('nowhere', {one!r})",
                f"clear({one!r}); open({one!r}, 'w').write('{chance.random()}')",
                f"os.path.islink({one!r}) or open({one!r}, 'r+b').write(b'over')",
            ]
        )
        steps += [f"try: {step}", "except OSError: pass"]
    return "\n".join(steps)


@pytest.mark.parametrize("seed", range(int(os.environ.get("UNDO_SEEDS", 12))))
def test_a_random_program(repo, tmp_path, seed):
    chance = random.Random(seed)
    make_random_history(repo, chance)
    (tmp_path / "program.py").write_text(random_program(chance))
    before = without_empty_folders(repo)
    assert run(repo, f"{sys.executable} -IS ../program.py") == {}
    check_both_ways(repo, before, without_empty_folders)


FILTERED = (
    "git config filter.f.clean 'tr a b' && git config filter.f.smudge 'tr b a'"
    " && echo '*.bin filter=f' >src/.gitattributes && yes a | head -c 200000 >src/large.bin"
    " && git add src && git commit -qm large"
)


ODD_STATES = [
    (SUBMODULE, "rm -rf src/lib"),
    (SUBMODULE, "git rm -rfq src"),
    (SUBMODULE, "git reset --hard HEAD~1"),
    ("git update-index --assume-unchanged a.txt", "git reset --hard"),
    ("git clone -q . nested", "rm -rf nested/.git nested/src"),
    ("git stash -q -- src && git stash -qm 'two\u2028lines'", "git stash drop 1"),
    (
        "echo .env >.git/info/exclude && git worktree add -q tree && echo A=1 >tree/.env",
        "git worktree remove tree",
    ),
    (FILTERED, "git reset --hard HEAD~1"),
    ("git commit -qm more src && git sparse-checkout set docs", "git reset --hard HEAD~1"),
    (
        "git checkout -q src && git worktree add -q src/tree && echo work >src/tree/new",
        "rm -rf src",
    ),
    ("git worktree add -q ../tree && echo work >../tree/a.txt", "git -C ../tree restore ."),
    (SUBMODULE + " && git config submodule.recurse true", "git reset --hard"),
    (SUBMODULE, "rm -rf .git/modules/src"),
    ("mkdir build && echo work >build/deploy.sh", "git clean -fd"),
    (
        "echo data >.git/info/exclude && mkdir data && seq 300 | (cd data; xargs touch)",
        "rm -r data",
    ),
    ("git stash -q", "git stash clear && git gc -q --prune=now"),
    ("true", "touch made && git checkout -- ."),
    ("chmod a-w src", "chmod u+w src; rm src/b.txt; chmod u-w src"),
]


@pytest.mark.parametrize(("preparation", "command"), ODD_STATES)
def test_an_odd_state_comes_back(dirty, preparation, command):
    dirty.write("src/b.txt", "work\n")
    dirty.spawn("sh", "-c", preparation)
    before = state(dirty)
    discard(dirty, command)
    dirty.run("undo")
    assert state(dirty) == before


CONFLICT = (
    "git commit -qam work && git checkout -qb side HEAD~1 && echo side >a.txt"
    " && git commit -qam side && ! git rebase -q main && echo resolved >a.txt"
)
IGNORED_HERE = (
    "git stash -q && git checkout -qb side && echo theirs >local && git add local"
    " && git commit -qm side && git checkout -q main && echo local >.git/info/exclude"
    " && echo mine >local"
)
STRIPPED = (
    "git config filter.s.clean 'sed /output/d' && echo '*.nb filter=s' >.gitattributes"
    " && printf 'code\\noutput\\n' >a.nb && git add . && git commit -qm nb"
)
UNFORESEEN = [
    ("true", "git show HEAD:a.txt > a.txt"),
    ("echo .env >.gitignore && echo A=1 >.env && echo A= >.env.example", "cp .env.example .env"),
    ("true", 'for name in a.txt src/b.txt; do mv "$name" one; done'),
    ("true", "sed -i s/work/play/ a.txt src/b.txt"),
    ("printf 'clean:\\n\\trm -r src a.txt' >Makefile", "make clean"),
    (CONFLICT, "git rebase --abort"),
    (IGNORED_HERE, "git merge -q side"),
    (STRIPPED, "echo >a.nb"),
    (SUBMODULE, "echo >src/lib/a.txt"),
    ("git clone -q . nested && echo work >nested/a.txt", "sh -c 'echo rm -rf nested' | cat | sh"),
    ("git add a.txt && echo more >>a.txt", "git reset -q"),
    ("true", "git commit -qam work --amend"),
    ("true", "git ls-files | xargs rm"),
    ("true", "echo >a.txt; exit 1"),
]


@pytest.mark.parametrize(("preparation", "command"), UNFORESEEN)
def test_what_no_words_foretell_comes_back_without_a_word(dirty, preparation, command):
    dirty.write("src/b.txt", "work\n")
    dirty.spawn("sh", "-c", preparation)
    before = state(dirty), dirty.git("status")
    assert "add_context" not in run(dirty, command, status=None)
    assert (state(dirty), dirty.git("status")) != before
    dirty.run("undo")
    assert (state(dirty), dirty.git("status")) == before


def test_a_conflicted_merge_comes_back(dirty):
    dirty.git("switch", "--quiet", "--create", "side")
    dirty.commit().git("switch", "--quiet", "main")
    dirty.write("a.txt", "other work\n")
    dirty.commit().spawn("git", "merge", "side", status=1)
    dirty.append("a.txt", "half resolved\n")
    before = state(dirty)
    discard(dirty, "git reset --hard")
    dirty.run("undo")
    assert state(dirty) == before


def test_commits_on_a_detached_head_come_back(dirty):
    dirty.git("switch", "--quiet", "--detach")
    before = state(dirty.commit("Detached"))
    discard(dirty, "git reset --hard HEAD~1")
    forget(dirty)
    dirty.run("undo")
    assert state(dirty) == before


def test_a_branch_comes_back_with_its_upstream(dirty):
    dirty.git("switch", "--quiet", "--create", "side", "--track", "main")
    dirty.commit().git("switch", "--quiet", "main")
    assert "1 commit" in discard(dirty, "git branch -D side")["tell_person"]
    dirty.run("undo")
    assert dirty.git("rev-parse", "--abbrev-ref", "side@{upstream}") == "main"


@pytest.mark.parametrize("by_tool", [False, True])
def test_a_removed_worktree_comes_back(dirty, tmp_path, by_tool):
    tree = Folder(tmp_path / "tree")
    dirty.git("worktree", "add", "--quiet", "-b", "side", tree.root)
    tree.commit("Only here").write("a.txt", "staged\n")
    tree.git("add", "a.txt")
    tree.write("new.txt", "new\n")
    (tree / "src/b.txt").unlink()
    before = state(tree)
    command = "git worktree remove --force ../tree && git branch -D side"
    if by_tool:
        given = {"action": "remove", "discard_changes": True}
        call = {"tool_name": "ExitWorktree", "tool_input": given, "tool_use_id": "exit"}
        assert "work_saved" in hook(tree, "", **call)
        dirty.spawn("sh", "-c", command)
        assert "new.txt" in hook(dirty, "", "PostToolUse", **call)["tell_person"]
    else:
        discard(dirty, command)
    forget(dirty)
    dirty.run("undo")
    assert state(tree) == before


@pytest.mark.parametrize("command", ["git checkout -- .", "git reset --hard"])
@pytest.mark.parametrize("obstacle", ["a link", "a file", "an empty folder"])
def test_what_stands_in_the_way_of_a_tracked_file_comes_back(dirty, command, obstacle):
    if obstacle == "an empty folder":
        (dirty / "src/b.txt").unlink()
        (dirty / "src/b.txt").mkdir()
    else:
        (dirty / "src").rename(dirty / "moved")
        (dirty / "src").symlink_to("moved") if obstacle == "a link" else dirty.write("src", "x")
    before = state(dirty)
    discard(dirty, command)
    dirty.run("undo")
    assert state(dirty) == before


def test_after_a_cd_that_fails_the_project_is_what_is_saved(dirty, tmp_path):
    before = state(dirty)
    discard(dirty, f"cd '{tmp_path.parent}/not-there'; git reset --hard")
    dirty.run("undo")
    assert state(dirty) == before


def test_a_routine_removal_is_saved_without_a_word_even_outside_git(repo):
    shutil.rmtree(repo / ".git")
    repo.write("notes.txt", "work\n")
    assert list(discard(repo, "rm notes.txt")) == ["work_saved"]
    repo.run("undo")
    assert repo.read("notes.txt") == "work\n"


def test_files_that_git_has_need_no_copy(dirty):
    dirty.write("src/large.bin", random.Random(0).randbytes(300_000)).chmod(0o755)
    before = state(dirty.commit())
    run(dirty, "git ls-files src | xargs rm")
    assert saves(dirty)[0]["files"] == ["src/b.txt", "src/large.bin"]
    assert max(path.stat().st_size for path in Path.home().glob("**/saves/*/*")) < 10_000
    dirty.run("undo")
    assert state(dirty) == before
