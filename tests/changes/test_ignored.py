"""Plain `copier update` where git ignores the hooks."""

from pathlib import Path

import pytest

from ccsetup.repo.target import SCRIPTS
from support import EDIT, GUARD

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
    said = repo.run("status", "--check").out
    assert WARNING in said
    assert "No drift." in said
    repo.git("add", "--force", ".claude")
    assert WARNING not in repo.run("status", "--check").out


def test_no_warning_where_only_the_settings_are_ignored(repo):
    ignore(repo, ".gitignore", "settings.json")
    assert WARNING not in repo.new("guard").run("status").out
