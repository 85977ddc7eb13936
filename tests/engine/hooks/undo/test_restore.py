"""A restore harms nothing."""

import shutil
import sys
from pathlib import Path

from ccsetup.engine.hooks.undo import restore_files
from support import CCSETUP, Folder, secret
from support.terminal import ENTER, Terminal
from support.undo import discard, forget, on_disk, saves, state, way_back


def test_later_work_is_kept_or_saved(dirty):
    dirty.git("stash")
    dirty.write("a.txt", "work\n")
    discard(dirty, "git stash drop; git reset --hard")
    dirty.write("a.txt", "stashed since\n")
    dirty.git("stash", "push", "--message", "since")
    dirty.write("a.txt", "overwritten\n")
    dirty.write("src/b.txt", "staged since\n")
    dirty.git("add", "src")
    later = state(dirty)
    assert "a.txt" in dirty.run("undo", "--dry-run").out
    assert state(dirty) == later
    assert "a.txt" in dirty.run("undo", "--json").json["restored"]
    assert (dirty.read("a.txt"), dirty.git("show", ":src/b.txt")) == ("work\n", "staged since")
    assert [dirty.git("show", f"stash@{{{n}}}:a.txt") for n in (0, 1)] == ["stashed since", "work"]
    dirty.run("undo")
    assert state(dirty) == later


def test_what_is_in_the_way_is_saved_and_no_link_is_followed(dirty, tmp_path):
    outside = Folder(tmp_path / "outside")
    outside.write("one", "not the project's\n")
    for name in ("drafts/one", "two", "three"):
        dirty.write(name, "work\n")
    before = state(dirty), on_disk(outside.root)
    discard(dirty, "rm -r drafts two three")
    (dirty / "drafts").symlink_to(outside.root)
    (dirty / "two").symlink_to(outside / "one")
    dirty.write("three/now/a-folder", "since\n")
    later = state(dirty), on_disk(outside.root)
    dirty.run("undo")
    assert (state(dirty), on_disk(outside.root)) == before
    dirty.run("undo")
    assert (state(dirty), on_disk(outside.root)) == later


def test_a_save_is_chosen_by_its_id(dirty):
    assert "nothing has been saved" in dirty.refuses("undo")
    discard(dirty, "git restore a.txt")
    dirty.write("a.txt", "second\n")
    discard(dirty, "git restore a.txt")
    assert "no save has the ID nope" in dirty.refuses("undo", "nope")
    older = saves(dirty)[1]["id"]
    assert older in dirty.run("undo", "--list").out
    dirty.run("undo", older)
    assert dirty.read("a.txt") == "work\n"
    assert "already" in dirty.run("undo", older).out


def test_the_restoring_script_stands_alone_and_follows_a_rename(dirty, tmp_path):
    discard(dirty, "git restore a.txt")
    (script,) = Path.home().glob("**/restore.pyz")
    moved = Folder(dirty.root.rename(tmp_path / "renamed"))
    python = (shutil.which("python-oldest") or sys.executable, "-I", "-S", script)
    assert "git restore" in moved.spawn(*python, "--list").out
    assert "no save" in moved.spawn(*python, "nope", status=2).err
    moved.spawn(*python)
    assert moved.read("a.txt") == "work\n"


def test_saves_belong_to_the_repository_and_not_to_its_path(dirty, tmp_path):
    command = way_back(discard(dirty, "git restore a.txt")["add_context"])
    moved = Folder(dirty.root.rename(tmp_path / "renamed"))
    moved.git("clone", "-q", ".", dirty.root)
    assert "nothing has been saved" in dirty.refuses("undo")
    assert "another repository" in dirty.spawn("sh", "-c", command, status=2).err
    moved.run("undo")
    assert (moved.read("a.txt"), dirty.read("a.txt")) == ("work\n", "committed\n")


def test_killed_and_run_again_it_finishes(dirty, monkeypatch):
    for name in "cde":
        dirty.write(name, name)
    before = state(dirty)
    discard(dirty, "git reset --hard && git clean -fd")
    after = state(dirty)
    make = restore_files._make

    def dying(path, entry):
        if path.name == "d":
            raise KeyboardInterrupt
        make(path, entry)

    with monkeypatch.context() as patch:
        patch.setattr(restore_files, "_make", dying)
        dirty.run("undo", status=130)
    dirty.run("undo")
    assert state(dirty) == before
    dirty.run("undo")
    assert state(dirty) == after


def test_it_names_later_commits_and_asks(dirty):
    discard(dirty.commit("Second"), "git reset --hard HEAD~1")
    dirty.commit("Later")
    assert "1 later commit off a branch (main: " in dirty.refuses("undo")
    terminal = Terminal([*CCSETUP, "undo"], dirty.root).at("Later", "n", ENTER)
    assert terminal.finish() == 1
    dirty.run("undo", "--yes")
    assert dirty.git("log", "-1", "--format=%s") == "Second"
    dirty.run("undo")
    assert dirty.git("log", "-1", "--format=%s") == "Later"


def test_it_stages_nothing_on_another_branch(dirty):
    dirty.git("branch", "other")
    dirty.write("src/b.txt", "on main\n")
    dirty.git("commit", "-qm", "Main", "src")
    dirty.git("add", "a.txt")
    discard(dirty, "git reset --hard HEAD~1")
    dirty.git("switch", "-q", "other")
    assert "main is not checked out" in dirty.run("undo").out
    assert dirty.git("status", "--short") == "M a.txt"
    assert dirty.git("diff", "--cached") == ""


def test_it_makes_no_branch_whose_history_is_missing(dirty):
    dirty.spawn("sh", "-c", "git switch -qc base && git commit -qam 1 && git switch -qc top")
    dirty.commit("Top").git("switch", "-q", "main")
    discard(dirty, "git branch -D top")
    dirty.git("branch", "-D", "base")
    forget(dirty)
    assert "no longer has its history" in dirty.run("undo").out
    assert dirty.git("branch", "--list", "top") == ""


def test_the_list_and_the_diff_are_readable_and_masked(dirty):
    dirty.write("a.txt", f"work\n{secret()}\n")
    dirty.write(".env", "DATABASE=plain-words-1\n")
    discard(dirty, "git reset --hard && git clean -f")
    listed = dirty.run("undo", "--list").out
    assert all(text in listed for text in ("just now", "git reset --hard", ".env, a.txt"))
    shown = dirty.refuses("undo", "--dry-run", status=0)
    assert "-committed\n+work\n+[REDACTED:" in shown
    assert "+DATABASE=[REDACTED:" in shown
