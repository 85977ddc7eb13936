"""When a snapshot is taken, kept and dropped, and what is said of it."""

import os
import stat
import time
from pathlib import Path

import pytest

from ccsetup.engine.hooks.undo import store
from support import Folder, secret
from support.undo import (
    discard,
    hook,
    on_disk,
    run,
    saves,
    settle,
    state,
)


def snapshots():
    return list(Path.home().glob("**/snapshots/*"))


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("ls -la | grep a | sed -n 1,5p; git log -3 && git branch -a 2>/dev/null", {}),
        ("git add -A && git commit -m 'a > b' && git push", {}),
        ("git reset --hard", {"is_denied": True}),
        ("git reset --hard", {"is_replay": True}),
    ],
)
def test_no_snapshot_is_taken(dirty, command, flags):
    assert hook(dirty, command, flags=flags) == {}
    assert snapshots() == []


WRITERS = [
    *("cat a >b", "sed -ni 1p a", "sed 's/a/b/w c' a", "sort -o a a", "uniq a b", "./ls", "$RUN"),
    *("find . -delete", "find . -exec rm {} +", "awk '{print >\"a\"}' b", "git diff --output=a"),
    *("git branch -D a", "git stash", "git fetch o a:b", "sh a.sh", "gh pr checkout 1", "ls 'a"),
    *("echo $(make)", "{ ls; } >a", "git commit --amend"),
]


def test_a_command_that_may_write_gets_one(dirty):
    for number, command in enumerate(WRITERS, 1):
        hook(dirty, command)
        assert len(snapshots()) == number, command


def test_a_commit_gets_one_where_a_hook_may_rewrite_files(dirty):
    dirty.write(".git/hooks/pre-commit", "#!/bin/sh\necho >a.txt\n").chmod(0o755)
    run(dirty, "git commit -q --allow-empty -m a")
    assert saves(dirty)[0]["files"] == ["a.txt"]


@pytest.mark.parametrize(
    "command",
    [
        "echo new >new.txt",
        "git checkout -qb side",
        "git commit -qam a && make -v",
        "cp a.txt b; cp b a.txt",
    ],
)
def test_a_command_that_overwrites_nothing_leaves_nothing(dirty, command):
    assert run(dirty, command) == {}
    assert saves(dirty) == snapshots() == []


def test_a_refused_command_leaves_nothing(dirty):
    hook(dirty, "git reset --hard")
    dirty.write("a.txt", "edited while the prompt waited\n")
    hook(dirty, "", "PostToolBatch", tool_calls=[{"tool_use_id": "git reset --hard"}])
    assert saves(dirty) == snapshots() == []


def test_a_background_command_keeps_its_snapshot_until_it_ends(dirty):
    hook(dirty, "sh job.sh")
    hook(dirty, "sh job.sh", "PostToolUse", tool_response={"backgroundTaskId": "b1"})
    hook(dirty, "", "PostToolBatch", tool_calls=[{"tool_use_id": "sh job.sh"}])
    run(dirty, "make -v")
    hook(dirty, "", "Stop", background_tasks=[{"id": "b1", "status": "running"}])
    dirty.write("a.txt", "")
    assert saves(dirty)[0]["files"] == ["a.txt"]
    assert hook(dirty, "", "Stop", background_tasks=[]) == {}
    assert snapshots() == []
    dirty.run("undo")
    assert dirty.read("a.txt") == "work\n"


def test_an_agent_that_calls_no_hook_afterwards(dirty):
    assert "ccsetup undo" in hook(dirty, "git restore .", has_no_result=True)["tell_person"]
    dirty.git("restore", ".")
    hook(dirty, "make", has_no_result=True)
    assert len(snapshots()) == 1
    dirty.run("undo")
    assert dirty.read("a.txt") == "work\n"


def test_without_the_shells_call_the_message_says_when_the_copy_was_taken(dirty):
    assert "The copy was taken at" in discard(dirty, "git reset --hard")["tell_person"]


def test_another_agents_worktree_is_left_alone(dirty, tmp_path):
    tree = Folder(tmp_path / "tree")
    dirty.git("worktree", "add", "-q", "-b", "theirs", tree.root)
    run(tree, "echo first >a.txt", agent_id="other")
    hook(dirty, "sh job.sh")
    dirty.write("a.txt", "")
    tree.write("a.txt", "second\n")
    tree.commit()
    hook(dirty, "sh job.sh", "PostToolUse")
    theirs = state(tree)[1], tree.git("rev-parse", "HEAD")
    assert dirty.run("undo", "--json").json["restored"] == ["a.txt"]
    assert (state(tree)[1], tree.git("rev-parse", "HEAD")) == theirs


def test_a_pipe_or_a_vague_removal_does_not_hold_up_a_save(dirty):
    os.mkfifo(dirty / "src/pipe")
    assert "work_saved" in hook(dirty, 'git reset --hard; rm -r src "$(cat list)"')


def test_a_line_with_an_unknown_loss_is_not_called_saved(dirty):
    assert "work_saved" not in hook(dirty, 'git reset --hard; git -C "$somewhere" clean -fd')


def test_a_part_is_not_called_saved(dirty):
    dirty.write(".git/info/exclude", "build\n")
    for number in range(300):
        dirty.write(f"build/{number}", "")
    dirty.write("notes.txt", "work\n")
    said = discard(dirty, "git clean -fdx")["tell_person"]
    assert "a copy of notes.txt from before this command, and none of build" in said
    assert "saved" not in said


def test_a_save_is_private_exact_and_apart_from_the_repository(dirty):
    dirty.write("a.txt", secret())
    dirty.git("add", "a.txt")
    before = on_disk(dirty / ".git")
    run(dirty, f"echo >a.txt # {secret()}")
    assert on_disk(dirty / ".git") == before
    (save,) = saves(dirty)
    assert (list(save), save["files"]) == (["id", "time", "command", "files"], ["a.txt"])
    assert secret() not in save["command"]
    (place,) = Path.home().glob("**/ccsetup-data/undo")
    assert secret().encode() in {path.read_bytes() for path in place.glob("*/saves/*/*")}
    assert {stat.S_IMODE(path.stat().st_mode) for path in place.rglob("*")} == {0o700, 0o600}


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("losses.limits.MOST_BYTES", "not cover a.txt"),
        ("hooks.undo.snapshot.SECONDS", "takes longer"),
    ],
)
def test_past_a_limit_it_says_so_once_and_guard_decides(dirty, monkeypatch, limit, words):
    monkeypatch.setattr(f"ccsetup.engine.{limit}", 0)
    (answer,) = run(dirty, "git reset --hard").values()
    assert words in answer
    dirty.write("a.txt", "work\n")
    assert hook(dirty, "git reset --hard") == {}
    assert saves(dirty) == []


@pytest.mark.parametrize("place", ["project/state", "a-file/state"])
def test_a_state_folder_that_cannot_keep_a_save(dirty, monkeypatch, tmp_path, place):
    (tmp_path / "a-file").touch()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))  # What was told is noted there then.
    monkeypatch.setenv("CCSETUP_STATE_DIR", str(tmp_path / place))
    answers = hook(dirty, "git reset --hard")
    assert list(answers) == ["tell_person"]
    assert "cannot keep a copy" in answers["tell_person"]


def test_routine_saves_push_out_no_important_one(dirty, monkeypatch):
    monkeypatch.setattr(store, "MOST_SAVES", 2)
    discard(dirty, "git reset --hard # R")
    for number in range(3):
        run(dirty, f"echo {number} >a.txt # {number}")
    assert [save["command"][-1] for save in saves(dirty)] == ["2", "1", "R"]
    monkeypatch.setattr(store, "MOST_BYTES_KEPT", 1)
    run(dirty, "rm a.txt # 3")
    assert [save["command"][-1] for save in saves(dirty)] == ["3", "R"]
    long_ago = time.time() - (store.KEEP_DAYS + 1) * 24 * 3600
    for path in Path.home().glob("**/saves/*"):
        os.utime(path, (long_ago, long_ago))
    run(dirty, "rm src/b.txt # 4")
    assert [save["command"][-1] for save in saves(dirty)] == ["4"]


def test_an_unchanged_file_is_copied_once_and_an_old_copy_goes(dirty):
    def copies():
        paths = Path.home().glob("**/copies/*")
        return {path.read_bytes(): path.stat().st_mtime_ns for path in paths}

    settle()
    run(dirty, "make -v")
    first = copies()
    run(dirty, "make -v")
    assert copies()[b"work\n"] == first[b"work\n"]
    dirty.write("a.txt", "other work\n")
    run(dirty, "make -v")
    assert b"work\n" not in copies()
