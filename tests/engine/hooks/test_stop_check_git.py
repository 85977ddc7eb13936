"""What stop-check says of real clones."""

import time
from datetime import datetime, timezone

import pytest

from ccsetup.engine.hooks.stop_check.unsaved import unsaved_work
from ccsetup.engine.system.file_states import fingerprint
from support import Folder, Repository, bash
from support.transcripts import append, prompt, reply

DOUBT = "with no push on record (this clone does not track the branch)"
LINES = "".join(f"{number}\n" for number in range(9))


@pytest.fixture
def origin(tmp_path):
    return save(save(Folder(tmp_path / "origin").init(), "first"), "shared", LINES)


def save(folder, name, text="work\n"):
    folder.write(name, text)
    return folder.commit(name)


def clone(origin, *flags):
    origin.git("clone", *flags, origin.root.as_uri(), "../clone")
    made = Folder(origin.root.parent / "clone")
    made.git("switch", "--create", "feature")
    return made


def out_of_reach(folder):
    """As a remote across the network is."""
    folder.git("remote", "set-url", "origin", "../gone")


def said(folder, transcript=""):
    return [fact.text for fact in unsaved_work(str(folder.root), str(transcript))]


@pytest.mark.parametrize("flag", ["--depth=1", "--single-branch", "--no-single-branch"])
@pytest.mark.parametrize("to", [["-u", "origin"], ["origin"], ["../origin"]])
def test_a_push_to_a_remote_on_disk(origin, flag, to):
    work = save(clone(origin, flag), "a")
    assert said(work) == ["1 unpushed commit"]
    work.git("push", *to, "feature")
    assert said(work) == []
    assert said(save(save(work, "b"), "c")) == ["2 unpushed commits"]


def test_a_shallow_clone_claims_no_more_than_it_knows(origin, monkeypatch):
    work = save(clone(origin, "--depth=1"), "a")
    work.git("push", "origin", "feature")
    out_of_reach(work)
    assert said(work) == [f"1 commit {DOUBT}"]
    work.git("push", "-u", "../origin", "feature")
    assert said(work) == []
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 5} +0000")
    assert said(save(work, "b")) == [f"1 commit {DOUBT}"]


@pytest.mark.parametrize(
    ("command", "output", "left"),
    [
        ("git push git@host:r.git HEAD", " * [new branch]  HEAD -> feature", []),
        ("make && git -C . push -q ssh://host/r.git 2>&1 | tail", "", []),
        ("git push git@host:r.git other", " * [new branch]  other -> other", ["1 unpushed commit"]),
        ("git push git@host:r.git | tail", "fatal: no access", ["1 unpushed commit"]),
        ("git push --dry-run git@host:r.git", "", ["1 unpushed commit"]),
        ("echo git push git@host:r.git", "", ["1 unpushed commit"]),
        ("git push --tags", "Everything up-to-date", ["1 unpushed commit"]),
    ],
)
def test_a_push_by_url_is_read_from_the_transcript(origin, tmp_path, command, output, left):
    work = save(clone(origin), "a")
    call = {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": "1", "content": output}
    now = datetime.now(timezone.utc).isoformat()
    records = reply(blocks=[call]), prompt([result], timestamp=now)
    assert said(work, append(tmp_path / "one.jsonl", *records)) == left


def merge(origin, work, how):
    work.git("push", "-u", "origin", "feature")
    if how == "squash":
        origin.git("merge", "--squash", "feature")
        origin.commit("Squashed")
    else:
        origin.git("cherry-pick", "main..feature")
    origin.git("branch", "-D", "feature")


@pytest.mark.parametrize("how", ["squash", "rebase"])
def test_merged_work_after_the_default_branch_has_moved_on(origin, how):
    work = save(save(clone(origin), "a"), "shared", LINES.replace("4", "four"))
    save(origin, "shared", LINES.replace("2", "two"))
    merge(origin, work, how)
    save(origin, "a", "rewritten\n")
    work.git("fetch", "--prune")
    assert said(work) == []
    assert said(save(work, "b").commit("Empty")) == ["2 unpushed commits"]


def test_a_squash_seen_through_a_shallow_fetch(origin):
    work = save(save(clone(origin, "--depth=1"), "a"), "b")
    merge(origin, work, "squash")
    save(origin, "other")
    work.git("fetch", "--prune", "--depth=1")
    assert said(work) == []


def test_a_branch_deleted_unmerged_or_amended_is_unpushed(origin):
    work = save(clone(origin), "a")
    work.git("push", "-u", "origin", "feature")
    work.git("commit", "--amend", "--message", "Reworded")
    assert said(work) == ["1 unpushed commit"]
    origin.git("branch", "-D", "feature")
    work.git("fetch", "--prune")
    assert said(work) == ["1 unpushed commit"]


def test_a_detached_head_and_no_remote(origin):
    work = clone(origin)
    assert said(save(origin, "a")) == []
    work.git("fetch", "../origin", "HEAD")
    work.git("switch", "--detach", "FETCH_HEAD")
    out_of_reach(work)
    assert said(work) == []
    assert said(save(work, "b")) == ["1 unpushed commit"]


def test_work_in_a_submodule_that_settings_hide(origin, tmp_path):
    top = Folder(tmp_path / "top").init()
    top.git("-c", "protocol.file.allow=always", "submodule", "add", origin.root, "lib")
    top.commit().git("config", "submodule.lib.ignore", "all")
    assert said(top) == []
    before = fingerprint(str(top.root))
    top.write("lib/new", "work")
    assert said(top) == ["1 uncommitted change (lib)"]
    assert fingerprint(str(top.root)) != before
    Folder(top / "lib").commit()
    assert said(top)[1] == "1 unpushed commit in the submodule lib"


def test_a_mode_or_a_link_is_a_change_and_staging_it_is_not(origin):
    before = fingerprint(str(origin.root))
    (origin / "first").chmod(0o755)
    assert fingerprint(str(origin.root)) != before
    (origin / "link").symlink_to("first")
    assert fingerprint(str(origin.root)) == fingerprint(str(origin.commit().root))


def test_claude_is_told_only_of_what_came_after_its_push(origin, stock):
    work = Repository(clone(origin, "--depth=1").root, stock).new("stop-check")
    work.tune({"stop-check": {"git": "always"}}).commit()
    work.git("config", "remote.origin.pushurl", origin.root)
    out_of_reach(work)
    claude = work.claude()
    assert "[STOP-CHECK]" not in claude.run(bash("git push origin feature"), bash("sleep 1")).seen
    commit = "git -c user.name=a -c user.email=a@localhost commit --allow-empty -m More"
    assert f"has 1 commit {DOUBT}" in claude.run(bash(commit), flags=["--continue"]).seen


def test_a_worktree_inside_the_checkout_is_no_change(origin):
    before = fingerprint(str(origin.root))
    origin.git("worktree", "add", "--quiet", "--detach", ".worktrees/review [1]")
    origin.write(".worktrees/review [1]/theirs.txt", "Another session's work.\n")
    assert said(origin) == []
    assert fingerprint(str(origin.root)) == before
    origin.write(".worktrees/notes.txt", "")
    assert said(origin) == ["1 uncommitted change (.worktrees/)"]
