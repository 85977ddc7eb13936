"""What a released ccsetup stored opens whole and updates with today's."""

import os
import shutil

import pytest

from ccsetup.repo.target import CUSTOM, SCRIPTS, SETTINGS, TUNING
from support import (
    EDIT,
    GUARD,
    USERS_SETTINGS,
    Folder,
    Repository,
    bash,
    release_untried,
    secret,
    without_ours,
)
from support.releases import RELEASES, Release

OWN_HOOK = f"{CUSTOM}lint.py"  # A built-in hook has had this name since format 2.
OWN_BRIEFING = """from runtime import add_context

def session_start(event):
    return add_context("Ours.")
"""
EDITED = f"{SCRIPTS}dispatch.py"


def only(name):
    return pytest.mark.parametrize("release", [RELEASES[name]], ids=[name], indirect=True)


def by_copier(repo):
    repo.commit().copier("update")


def by_ccsetup(repo):
    repo.run("update")


@only("format 2")
@pytest.mark.parametrize("update", [by_copier, by_ccsetup])
def test_all_that_format_2_stores_survives_an_update(release, repo, stock, update):
    adopted = {"type": "command", "command": "echo Adopted."}
    repo.write(SETTINGS, {"hooks": {"UserPromptSubmit": [{"hooks": [adopted]}]}})
    settings = repo.read(SETTINGS)
    choices = ("--hooks", "all", "--set", "guard.publish=deny")
    release.ccsetup(repo, "new", *choices, "--template", release.root)
    release.ccsetup(repo, "adopt", "--all")
    release.ccsetup(repo, "create", "in-python", "--event", "Notification")
    release.ccsetup(repo, "create", "in-sh", "--event", "PreToolUse", "--language", "sh")
    repo.append(GUARD, EDIT)
    repo.write("notes.txt", "Committed.\n")
    repo.commit().write("notes.txt", "Saved.\n")
    assert "ccsetup saved" in repo.before_bash("git reset --hard").context
    repo.git("reset", "--hard")
    own = {name: file for name, file in repo.snapshot().items() if name.startswith(CUSTOM)}

    release.catch_up(stock)
    update(repo)

    assert repo.read(GUARD) == release.read(f"template/{GUARD}") + EDIT
    assert own.items() <= repo.snapshot().items()
    assert "rule publish" in repo.before_bash("npm publish").out
    assert "Adopted." in repo.fire("UserPromptSubmit").context
    assert "waiting for you" in repo.fire("Notification").out
    results = repo.run("test", "--json").json["results"]
    assert {"in-python", "in-sh"} <= {each["hook"] for each in results}
    repo.run("undo")
    assert repo.read("notes.txt") == "Saved.\n"
    repo.run("uninstall", "--force")
    assert repo.read(SETTINGS) == settings


@only("format 1")
@pytest.mark.parametrize("update", [by_copier, by_ccsetup])
def test_an_install_updates(release, repo, stock, update):
    repo.write(SETTINGS, USERS_SETTINGS)
    choices = ("--hooks", "all", "--set", "squeeze.limit=6000")
    release.ccsetup(repo, "new", *choices, "--template", release.root)
    release.ccsetup(repo, "create", "lint", "--event", "Notification")
    repo.run("config", "set", "lint.tool", "mine")
    repo.run("status", "--check")
    repo.append(EDITED, EDIT)
    hooks = repo.answers["hooks"]
    own = {name: repo.read(name) for name in (TUNING, OWN_HOOK)}
    release.catch_up(stock)
    update(repo)
    assert repo.read(EDITED) == release.read(f"template/{EDITED}") + EDIT
    assert {name: repo.read(name) for name in own} == own
    assert repo.answers["hooks"] == hooks
    assert without_ours(repo.settings) == without_ours(USERS_SETTINGS)
    assert repo.run("config", "get", "squeeze.limit").out == "6000\n"
    assert "git-force-push" in repo.before_bash("git push --force").out
    assert "waiting for you" in repo.fire("Notification").out
    status = repo.run("status", "--json").json
    assert (status["edited"], status["missing"], status["wiring"]) == ([EDITED], [], [])
    assert status["tuning"] == []
    assert "lint.tool" not in repo.run("replay", "--json", os.devnull).out
    assert "lint.py. Rename" in repo.refuses("add", "lint")


@pytest.mark.parametrize("route", ["copier", "ccsetup", "released ccsetup"])
def test_an_update_leaves_what_a_new_install_has(release, repo, stock, tmp_path, route):
    old_program = Release(shutil.copytree(release.root, tmp_path / "old program"))
    release.ccsetup(repo, "new", "--hooks", "guard,redact", "--template", release.root)
    repo.commit().before_bash("git push --force")  # This leaves bytecode.
    release.catch_up(stock)
    if route == "copier":
        assert "Restart your Claude Code sessions" in repo.copier("update").said
    elif route == "ccsetup":
        assert "Restart running Claude Code sessions" in repo.run("update").out
        assert not list(repo.root.rglob("*.pyc"))
    else:
        old_program.ccsetup(repo, "update")
    fresh = Repository(tmp_path / "fresh", release).init().new("guard,redact")
    assert repo.settings == fresh.settings
    assert repo.shared_files().keys() == fresh.shared_files().keys()
    assert secret() not in repo.after_bash(secret()).stdout
    assert repo.run("status", "--check", "--json").json["lost_edits"] == []
    if route == "copier":
        release.fix()
        assert "Restart" not in repo.commit().copier("update").said


def test_an_edit_to_a_file_that_is_now_in_the_engine(release, repo, stock, tmp_path):
    moved = f"{SCRIPTS}runtime/event.py"
    release.ccsetup(repo, "new", "--hooks", "guard", "--template", release.root)
    repo.append(moved, EDIT)
    twin = Repository(shutil.copytree(repo.commit().root, tmp_path / "twin"), release)
    release.catch_up(stock)

    assert f"Conflict in {moved}" in repo.refuses("update", status=1)
    repo.run("update", "--conflict", "mine")
    assert f"+{EDIT}" in repo.read(".claude/ccsetup-edits/runtime/event.py.patch")
    assert not (repo / SCRIPTS / "runtime").exists()
    assert repo.run("status", "--json").json["lost_edits"] == []

    twin.copier("update")
    for _ in range(3):
        (lost,) = twin.run("status", "--json").json["lost_edits"]
        assert lost["file"] == moved
        assert twin.git("show", f"{lost['commit']}:./{moved}").endswith(EDIT.strip())
        twin.commit()


@only("format 1")
def test_an_update_leaves_no_hook_dead(release, repo, stock):
    release.ccsetup(repo, "new", "--hooks", "guard", "--template", release.root)
    repo.append(GUARD, EDIT)
    release.catch_up(stock)
    assert "it cannot run" in repo.refuses("update", "--conflict", "mine", status=1)
    repo.run("update", "--conflict", "theirs")
    assert "git-force-push" in repo.before_bash("git push --force").out


@only("format 1")
def test_an_install_is_managed_before_it_updates(release, repo):
    release.ccsetup(repo, "new", "--hooks", "guard,redact", "--template", release.root)
    repo.run("add", "squeeze")
    assert "Run `ccsetup update` first" in repo.refuses("add", "undo")
    repo.run("config", "set", "squeeze.limit", "6000")
    tried = {each["case"] for each in repo.run("test", "--json").json["results"]}
    assert tried >= {"PreToolUse", "PostToolUse"}
    repo.run("status", "--check")
    repo.run("uninstall")
    assert set(repo.snapshot()) == {TUNING}


def test_a_user_level_install_updates(release, repo, stock, home):
    user = Folder(home / ".claude")
    user.write("settings.json", USERS_SETTINGS)
    choices = ("--hooks", "guard,squeeze", "--set", "squeeze.limit=6000")
    release.ccsetup(repo, "new", "--user", *choices, "--template", release.root)
    edited = EDITED.removeprefix(".claude/")
    user.append(edited, EDIT)
    release.catch_up(stock)
    repo.run("update", "--user")
    assert user.read(edited) == release.read(f"template/{EDITED}") + EDIT
    assert repo.run("config", "get", "squeeze.limit", "--user").out == "6000\n"
    at_home = Repository(home, release)
    assert without_ours(at_home.settings) == without_ours(USERS_SETTINGS)
    assert "git-force-push" in at_home.before_bash("git push --force").out


@pytest.mark.parametrize("released", ["the user level", "the project"])
def test_the_two_levels_work_together_across_versions(release, repo, released):
    user_level = ("new", "--user", "--hooks", "guard", "--template")
    project = ("new", "--hooks", "redact", "--template")
    old, new = (user_level, project) if released == "the user level" else (project, user_level)
    release.ccsetup(repo, *old, release.root)
    repo.run(*new, repo.template.root)
    assert "git-force-push" in repo.before_bash("git push --force").out


@pytest.mark.parametrize("released", ["the user level", "the project"])
def test_the_user_level_masks_for_a_project_of_another_version(release, repo, released):
    user_level = ("new", "--user", "--hooks", "redact", "--template")
    project = ("new", "--hooks", "squeeze", "--template")
    old, new = (user_level, project) if released == "the user level" else (project, user_level)
    release.ccsetup(repo, *old, release.root)
    repo.run(*new, repo.template.root)
    repo.write("notes.txt", secret())
    (seen,) = repo.claude().run(bash("cat notes.txt")).results
    assert seen.count("[REDACTED:") == 1


def test_an_organisation_upgrades(release, repo, stock, tmp_path):
    release.ccsetup(Folder(tmp_path), "org", "init", "org", "--template", release.root)
    org = Folder(tmp_path / "org")
    org.replace("standard.toml", "\ndeny = []", '\ndeny = ["Read(./.env)"]')
    # In format 1 an organisation could take a name that a built-in hook has now.
    own = "session-start" if release.git("rev-parse", "HEAD") == RELEASES["format 1"] else "brief"
    org.replace("standard.toml", "\nrequired = [", f'\nrequired = ["{own}", ')
    org.write(f"hooks/{own.replace('-', '_')}.py", OWN_BRIEFING)
    release.ccsetup(org, "org", "release", "1.0")
    release.ccsetup(repo, "new", "--yes", "--template", org.root)
    repo.append(EDITED, EDIT)
    twin = Repository(shutil.copytree(repo.root, tmp_path / "twin"), org)
    standard = org.read("standard.toml")
    release.catch_up(stock)
    org.run("org", "upgrade")
    release_untried(org, "1.1")
    assert org.read("standard.toml") == standard.replace('version = "1.0"', 'version = "1.1"')
    assert "New in ccsetup 0.2.0:" in repo.run("update").out
    by_copier(twin)
    for team in (repo, twin):
        assert team.read(GUARD) == release.read(f"template/{GUARD}")
        assert team.read(EDITED) == release.read(f"template/{EDITED}") + EDIT
        assert team.settings["permissions"]["deny"] == ["Read(./.env)"]
        assert team.fire("SessionStart").context == "Ours."
        status = team.run("status", "--json").json
        assert (status["version"], status["wiring"]) == ("1.1", [])
        assert [each.partition(",")[0] for each in status["breaches"]] == [EDITED]
