"""What a released ccsetup stored opens whole and updates with today's."""

import shutil

import pytest

from ccsetup.packing import TEMPLATE_PATHS
from ccsetup.target import CUSTOM, SETTINGS, TUNING
from support import CCSETUP, CHECKOUT, EDIT, GUARD, USERS_SETTINGS, Folder, Template, without_ours

RELEASES = ["cfbf84ea4a1f4fddbd52269a458862868dee3433"]


class Release(Template):
    """A checkout of this project at a released commit."""

    def ccsetup(self, folder, *words):
        folder.spawn(*CCSETUP, *words, env={"PYTHONPATH": str(self.root)})

    def catch_up(self, stock):
        self.git("rm", "-rq", "--ignore-unmatch", *TEMPLATE_PATHS)
        ignored = shutil.ignore_patterns(".git")
        shutil.copytree(stock.root, self.root, ignore=ignored, dirs_exist_ok=True)
        self.fix()


@pytest.fixture(params=RELEASES, ids=lambda commit: commit[:7])
def release(request, tmp_path):
    if Folder(CHECKOUT).spawn("git", "cat-file", "-e", request.param, status=None).status:
        pytest.skip("this copy of the source lacks the history")
    made = Release(tmp_path / "release").init()
    made.git("fetch", "--quiet", "--no-tags", "--update-shallow", CHECKOUT, "HEAD")
    made.git("reset", "--quiet", "--hard", request.param)
    return made


@pytest.mark.parametrize("plain_copier", [False, True])
def test_an_install_updates(release, repo, stock, plain_copier):
    repo.write(SETTINGS, USERS_SETTINGS)
    choices = ("--hooks", "all", "--set", "squeeze.limit=6000")
    release.ccsetup(repo, "new", *choices, "--template", release.root)
    release.ccsetup(repo, "create", "mine", "--event", "Notification")
    repo.run("status", "--check")
    repo.append(GUARD, EDIT)
    own = {name: repo.read(name) for name in (TUNING, f"{CUSTOM}mine.py")}
    release.catch_up(stock)
    if plain_copier:
        repo.commit().copier("update")
    else:
        repo.run("update")
    assert repo.read(GUARD) == release.read(f"template/{GUARD}") + EDIT
    assert {name: repo.read(name) for name in own} == own
    assert without_ours(repo.settings) == without_ours(USERS_SETTINGS)
    assert repo.run("config", "get", "squeeze.limit").out == "6000\n"
    assert "git-reset" in repo.before_bash("git reset --hard").out


def test_an_organisation_upgrades(release, repo, stock, tmp_path):
    release.ccsetup(Folder(tmp_path), "org", "init", "org", "--template", release.root)
    org = Folder(tmp_path / "org")
    release.ccsetup(org, "org", "release", "1.0")
    release.ccsetup(repo, "new", "--yes", "--template", org.root)
    standard = org.read("standard.toml")
    release.catch_up(stock)
    org.run("org", "upgrade")
    org.run("org", "release", "1.1")
    assert org.read("standard.toml") == standard.replace('version = "1.0"', 'version = "1.1"')
    repo.run("update")
    assert repo.read(GUARD) == release.read(f"template/{GUARD}")
    repo.run("status", "--check")
