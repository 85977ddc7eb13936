"""Hook, then command, then undo gives the state from before."""

import os
import random
import re
import shutil
import stat
import sys
import time
from pathlib import Path

import pytest

import undo
from ccsetup.agents.claude.model import Use
from ccsetup.engine.api import Event
from ccsetup.engine.hooks.undo import folder
from ccsetup.engine.hooks.undo.saves import storage
from support import Folder, bash, secret

NAMES = ["a.txt", "b c.txt", "src/d.py", "src/deep/e.py", "-f", "é*", "g\nh", "i'\"j", "lib/k"]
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


def hook(repo, command, **flags):
    """The hook's answers by kind."""
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": str(repo.root)}
    event = Event({"hook_event_name": "PreToolUse", **call})
    vars(event).update(flags)
    return {result.kind: result.value for result in undo.pre_tool_use(event) or []}


def discard(repo, command):
    answers = hook(repo, command)
    assert "work_saved" in answers, answers
    repo.spawn("sh", "-c", command)
    return answers


def way_back(message):
    return re.search(r"restores it: `(.*?)`", message)[1]


def saves(repo):
    return repo.run("undo", "--list", "--json").json["saves"]


def on_disk(root):
    found = {}
    for path in Path(root).rglob("*"):
        if ".git" in path.relative_to(root).parts:
            continue
        if path.is_symlink():
            found[path] = os.readlink(path)
        else:
            found[path] = (path.stat().st_mode, path.is_file() and path.read_bytes())
    return found


def state(repo):
    questions = (
        "git ls-files --stage -v; git status --porcelain=2 --branch; git for-each-ref; "
        "git stash list --format='%H %gs'; git rev-parse -q --verify MERGE_HEAD; "
        "git rev-list --objects --all --indexed-objects | sort"
    )
    done = repo.spawn("sh", "-c", questions)
    return done.said.splitlines(), on_disk(repo.root)


def forget(repo):
    repo.git("reflog", "expire", "--expire-unreachable=now", "HEAD", "main")
    repo.git("gc", "--quiet", "--prune=now")


def scribble(repo, chance, changes):
    for name in chance.sample(NAMES, changes):
        path = repo / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        kind = chance.choice(["file", "file", "file", "link", "gone"])
        if kind == "link":
            path.symlink_to(f"nowhere-{chance.random()}")
        elif kind == "file":
            path.write_bytes(chance.randbytes(chance.choice([0, 9, 500])))
            path.chmod(chance.choice([0o644, 0o755, 0o600]))


def make_random_history(repo, chance):
    repo.write(".gitignore", ".env\n")
    repo.write("src/kept.py", "kept\n")
    for step in ("first", "second"):
        scribble(repo, chance, 6)
        repo.commit(step)
    repo.git("switch", "--quiet", "--create", "side", "HEAD~1")
    scribble(repo, chance, 4)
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


@pytest.fixture
def dirty(repo):
    repo.write("a.txt", "committed\n")
    repo.write("src/b.txt", "committed\n")
    repo.commit().write("a.txt", "work\n")
    return repo


@pytest.mark.parametrize("seed", range(int(os.environ.get("UNDO_SEEDS", len(COMMANDS)))))
def test_command_then_undo_gives_the_state_from_before(repo, seed):
    make_random_history(repo, random.Random(seed))
    before = state(repo)
    command = COMMANDS[seed % len(COMMANDS)]
    assert "work_saved" in hook(repo, command)
    is_refused = repo.spawn("sh", "-c", command, status=None).status != 0
    forget(repo)
    after = state(repo)
    assert after != before or is_refused
    repo.run("undo")
    assert state(repo) == before
    forget(repo)
    repo.run("undo")
    assert state(repo) == after


SUBMODULE = (
    "git clone -q . ../lib && git -c protocol.file.allow=always submodule -q add ../lib src/lib"
    " && git commit -qm lib && echo work >src/lib/a.txt"
)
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


def test_a_submodules_changes_are_not_called_saved(dirty):
    dirty.spawn("sh", "-c", SUBMODULE)
    dirty.git("config", "submodule.recurse", "true")
    assert "work_saved" not in hook(dirty, "git reset --hard")
    assert "work_saved" in hook(dirty, "git restore a.txt")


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
        assert "work_saved" in hook(tree, "", tool_name="ExitWorktree", tool_input=given)
        dirty.spawn("sh", "-c", command)
    else:
        discard(dirty, command)
    forget(dirty)
    dirty.run("undo")
    assert state(tree) == before


def test_files_that_git_has_need_no_copy(dirty):
    dirty.write("src/large.bin", random.Random(0).randbytes(300_000)).chmod(0o750)
    dirty.commit().write("src/new.txt", "new\n")
    before = state(dirty)
    discard(dirty, "rm -rf src")
    assert storage.saves_in(*folder.of_every_project())[0].files == ["src/new.txt"]
    assert sum(path.stat().st_size for path in Path.home().rglob("*.zip")) < 10_000
    dirty.run("undo")
    assert state(dirty) == before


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


def test_a_routine_removal_is_saved_without_a_word_even_outside_git(repo):
    shutil.rmtree(repo / ".git")
    repo.write("notes.txt", "work\n")
    assert list(discard(repo, "rm notes.txt")) == ["work_saved"]
    repo.run("undo")
    assert repo.read("notes.txt") == "work\n"


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("ls", {}),
        ("rm src/b.txt", {}),
        ("git clean -fd", {}),
        ("rm /nowhere/$(date)", {}),
        ('git -C "$somewhere" reset --hard', {}),
        ("git reset --hard", {"is_denied": True}),
        ("git reset --hard", {"is_replay": True}),
    ],
)
def test_nothing_is_saved(dirty, command, flags):
    assert hook(dirty, command, **flags) == {}
    assert saves(dirty) == []


@pytest.mark.parametrize(
    "command",
    [
        "git ls-files --others | xargs rm",
        "find . -regex './new.*' -delete",
        "mv new old && rm -r old",
        "shred -u new/c.txt",
        "python -c \"import shutil; shutil.rmtree('new')\"",
    ],
)
def test_what_a_removal_does_not_spell_out_comes_back(dirty, command):
    dirty.write("new/c.txt", "new\n")
    assert list(discard(dirty, command)) == ["work_saved"]
    dirty.write("a.txt", "later\n")
    dirty.run("undo")
    assert [dirty.read("new/c.txt"), dirty.read("a.txt")] == ["new\n", "later\n"]


def test_a_pipe_or_a_vague_removal_does_not_hold_up_a_save(dirty):
    os.mkfifo(dirty / "src/pipe")
    assert "work_saved" in hook(dirty, 'git reset --hard; rm -r src "$(cat list)"')


def test_a_line_with_an_unknown_loss_is_not_called_saved(dirty):
    assert "work_saved" not in hook(dirty, 'git reset --hard; git -C "$somewhere" clean -fd')


def test_a_save_is_private_exact_and_apart_from_the_repository(dirty):
    dirty.write("a.txt", secret())
    dirty.git("add", "a.txt")
    before = on_disk(dirty / ".git")
    hook(dirty, f"git reset --hard # {secret()}")
    assert on_disk(dirty / ".git") == before
    (save,) = saves(dirty)
    assert (list(save), save["files"]) == (["id", "time", "command", "files"], ["a.txt"])
    assert secret() not in save["command"]
    place = Path(folder.of_project(str(dirty.root)))
    assert secret().encode() in (place / f"{save['id']}.zip").read_bytes()
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (place, *place.iterdir())}
    assert modes == {0o700, 0o600}


@pytest.mark.parametrize(
    "limit",
    ["ccsetup.engine.losses.limits.MOST_BYTES", "ccsetup.engine.hooks.undo.save.SAVE_SECONDS"],
)
def test_past_a_limit_no_half_save_is_left(dirty, monkeypatch, limit):
    monkeypatch.setattr(limit, 0)
    assert "work_saved" not in hook(dirty, "git reset --hard")
    assert {path.suffix for path in Path.home().glob("**/undo/*")} <= {"", ".pyz"}


@pytest.mark.parametrize("place", ["project/state", "a-file/state"])
def test_a_state_folder_that_cannot_keep_a_save(dirty, monkeypatch, tmp_path, place):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("CCSETUP_STATE_DIR", str(tmp_path / place))
    answers = hook(dirty, "git reset --hard")
    assert list(answers) == ["tell_person"]
    assert "could not save" in answers["tell_person"]


def test_saves_are_bounded_and_only_ours_are_deleted(dirty, monkeypatch):
    place = Folder(folder.of_project(str(dirty.root)))
    folder.prepare(str(place.root))
    theirs = place.write("holiday.zip", "not ours")
    monkeypatch.setattr(storage, "MOST_SAVES", 2)
    for number in range(3):
        hook(dirty, f"rm a.txt # {number}")
    assert [save["command"][-1] for save in saves(dirty)] == ["2", "1"]
    long_ago = time.time() - (storage.KEEP_DAYS + 1) * 24 * 3600
    for path in place.root.iterdir():
        os.utime(path, (long_ago, long_ago))
    hook(dirty, "rm a.txt # 3")
    assert len(saves(dirty)) == 1
    monkeypatch.setattr(storage, "MOST_BYTES_KEPT", 1)
    hook(dirty, "rm a.txt # 4")
    assert [save["command"][-1] for save in saves(dirty)] == ["4"]
    assert theirs.exists()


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


def test_in_claude_code_the_messages_command_works_with_the_hooks_gone(dirty, tmp_path):
    dirty.new("guard,undo")
    before = state(dirty)
    claude = dirty.claude(CCSETUP_STATE_DIR=str(tmp_path / "it's $a state"))
    turn = claude.run(bash("git reset --hard && git clean -fdx"), allow="Bash(git *)")
    assert dirty.read("a.txt") == "committed\n"
    assert not (dirty / ".claude").exists()
    dirty.spawn("sh", "-c", way_back(turn.seen), env={"PYTHONPATH": ""})
    assert state(dirty) == before


def test_the_restoring_script_stands_alone(dirty):
    discard(dirty, "git restore a.txt")
    script = Path(folder.of_project(str(dirty.root)), folder.SCRIPT)
    assert "git restore" in dirty.spawn(sys.executable, "-I", "-S", script, "--list").out
    assert "no save" in dirty.spawn(sys.executable, "-I", "-S", script, "nope", status=2).err


def test_in_claude_code_a_skills_inline_command_is_saved(dirty):
    skill = "---\ndescription: Start over\nallowed-tools: Bash(git *)\n---\n!`git reset --hard`\n"
    dirty.new("guard,undo").write(".claude/skills/afresh/SKILL.md", skill)
    dirty.claude().run(Use("Skill", {"skill": "afresh"}), allow="Skill")
    assert dirty.read("a.txt") == "committed\n"
    dirty.run("undo")
    assert dirty.read("a.txt") == "work\n"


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
