"""A template that has moved, or gone, strands nobody."""

import shutil

import pytest

from ccsetup.repo.target import SCRIPTS, SETTINGS
from support import EDIT, GUARD, USERS_SETTINGS, Template


@pytest.fixture
def cold_cache(tmp_path, monkeypatch):
    return lambda: monkeypatch.setenv("CCSETUP_CACHE_DIR", str(tmp_path / "cold"))


@pytest.mark.parametrize("tagged", [False, True])
def test_update_follows_it_to_its_new_place(repo, template, tmp_path, cold_cache, tagged):
    if tagged:
        template.git("tag", "1.0")
    repo.new("guard", template=template).append(GUARD, EDIT)
    moved = Template(template.root.rename(tmp_path / "moved")).fix()
    moved.git("tag", "1.1")
    cold_cache()
    assert "update --template NEW" in repo.refuses("update")
    repo.run("update", "--template", "../moved" if tagged else "moved")  # From -C, or from here.
    assert repo.read(GUARD) == moved.read(f"template/{GUARD}") + EDIT
    assert (repo.answers["_src_path"], repo.answers["_commit"]) == (str(moved.root), "1.1")


def test_a_new_place_without_the_installed_version_is_refused(repo, template, stock, cold_cache):
    repo.new("guard", template=template.fix())
    shutil.rmtree(template.root)
    cold_cache()
    assert "installed version" in repo.refuses("update", "--template", stock.root)


def test_uninstall_needs_no_template_when_forced(repo, template, cold_cache):
    repo.write(SETTINGS, USERS_SETTINGS)
    repo.write(f"{SCRIPTS}notes.txt", "Not the template's.\n")
    before = repo.snapshot()
    repo.new("all", template=template).append(GUARD, EDIT)
    shutil.rmtree(template.root)
    cold_cache()
    assert "--force" in repo.refuses("uninstall")
    repo.run("uninstall", "--force")
    assert repo.snapshot() == before


def test_a_relative_source_starts_from_the_repository(repo, template, monkeypatch):
    repo.copier("copy", "--data", 'hooks=["guard"]', "../template", ".")
    assert repo.answers["_src_path"] == "../template"
    template.fix()
    monkeypatch.chdir(repo / ".claude")
    repo.run("update")
    assert repo.read(GUARD).startswith("# A fix.")
    assert repo.answers["_src_path"] == "../template"
