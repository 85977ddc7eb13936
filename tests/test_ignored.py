"""Plain `copier update` where git ignores the hooks."""

from pathlib import Path

import pytest

from ccsetup.repo.target import SCRIPTS
from support import EDIT, GUARD


def ignore(repo, place, pattern):
    if place == "global":
        listed = Path.home() / "ignored"
        listed.write_text(f"{pattern}\n")
        repo.git("config", "--global", "core.excludesFile", listed)
    else:
        repo.write(place, f"{pattern}\n")


@pytest.mark.parametrize("pattern", [".claude/", ".claude/hooks/"])
@pytest.mark.parametrize("place", [".gitignore", ".git/info/exclude", "global"])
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
