"""A second release: what people read of it, and whether it arrives."""

import shlex

import pytest

from ccsetup.changes import accepted
from ccsetup.changes.staging import Installed
from ccsetup.repo.target import ACCEPTED, ENGINE, MODULE, SCRIPTS, Target
from ccsetup.templates.changelog import with_release
from support import EDIT, GUARD, Folder, release_untried
from support.docs import blocks, page
from support.fleet import Fleet

STANDARD = 'name = "Platform"\n[hooks]\nrequired = ["guard", "redact", "note"]\n'
NOTE = "def session_start(event):\n    pass\n"


def rules(*numbers, pattern="deploy"):
    rule = '[[options.guard.rules]]\nid = "rule-{0}"\npattern = "{1}-{0}"\nreason = "Why {0}."\n'
    return "".join(rule.format(number, pattern) for number in numbers)


@pytest.fixture
def org(tmp_path, stock):
    Folder(tmp_path).run("org", "init", "standard", "--template", stock.root)
    made = Folder(tmp_path / "standard")
    made.write("standard.toml", STANDARD + rules(*range(40)))
    made.write("hooks/note.py", NOTE)
    made.write("hooks/_helper.py", "")
    release_untried(made, "1.0", "--notes", "The first.")
    return made


@pytest.fixture
def fleet(tmp_path, org):
    return Fleet(tmp_path / "repos", org)


@pytest.fixture
def team(fleet):
    return fleet.member("team", "guard,redact,squeeze")


def test_update_and_the_pull_request_show_notes_and_rules_by_id(org, fleet, team):
    org.write("standard.toml", STANDARD + rules(*range(1, 39), 40) + rules(39, pattern="ship"))
    release_untried(org, "1.1", "--notes", "Stops deploy-40.")
    assert "already" in release_untried(org, "1.1", "--notes", "Stops deploy-40.").out
    org.replace("CHANGELOG.md", "## 1.1", "## Unreleased\r\n\r\nWritten\r\nby hand.\r\n\r\n## 1.1")
    release_untried(org, "1.2")
    assert org.git("status", "--porcelain") == ""

    fleet.run("fleet", "update", "--branch", "hooks")
    for said in (team.git("log", "-1", "hooks"), team.run("update").out):
        for fact in ("New in 1.1", "- Stops deploy-40.", "New in 1.2", "- Written by hand."):
            assert fact in said
        for fact in ("adds `rule-40` (Why 40.)", "removes `rule-0`", "the pattern of `rule-39`"):
            assert fact in said
        assert "The first." not in said
        assert "rule-7" not in said


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Log\n\n## 1.0\n\n- Old.\n", "# Log\n\n## 2.0\n\n- New.\n\n## 1.0\n\n- Old.\n"),
        ("## [2.0] - today\n- Mine.", "## [2.0] - today\n\n- New.\n- Mine.\n"),
        ("## Unreleased\n\n- New.\n", "## 2.0\n\n- New.\n"),
    ],
)
def test_notes_join_what_was_written_by_hand(before, after):
    assert with_release(before, "2.0", ["New."]) == after


def test_a_repository_below_the_minimum_version_is_in_breach(org, fleet, team):
    check = ("status", "--check", "--template", org.root)
    for wrong, cause in (('"1.2"', "is above 1.1"), ("1.1", "in quotes"), ('"new"', "in quotes")):
        org.write("standard.toml", f"minimum-version = {wrong}\n{STANDARD}")
        said = org.refuses("org", "release", "1.1")
        assert "standard.toml, line 1" in said
        assert cause in said
    org.write("standard.toml", f'minimum-version = "1.1"\n{STANDARD}')
    release_untried(org, "1.1")
    release_untried(org, "1.10")
    assert "1.0 is below Platform's minimum version, 1.1" in team.run(*check, status=1).out
    fleet.run("fleet", "status", "--fail-on", "breaches", status=1)
    team.run("status", "--check", "--offline")
    team.run("update", "--ref", "1.1")
    team.run(*check)


def test_any_edit_to_what_a_required_hook_runs_is_a_breach(fleet, team):
    own = [f"{SCRIPTS}{name}" for name in ("run", "dispatch.py", "org/note.py", "org/_helper.py")]
    for name in (GUARD, ENGINE, f"{MODULE}hooks/register.js", *own, f"{SCRIPTS}squeeze.py"):
        original = (team / name).read_bytes()
        team.write(name, original + EDIT.encode())
        breaches = team.run("status", "--json", "--offline").json["breaches"]
        assert [name in each for each in breaches] == ([] if "squeeze" in name else [True])
        team.write(name, original)


def test_with_fetch_the_remotes_default_branch_is_judged(org, fleet):
    repo = fleet.member("late", hooks=None)
    fleet.run("fleet", "update", "--set-up", "--template", org.root, "--branch", "hooks", "--push")
    fleet.remote("late").git("update-ref", "refs/heads/main", "hooks")
    repo.write("app.py", "Work in progress.")
    before = repo.snapshot(), repo.git("status", "--short"), repo.git("rev-parse", "HEAD")
    assert fleet.states("status", status=1) == {"late": "not set up"}
    assert fleet.states("status", "--fetch") == {"late": "ok"}
    assert (repo.snapshot(), repo.git("status", "--short"), repo.git("rev-parse", "HEAD")) == before


def test_a_bad_release_is_taken_back_as_the_guide_says(org, team, tmp_path, monkeypatch):
    monkeypatch.setattr("ccsetup.commands.org.try_template", lambda _: [])
    before = team.snapshot()
    org.append("standard.toml", '[permissions]\ndeny = ["Bash(ls)"]\n')
    org.write("hooks/bad.py", NOTE)
    release_untried(org, "1.1", "--notes", "A mistake.")
    team.run("update")
    here = Folder(tmp_path)
    (steps,) = blocks(page("organisations.md").partition("## Take back")[2], "sh")
    for program, *words in map(shlex.split, steps.splitlines()):
        here.run(*words) if program == "ccsetup" else here.spawn(program, *words)
    assert "Takes back 1.1" in team.run("update").out
    differing = {name for name, file in team.snapshot().items() if before.get(name) != file}
    assert (differing, org.git("status", "--porcelain")) == ({".copier-answers.yml"}, "")


def test_the_advised_push_works(org, tmp_path):
    assert "git remote add origin URL" in release_untried(org, "1.1").out
    org.git("init", "--quiet", "--bare", "../published.git")
    org.git("remote", "add", "origin", "../published.git")
    for version in ("1.2", "1.3"):
        org.spawn(*release_untried(org, version).out.split("`")[-2].split())
        assert version in Folder(tmp_path / "published.git").git("tag")


def test_a_breach_cannot_be_accepted(team):
    for name in (GUARD, f"{SCRIPTS}squeeze.py"):
        team.append(name, EDIT)
    assert "breach of Platform's standard" in team.refuses("accept")
    team.run("accept", "squeeze.py")
    team.write(ACCEPTED, {GUARD: accepted.digest(Installed.at(Target(team.root)), GUARD)})
    assert GUARD in team.run("status", "--check", "--json", status=1).json["edited"]
