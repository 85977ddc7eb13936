"""Each command here is run for real, and reaches no further than its scratch repository."""

import shutil

import pytest

import guard
from ccsetup.agents.claude.model import Use
from ccsetup.engine.api import Event
from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.config.standard import NO_STANDARD, Standard
from ccsetup.engine.config.tuning import Tuning
from ccsetup.engine.losses.limits import ROUTINE_FILES
from ccsetup.engine.losses.predict import predict_losses
from support import HOOK_CATALOG, Folder, bash

# What git has no copy of on disk. The staged file has one, in the index.
WORK = ["src/edited.py", "notes.txt", "src/new/draft.py", ".env", "old.txt"]
COMMANDS = [
    "git reset --hard",
    "git reset --hard HEAD~1",
    "git reset --merge",
    "git checkout -- .",
    "git checkout src/clean.py",
    "git checkout HEAD~1 -- .",
    "git checkout -f side",
    "git checkout -B side",
    "git branch -f side main",
    "cd src && git restore .",
    "git -C src restore -SW :/",
    "git clean -f",
    "git clean -fd",
    "git clean -fdx -e notes.txt",
    "git clean -fdX",
    "git clean -f src",
    "git branch -D side",
    "git branch -D merged",
    "git rm -rf src",
    "git stash && git reset --hard",
    "git stash && git clean -fd",
    "git stash -u && git reset --hard && git clean -fd",
    "git status || git reset --hard HEAD; git reset --hard",
    "git stash -u && git checkout -q merged && git branch -D side",
    "rm -rf src node_modules",
    "rm -f *.txt .env src/clean.py",
    "find . -name '*.py' -not -path './src/new/*' -delete",
    "find src -type d -name new -prune -exec rm -r {} +",
    "find . -maxdepth 1 -name '*.txt' | xargs rm",
]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    repo = Folder(tmp_path_factory.mktemp("losses") / "project").init()
    repo.write(".gitignore", ".env\nnode_modules\n")
    for name in ("src/edited.py", "src/clean.py", "staged.md", "old.txt"):
        repo.write(name, name)
    repo.commit("First").git("branch", "merged")
    repo.git("checkout", "-qb", "side")
    repo.commit("Side").git("checkout", "-q", "main")
    repo.git("rm", "-q", "old.txt")
    repo.commit("Second").write("staged.md", "staged")
    repo.git("add", "staged.md")
    for name in [*WORK, "node_modules/a/index.js"]:
        repo.write(name, f"work in {name}")
    return repo


@pytest.fixture
def project(original, tmp_path, monkeypatch):
    shutil.copytree(original.root, tmp_path / "project")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(tmp_path / "project"))
    return Folder(tmp_path / "project")


def event_for(folder, command, standard=NO_STANDARD, tuning=None, **fields):
    given = {
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "cwd": str(folder.root),
        **fields,
    }
    event = Event({"hook_event_name": "PreToolUse", **given})
    tuned = Tuning(Catalog(HOOK_CATALOG), standard)
    tuned.apply({"guard": tuning or {}}, "test")
    event.options = tuned.values["guard"]
    return event


def answers(folder, command, **more):
    results = guard.pre_tool_use(event_for(folder, command, **more))
    return [(result.kind, result.unless_saved) for result in results]


def commits(repo):
    return set(repo.git("rev-list", "--branches").split())


@pytest.mark.parametrize("command", COMMANDS)
def test_it_foresees_what_is_really_lost(project, command):
    index = (project / ".git/index").read_bytes()
    losses = predict_losses(event_for(project, command))
    assert (project / ".git/index").read_bytes() == index
    assert [loss.unknown for loss in losses if loss.unknown] == []
    before = commits(project)

    project.spawn("sh", "-c", f"git update-index -q --refresh; {command}")
    kept = project.git("log", "--all", "--patch", "--diff-merges=first-parent")
    kept += "".join(project.read(name) for name in WORK if (project / name).exists())
    lost = {name for name in WORK if f"work in {name}" not in kept}
    if "+staged\n" not in kept + project.git("diff", "--cached"):
        lost.add("staged.md")
    assert {name for loss in losses for name in loss.files} == lost
    assert {each for loss in losses for each in loss.commits} == before - commits(project)


def test_guard_names_the_loss_and_waits_on_a_save(project):
    (result,) = guard.pre_tool_use(event_for(project, "git reset --hard HEAD~1"))
    assert (result.kind, result.unless_saved) == ("deny", True)
    assert "3 files (old.txt, src/edited.py, staged.md) and 1 commit" in result.value


@pytest.mark.parametrize(
    ("command", "is_in_project"),
    [
        ('git -C "$(cat d)" clean -fd', False),
        ("find . -name .git -execdir git stash clear ';'", False),
        ("make && git restore src/clean.py", True),
        (
            "git checkout side -- src/clean.py && cp a src/clean.py && git restore src/clean.py",
            True,
        ),
        ("git checkout -b new && git reset --hard HEAD~1", True),
    ],
)
def test_what_cannot_be_told_is_denied_unless_a_snapshot_holds_it(project, command, is_in_project):
    assert answers(project, command) == [("deny", is_in_project)]


@pytest.mark.parametrize("step", ["git stash", "git checkout .", "rm .gitignore"])
def test_a_clean_after_the_ignore_rules_change_may_take_what_they_hid(project, step):
    project.append(".gitignore", "notes.txt\n")
    assert "notes.txt" in predict_losses(event_for(project, f"{step} && git clean -fd"))[-1].files


def test_a_stash_that_may_not_run_saves_nothing(project):
    assert answers(project, "git stash && git reset --hard") == []
    assert answers(project, "git stash && git reset --hard || true; ls") == []
    assert answers(project, "git stash || git reset --hard") == [("deny", True)]
    assert answers(project, "ls a && git stash; git reset --hard") == [("deny", True)]


def test_a_scratch_repository_is_not_guarded(project, original):
    assert answers(project, f"git -C {original.root} reset --hard") == []
    assert answers(project, 'cd "$(mktemp -d)"; git init; git reset --hard') == []


@pytest.mark.parametrize("frame", ["uv run {}", "cmd /c {}", "f() {{ {}; }}; f"])
def test_what_only_starts_a_command_changes_no_file(project, frame):
    assert answers(project, frame.format("git restore src/clean.py")) == []


def test_only_a_large_removal_is_asked_about(project):
    for number in range(ROUTINE_FILES + 1):
        project.write(f"data/{number}.csv", "1")
        project.write(f"node_modules/{number}.js", "1")
    assert answers(project, 'rm -rf notes.txt node_modules "$(cat list)"') == []
    assert answers(project, "rm -r data") == [("ask", True)]
    assert answers(project, "rsync -a --delete src/ data/") == [("ask", True)]
    shutil.rmtree(project / ".git")
    assert answers(project, "rm data/*") == [("ask", True)]


def test_a_fixed_or_locked_rule_starts_no_git(project, monkeypatch):
    monkeypatch.delattr("ccsetup.engine.system.git.run")
    command = "git branch -D merged"
    locked = Standard({"name": "Acme", "locked": ["guard.git-branch-delete"]})
    assert answers(project, command, standard=locked) == [("deny", False)]
    assert answers(project, command, tuning={"git-branch-delete": "ask"}) == [("ask", False)]
    assert answers(project, "git push -f", tuning={"git-force-push": "auto"}) == [("deny", False)]
    assert answers(project, "git status && ls") == []


def test_leaving_a_worktree(project, tmp_path):
    project.git("worktree", "add", "-q", tmp_path / "tree")
    tree = Folder(tmp_path / "tree")
    leave = {"tool_name": "ExitWorktree", "tool_input": {"discard_changes": True}}
    assert answers(tree, "", **leave) == []
    tree.write("draft.txt", "work")
    assert answers(tree, "", **leave) == [("deny", True)]
    assert answers(project, "git worktree remove --force tree") == [("deny", True)]


def test_a_worktree_in_a_removed_folder_loses_only_its_own_work(project):
    project.git("worktree", "add", "-q", "trees/one")
    project.write("trees/one/draft.txt", "work")
    losses = predict_losses(event_for(project, "rm -r trees"))
    assert [loss.files for loss in losses] == [[], ["draft.txt"]]


def test_claude_is_stopped_only_when_there_is_work_to_lose(repo):
    repo.new("guard").write("a.txt", "one")
    repo.commit()
    steps = bash("git reset --hard"), bash("echo two > a.txt"), bash("git reset --hard")
    turn = repo.claude().run(*steps)
    assert "HEAD is now at" in turn.results[0]
    assert "would lose uncommitted work in 1 file (a.txt)" in turn.results[2]
    assert repo.read("a.txt") == "two\n"


def test_claude_cannot_discard_work_through_a_skill(repo):
    repo.new("guard").write("a.txt", "one")
    skill = "---\ndescription: Tidy up\nallowed-tools: Bash\n---\n!`git reset --hard`\n"
    repo.write(".claude/skills/tidy/SKILL.md", skill)
    repo.commit().write("a.txt", "two")
    turn = repo.claude().run(Use("Skill", {"skill": "tidy"}), allow="Skill")
    assert "1 file (a.txt)" in turn.seen
    assert repo.read("a.txt") == "two"


def test_claude_cannot_discard_a_worktrees_work(repo):
    repo.new("guard").commit()
    enter = Use("EnterWorktree", {"name": "trial"})
    leave = Use("ExitWorktree", {"action": "remove", "discard_changes": True})
    turn = repo.claude().run(enter, bash("echo work > draft.txt"), leave)
    assert "1 file (draft.txt)" in turn.results[2]
    assert repo.read(".claude/worktrees/trial/draft.txt") == "work\n"


@pytest.mark.parametrize(("hooks", "stopped"), [("guard", 1), ("guard,undo", 0)])
def test_a_command_whose_work_is_saved_is_not_reported_as_stopped(repo, hooks, stopped):
    repo.new(hooks).write("a.txt", "one")
    repo.commit().write("a.txt", "two")
    repo.before_bash("git reset --hard")
    assert repo.run("report", "--json").json["hooks"]["commands_stopped"] == stopped
