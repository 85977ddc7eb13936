"""ccsetup as people install it: outside the checkout, with no network."""

import ast
import re
import shutil
import sys
from importlib.metadata import packages_distributions

import pytest
import tomlkit
from packaging.utils import canonicalize_name

from ccsetup.repo.target import SETTINGS
from ccsetup.templates.packing import CHANGELOG, TEMPLATE_PATHS
from support import CHECKOUT, EDIT, GUARD, USERS_SETTINGS, Template, bash, without_ours

SOURCE = (*TEMPLATE_PATHS, "ccsetup", "pyproject.toml", "hatch_build.py", "README.md", "LICENSE")
SOURCE += (CHANGELOG,)


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setenv("CCSETUP_CACHE_DIR", str(tmp_path / "cache"))
    return Template.from_checkout(tmp_path / "source", SOURCE)


def build(source, kind):
    return source / source.spawn(sys.executable, "-m", "hatchling", "build", "-t", kind).out.strip()


def install(source, requirement):
    site = source.root.parent / "site"
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-compile")
    source.spawn(sys.executable, "-m", "pip", "install", *offline, "--target", site, requirement)
    return site / "bin/ccsetup"


def test_from_a_wheel_to_claude_code_and_on_to_a_fix(source, repo):
    source.append(f"template/{GUARD}", "# Not committed.\n")
    ccsetup = install(source, build(source, "wheel"))
    source.git("checkout", "--", "template")
    away = source.root.rename(source.root.with_name("away"))
    repo.write(SETTINGS, USERS_SETTINGS)
    assert "known only by a local path" in repo.spawn(ccsetup, "new", "--hooks", "guard").out
    repo.spawn(ccsetup, "status", "--check")
    away.rename(source.root)
    assert "git-history" in repo.claude().run(bash("git gc --prune=now")).results[0]
    assert repo.spawn(ccsetup, "replay", "--json").json["hooks"]["guard"]["stopped"] == 1

    repo.append(GUARD, EDIT)
    repo.commit()
    source.fix()
    repo.spawn(sys.executable, "-m", "copier", "update", "--defaults", env={"PYTHONPATH": ""})
    assert repo.read(GUARD) == source.read(f"template/{GUARD}") + EDIT
    assert without_ours(repo.settings) == without_ours(USERS_SETTINGS)


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_every_imported_package_is_declared():
    project = tomlkit.parse((CHECKOUT / "pyproject.toml").read_text())["project"]
    declared = {re.match(r"[\w-]+", each)[0] for each in project["dependencies"]}
    imported = {name for path in CHECKOUT.glob("ccsetup/**/*.py") for name in imported_by(path)}
    providers = packages_distributions()
    needed = {canonicalize_name(providers[name][0]) for name in imported & set(providers)}
    assert needed - {"ccsetup"} == declared


def test_from_a_git_url_it_records_that_url(source, repo):
    url = f"git+{source.root.as_uri()}"
    repo.spawn(install(source, url), "new", "--hooks", "guard")
    assert repo.answers["_src_path"] == url
    assert source.git("rev-parse", "HEAD").startswith(repo.answers["_commit"])


def test_an_sdist_records_the_remote_without_its_credentials(source, repo):
    source.git("remote", "add", "origin", "https://me:word@127.0.0.1/ccsetup.git")
    source.git("update-ref", "refs/remotes/origin/main", "HEAD")
    said = repo.spawn(install(source, build(source, "sdist")), "new", "--hooks", "guard").out
    assert repo.answers["_src_path"] == "https://127.0.0.1/ccsetup.git"
    assert "local path" not in said


def test_a_copy_with_no_history_installs_and_can_move_to_a_real_source(source, repo, template):
    shutil.rmtree(source / ".git")
    ccsetup = install(source, source.root)
    assert "no git history" in repo.spawn(ccsetup, "new", "--hooks", "guard").out
    assert "Already up to date" in repo.spawn(ccsetup, "update").out
    repo.spawn(ccsetup, "update", "--template", template.fix().root)
    assert repo.read(GUARD).startswith("# A fix.")
