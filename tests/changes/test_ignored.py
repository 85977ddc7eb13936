"""Where git ignores the hooks, or a part of them."""

from pathlib import Path

import pytest

from ccsetup.repo.target import CUSTOM, MODULE, SCRIPTS, SETTINGS
from support import CCSETUP, EDIT, GUARD, PERSONAL
from support.fleet import Fleet
from support.terminal import ENTER, Terminal

WARNING = "Git ignores the scripts"
each_way_to_ignore = pytest.mark.parametrize(
    ("place", "pattern"),
    [(".gitignore", ".claude/"), (".git/info/exclude", ".claude/hooks/"), ("global", ".claude/")],
)


def ignore(repo, place, pattern):
    if place == "global":
        listed = Path.home() / "ignored"
        listed.write_text(f"{pattern}\n")
        repo.git("config", "--global", "core.excludesFile", listed)
    else:
        repo.write(place, f"{pattern}\n")


@each_way_to_ignore
def test_untracked_scripts_stay_and_are_updated(repo, template, place, pattern):
    ignore(repo, place, pattern)
    repo.new("guard,squeeze", template=template).commit()
    (repo / f"{SCRIPTS}squeeze.py").unlink()
    before = set(repo.snapshot())
    template.fix()
    repo.copier("update")
    assert set(repo.snapshot()) == before
    assert repo.read(GUARD).startswith("# A fix.")


def test_tracked_scripts_keep_edits_and_deletions(repo, template):
    repo.new("guard,squeeze", template=template)
    repo.append(GUARD, EDIT)
    (repo / f"{SCRIPTS}squeeze.py").unlink()
    repo.commit()
    ignore(repo, "global", ".claude/")
    before = set(repo.snapshot())
    template.fix()
    repo.copier("update")
    assert set(repo.snapshot()) == before
    assert repo.read(GUARD) == template.read(f"template/{GUARD}") + EDIT


@each_way_to_ignore
def test_new_and_status_warn_until_the_scripts_are_tracked(repo, stock, place, pattern):
    ignore(repo, place, pattern)
    assert WARNING in repo.run("new", "--hooks", "guard", "--template", stock.root).out
    is_half_shared = pattern != ".claude/"
    assert WARNING in repo.run("status", "--check", status=int(is_half_shared)).out
    repo.git("add", "--force", ".claude")
    assert WARNING not in repo.run("status", "--check").out


def test_no_warning_where_only_the_settings_are_ignored(repo):
    ignore(repo, ".gitignore", "settings.json")
    assert WARNING not in repo.new("guard").run("status").out


@pytest.mark.parametrize(
    ("patterns", "lacking"),
    [
        (".claude/*\n!.claude/hooks/", [SETTINGS, f"{MODULE}hooks/register.js"]),
        (".claude/skills", [f"{MODULE}hooks/register.js"]),
        ("*.json", [SETTINGS, f"{SCRIPTS}catalog.json"]),
        ("custom/", [f"{CUSTOM}mine.py"]),
    ],
)
def test_each_file_that_a_clone_would_lack_is_named(repo, patterns, lacking):
    ignore(repo, ".gitignore", patterns)
    repo.write(f"{CUSTOM}mine.py", "def session_start(event):\n    pass\n")
    said = [repo.run("new", "--hooks", "redact", "--template", repo.template.root).out]
    repo.commit()
    said += [repo.run(*words, status=1).out for words in (["status", "--check"], ["doctor"])]
    said.append(repo.run("fleet", "status", status=1).out)
    assert all(name in text for name in lacking for text in said)

    lines = [line for line in said[1].splitlines() if line.startswith(("!/", "/"))]
    repo.append(".gitignore", "\n".join(lines))
    repo.commit().git("clone", "--quiet", ".", "../clone")
    assert repo.run("status", "--check", "--json").json["ignored"] == []
    repo.run("-C", repo / "../clone", "status", "--check")


def assert_shares_only_the_hooks(repo):
    personal = [PERSONAL, ".claude/notes.md", ".claude/skills/mine/SKILL.md", ".claude/hooks/a.sh"]
    later = [f"{SCRIPTS}later.py", SETTINGS, f"{MODULE}hooks/register.js", ".claude/ccsetup.json"]
    assert repo.git("check-ignore", "--no-index", *personal, *later).splitlines() == personal


def test_the_wizard_offers_the_lines_that_share_the_hooks(repo):
    repo.write(".gitignore", "\ufeff.claude/\r\ndist")
    terminal = Terminal([*CCSETUP, "new", "--template", repo.template.root], repo.root)
    terminal.at("Which hooks?", ENTER).at("Add them?", ENTER)
    assert terminal.at("Write these?", ENTER).finish() == 0
    assert repo.read(".gitignore").startswith("\ufeff.claude/\r\ndist\r\n\r\n#")
    assert_shares_only_the_hooks(repo)


def test_a_rollout_brings_those_lines(tmp_path, stock):
    fleet = Fleet(tmp_path / "fleet", stock)
    repo = fleet.member("app", hooks=None)
    repo.write(".gitignore", ".claude\n")
    repo.commit().git("push", "--quiet", "origin", "main")
    fleet.run("fleet", "update", "--set-up", "--template", stock.root, "--branch", "hooks")
    repo.git("switch", "--quiet", "hooks")
    assert "`!/.claude/settings.json`" in repo.git("log", "-1")
    assert_shares_only_the_hooks(repo)
