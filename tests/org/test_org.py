import json
import os
import signal
import subprocess

import pytest

from ccsetup.repo.target import SCRIPTS, SETTINGS, TUNING
from support import (
    CCSETUP,
    GUARD,
    Folder,
    Repository,
    Template,
    posix_only,
    release_untried,
    untagged,
)

STANDARD = """\
name = "Platform {{ 1 / 0 }} é"  # A comment.
version = ""

[hooks]
required = ["guard", "redact"]
default = ["squeeze"]

[permissions]
deny = ["Read(./.env)", "Bash(echo {% x %}:*)"]

[options]
locked = ["guard.git-force-push"]

[options.squeeze]
limit = 6000

[options.redact]
patterns = ['corp_[0-9]{6}']

[[options.guard.rules]]
id = "no-destroy"
pattern = "terraform destroy"
"""
OWN_HOOK = """\
from runtime import add_context


def session_start(event):
    return add_context("Deploys go through the pipeline.")
"""


@pytest.fixture
def org(tmp_path, template):
    Folder(tmp_path).run("org", "init", "org", "--template", template.root)
    return Folder(tmp_path / "org")


def test_a_team_lives_under_the_standard(org, repo):
    org.write("standard.toml", STANDARD)
    org.write("hooks/deploy_note.py", OWN_HOOK)
    org.run("org", "release", "1.0")
    assert org.read("standard.toml") == STANDARD.replace('version = ""', 'version = "1.0"')
    assert (org.git("describe"), org.git("status", "--porcelain")) == ("1.0", "")

    repo.run("new", "--yes", "--template", org.root)
    assert repo.answers["hooks"] == ["squeeze", "redact", "guard"]
    assert repo.settings["permissions"]["deny"] == ["Read(./.env)", "Bash(echo {% x %}:*)"]
    assert repo.fire("SessionStart").context == "Deploys go through the pipeline."
    assert repo.run("config", "get", "squeeze.limit").out == "6000\n"
    repo.run("config", "set", "squeeze.limit", "7000")
    repo.run("config", "set", "redact.patterns", "team_[0-9]{6}")
    assert (
        untagged(repo.after_bash("corp_123456 team_123456").stdout)
        == "[REDACTED:custom] [REDACTED:custom]"
    )
    assert "no-destroy" in repo.before_bash("terraform destroy").out
    repo.run("status", "--check")

    for words in (
        ["remove", "guard"],
        ["uninstall"],
        ["config", "set", "guard.git-force-push", "off"],
        ["config", "set", "redact.enabled", "false", "--local"],
    ):
        assert "Platform {{ 1 / 0 }} é's standard" in repo.refuses(*words)

    repo.tune({"guard": {"git-force-push": "off", "enabled": False}})
    repo.replace(SETTINGS, "Read(./.env)", "Read(./other)")
    assert "git-force-push" in repo.before_bash("git push -f").out
    assert len(repo.run("status", "--check", "--json", status=1).json["breaches"]) == 3

    settings = {**repo.settings, "cleanupPeriodDays": "30", "env": {"CCSETUP_PYTHON": "/bin/true"}}
    settings["hooks"]["PreToolUse"][0]["hooks"][0].update({"async": True, "timeout": 0.01})
    repo.write(SETTINGS, settings)
    repo.write(".claude/settings.local.json", {"disableAllHooks": True})
    void, weakened, hurried, replaced, disabled = repo.run("status", "--json").json["breaches"][3:]
    assert void.startswith("Claude Code ignores settings.json for a fault in line")
    assert weakened.startswith("the PreToolUse handler has its own `async`")
    assert hurried.startswith("the PreToolUse handler has a timeout under")
    assert replaced.startswith("settings.json sets CCSETUP_PYTHON")
    assert disabled.startswith("settings.local.json sets disableAllHooks")


def test_plain_copier_starts_from_the_standard_and_takes_a_release(org, repo):
    org.write("standard.toml", STANDARD)
    release_untried(org, "1.0")
    repo.copier("copy", org.root, ".")
    repo.run("status", "--check")
    repo.tune({"squeeze": {"budget": 3000}}).commit()
    org.replace("standard.toml", '"redact"]', '"redact", "stop-check"]')
    org.replace("standard.toml", "limit = 6000", "limit = 5000\nbudget = 2000")
    org.replace("standard.toml", '"Read(./.env)"', '"Read(./.env)", "Read(./keys/**)"')
    org.write("hooks/deploy_note.py", OWN_HOOK)
    release_untried(org, "1.1")
    repo.copier("update")
    assert "Stop" in repo.wired_events
    assert repo.fire("SessionStart").context
    assert len(repo.settings["permissions"]["deny"]) == 3
    values = [repo.run("config", "get", f"squeeze.{key}").out for key in ("limit", "budget")]
    assert values == ["5000\n", "3000\n"]
    repo.run("status", "--check")


def test_a_stock_repository_moves_to_the_organisation_with_its_edits(org, repo, template):
    repo.new("guard,handoff", "--set", "squeeze.limit=5000").append(GUARD, "# Mine.\n")
    template.fix()
    org.run("org", "upgrade")
    release_untried(org, "1.0")
    assert "org now requires redact" in repo.run("update", "--template", org.root).out
    assert repo.read(GUARD) == template.read(f"template/{GUARD}") + "# Mine.\n"
    assert repo.answers["hooks"] == ["redact", "guard", "handoff"]
    assert (repo.answers["_src_path"], repo.answers["_commit"]) == (str(org.root), "1.0")
    assert json.loads(repo.read(TUNING))["squeeze"] == {"limit": 5000}


def test_a_fault_names_file_and_line_and_releases_nothing(org):
    for old, new, message in [
        (
            '"guard", "redact"',
            '"guard",\n"redcat"',
            "line 6: there is no redcat (did you mean redact?)",
        ),
        ("limit = 6000", "limit = 6", "line 15: squeeze.limit must be from 500"),
        ("limit = 6000", "limt = 6000", "line 15: limt is not known here"),
        ("corp_[0-9]", "corp_[0-9", "line 18: redact.patterns has a bad regular expression"),
        ("git-force-push", "git-push", "line 12: there is no guard.git-push"),
        ('id = "no-destroy"', "", 'line 20: guard.rules has an entry without "id"'),
        ("[permissions]", "[permissions", "line 8: not valid TOML"),
    ]:
        org.write("standard.toml", STANDARD.replace(old, new))
        assert f"standard.toml, {message}" in org.refuses("org", "release", "1.0")
    org.write("standard.toml", STANDARD)
    org.write("hooks/a.py", "\n\ndef (")
    assert "a.py, line 3" in org.refuses("org", "release", "1.0")
    org.write("hooks/a.py", "def session_start(event):\n    1 / 0\n")
    assert "ZeroDivisionError" in org.refuses("org", "release", "1.0", status=1)
    assert org.git("tag") == ""


def test_version_numbers_and_a_standard_saved_on_windows(org):
    org.write("standard.toml", "\ufeff" + STANDARD.replace("\n", "\r\n"))
    release_untried(org, "1.1")
    assert json.loads(org.read("standard.json"))["options"]["squeeze"] == {"limit": 6000}
    assert "already released" in org.refuses("org", "release", "1.1", status=0)
    assert "higher version" in org.refuses("org", "release", "1.0")
    assert "not a version" in org.refuses("org", "release", "next")


def test_upgrade_leaves_the_organisations_files_and_reports_a_clash_in_ours(org, template):
    org.write("standard.toml", STANDARD)
    org.write("hooks/deploy_note.py", OWN_HOOK)
    release_untried(org, "1.0")
    template.fix()
    org.run("org", "upgrade")
    changed = org.git("diff", "--name-only", "1.0").split()
    assert changed == [f"template/{GUARD}", "upstream.toml"]
    assert org.read("upstream.toml").startswith("# The ccsetup")
    org.replace(f"template/{GUARD}", "# A fix.", "# Ours.")
    template.fix(note="# Another fix.\n")
    assert "# Ours." in org.refuses("org", "upgrade", status=1)


def test_upgrade_follows_a_template_that_has_moved(org, template, tmp_path, monkeypatch):
    template.fix()
    org.run("org", "upgrade")
    moved = Template(template.root.rename(tmp_path / "moved"))
    monkeypatch.setenv("CCSETUP_CACHE_DIR", str(tmp_path / "cold"))
    org.run("org", "upgrade", "--template", moved.root)
    assert str(moved.root) in org.git("show", "HEAD:upstream.toml")
    moved.fix(note="# Another fix.\n")
    org.run("org", "upgrade")
    assert org.read(f"template/{GUARD}").startswith("# Another fix.")


def test_init_overwrites_nothing(tmp_path, stock):
    folder = Repository(tmp_path / "org", stock)
    folder.write("README.md", "Mine")
    assert "in the way" in folder.refuses("org", "init", ".", "--template", stock.root)


def everything(folder):
    """Files, index, HEAD and refs, and any lock that was left."""
    index = folder / ".git/index"
    return (
        folder.snapshot(),
        index.exists() and index.read_bytes(),
        folder.read(".git/HEAD"),
        folder.git("for-each-ref"),
        list(folder.root.glob(".git/**/*.lock")),
    )


def sign_with(home, program, what):
    script = Folder(home).write("signer", f"#!/bin/sh\n{program}\n")
    script.chmod(0o755)
    Folder(home).write(".gitconfig", f"[gpg]\nprogram = {script}\n[{what}]\ngpgSign = true\n")


@pytest.fixture
def busy_org(org, template):
    """With an upgrade waiting, and work that is staged, changed and untracked."""
    template.git("rm", "--quiet", f"template/{SCRIPTS}handoff.py")
    (template / f"template/{GUARD}").chmod(0o755)
    template.fix()
    org.write("standard.toml", STANDARD)
    org.write("notes.txt", "Staged.")
    org.git("add", "--all")
    org.append("standard.toml", "# Not staged.\n")
    org.write("hooks/deploy_note.py", OWN_HOOK)
    return org


def test_what_git_cannot_commit_or_tag_changes_nothing(busy_org, home, monkeypatch):
    monkeypatch.setattr("ccsetup.commands.org.try_template", lambda _: [])
    before = everything(busy_org)
    release, upgrade = ("org", "release", "1.0"), ("org", "upgrade")
    for what, words in [("commit", release), ("tag", release), ("commit", upgrade)]:
        sign_with(home, "exit 1", what)
        assert f"git {what} failed" in busy_org.refuses(*words)
        assert everything(busy_org) == before
    (home / ".gitconfig").unlink()
    with monkeypatch.context() as patch:
        patch.setenv("GIT_AUTHOR_NAME", "")
        assert "empty ident" in busy_org.refuses(*release)
    assert everything(busy_org) == before

    busy_org.run(*upgrade)
    busy_org.run(*release)
    assert busy_org.git("status", "--porcelain") == "A  notes.txt"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@posix_only
def test_an_interruption_while_git_signs_changes_nothing(busy_org, home, stop):
    before = everything(busy_org)
    asked = home / "asked"
    os.mkfifo(asked)
    sign_with(home, f"cat {asked}", "commit")
    command = subprocess.Popen([*CCSETUP, "org", "upgrade"], cwd=busy_org.root)
    with asked.open("w"):
        command.send_signal(stop)
        assert command.wait() == 130
    assert everything(busy_org) == before


def test_an_init_that_cannot_commit_leaves_nothing(tmp_path, stock, home):
    sign_with(home, "exit 1", "commit")
    init = ("org", "init", "--template", stock.root)
    Folder(tmp_path).run(*init, "new/org", status=2)
    assert not (tmp_path / "new").exists()

    started = Folder(tmp_path / "started").init()
    started.write("notes.txt", "Staged.")
    started.git("add", "--all")
    before = everything(started)
    started.run(*init, ".", status=2)
    assert everything(started) == before
    assert sorted(os.listdir(started.root)) == [".git", "notes.txt"]


def test_a_damaged_template_is_not_committed_to_the_repository_around_it(org, tmp_path):
    outer = Folder(tmp_path).init()
    (org / ".git/HEAD").unlink()
    assert "Git cannot use" in org.refuses("org", "release", "1.0")
    assert outer.git("for-each-ref") == ""


def test_a_new_standard_starts_with_the_templates_usual_hooks(tmp_path, stock):
    org = Folder(tmp_path / "org")
    Folder(tmp_path).run("org", "init", "org", "--template", stock.root)
    assert 'default = ["squeeze", "undo", "context-watch", "stop-check"]' in org.read(
        "standard.toml"
    )
