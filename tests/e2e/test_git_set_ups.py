"""Git as people really have it: inside a hook, with SHA-256, and with another owner."""

import shlex

import pytest

from ccsetup.engine.system.file_states import fingerprint
from support import CCSETUP, GUARD, Folder, Repository, Template, bash, release_untried
from support.fleet import Fleet


@pytest.fixture
def cold_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CCSETUP_CACHE_DIR", str(tmp_path / "cold"))


def test_status_runs_from_a_git_hook_in_a_linked_worktree(repo, tmp_path):
    repo.new("guard").commit().git("worktree", "add", "--quiet", "../tree")
    hook = f"#!/bin/sh\nexec {shlex.join(CCSETUP)} status --check --offline\n"
    repo.write(".git/hooks/pre-commit", hook).chmod(0o755)
    configuration = repo.read(".git/config")
    tree = Folder(tmp_path / "tree")
    commit = ("git", "-c", "core.hooksPath=../project/.git/hooks", "commit", "--allow-empty", "-ma")
    assert "No drift." in tree.spawn(*commit, env={"CCSETUP_CACHE_DIR": str(tmp_path / "cold")}).err
    assert (tree.git("status", "--short"), repo.read(".git/config")) == ("", configuration)


def test_with_sha256_as_the_default_the_bundled_template_works(tmp_path, cold_cache, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    repo = Repository(tmp_path / "app", None).init()
    repo.run("new", "--hooks", "guard")
    repo.run("status", "--check", "--offline")
    Folder(tmp_path).run("org", "init", "standard")
    release_untried(Folder(tmp_path / "standard"), "2.0.0")


def test_a_sha256_template_updates_a_sha256_fleet(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    template = Template.from_checkout(tmp_path / "template")
    fleet = Fleet(tmp_path / "fleet", template)
    repo = fleet.member("app", "guard,undo")
    monkeypatch.delenv("GIT_DEFAULT_HASH")
    template.fix()
    fleet.write("fleet.toml", f'repositories = ["{fleet.remote("app").root.as_uri()}"]')
    fleet.run("fleet", "update", "--manifest", "fleet.toml", "--branch", "hooks", "--push")
    assert fleet.remote("app").git("show", f"hooks:{GUARD}").startswith("# A fix.")

    repo.write("app.py", "work\n")
    before = fingerprint(str(repo.root))
    repo.git("add", "app.py")
    assert fingerprint(str(repo.root)) == before
    repo.claude().run(bash("git reset --hard"))
    repo.run("undo", "--yes")
    assert repo.read("app.py") == "work\n"


def test_a_repository_that_git_refuses_is_named(repo, monkeypatch):
    repo.new("guard,undo").commit()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    (finding,) = repo.run("doctor", "--json", status=1).json["findings"]
    assert finding["id"] == "git-refuses"
    assert f"safe.directory {repo.root}" in finding["fix"]
    assert "ownership" in repo.before_bash("git reset --hard").specific["permissionDecisionReason"]
