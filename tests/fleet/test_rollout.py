"""Bringing a fleet onto a standard. The remotes are local."""

import json
import os
import re
import shlex
import shutil

import pytest

from ccsetup.repo.target import ANSWERS, SECOND_ANSWERS, SETTINGS, TUNING
from support import GUARD, USERS_SETTINGS, Folder, needs, release_untried
from support.docs import blocks, page
from support.fleet import Fleet
from support.forge import GITHUB

STANDARD = """name = "Platform"
[hooks]
required = ["guard", "protect"]
default = ["stop-check", "session-start"]
[permissions]
allow = ["Bash(make test)"]
[options.guard]
git-clean = "deny"
"""


@pytest.fixture
def standard(tmp_path, template):
    Folder(tmp_path).run("org", "init", tmp_path / "org", "--template", template.root)
    org = Folder(tmp_path / "org")
    org.write("standard.toml", STANDARD)
    release_untried(org, "1.0")
    return org


def publish(repo):
    repo.commit().git("push", "--quiet", "origin", "main")


def test_a_mixed_fleet_reaches_the_standard(fleet, template, standard):
    bare, edited = fleet.member("bare", hooks=None), fleet.member("edited")
    bare.write("pyproject.toml", "[tool.black]\n[tool.pytest.ini_options]\n")
    bare.write("packages/web/yarn.lock", "")
    bare.write("uv.lock", "")
    bare.write(ANSWERS, "_src_path: another\n")
    bare.write(TUNING, {"protect": {"branches": ["release"]}})
    (bare / ".link").symlink_to("app.py")
    publish(bare)
    edited.append(GUARD, "# Mine.\n")
    publish(edited)
    shutil.rmtree(template.root)  # What is being left may be gone.
    onto = ("--template", standard.root)
    states = fleet.states("status", *onto, status=1)
    assert states == {"bare": "not set up", "edited": "other template"}
    assert fleet.states("update", *onto, "--dry-run")["bare"] == "not set up"

    rows = fleet.rows("update", *onto, "--set-up", "--branch", "hooks")
    assert (rows["bare"]["set_up"], rows["edited"]["kept_edits"]) == (True, [GUARD])
    fleet.run("fleet", "update", *onto, "--set-up")
    for repo in (bare, edited):
        assert repo.commit().git("diff", "--stat", "main", "hooks") == ""
    assert json.loads(bare.read(TUNING))["protect"] == {
        "branches": ["release"],
        "paths": ["uv.lock", "yarn.lock"],
    }
    assert json.loads(bare.read(TUNING))["session-start"]["setup"].startswith("uv sync")
    assert "stop-check" in bare.read(SECOND_ANSWERS)
    assert "pytest" not in bare.read(TUNING)
    assert bare.read(ANSWERS) == "_src_path: another\n"
    assert bare.settings["permissions"]["deny"] == USERS_SETTINGS["permissions"]["deny"]
    assert "stop-check.command 'uv run pytest -q'" in bare.git("log", "-1", "hooks")
    told = edited.git("log", "-1", "hooks")
    for fact in ("Platform 1.0", "required hook `protect`", "`guard.git-clean`", GUARD):
        assert fact in told
    for repo in (bare, edited):
        assert "Adds `Bash(make test)` to `permissions.allow`" in repo.git("log", "-1", "hooks")

    spelled = ("--template", f"{standard.root.as_uri()}/")
    fleet.run("fleet", "status", *spelled, "--fail-on", "not-set-up,other-template,behind,broken")
    fleet.run("fleet", "status", "--fail-on", "breaches, edited", status=1)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("status --fail-on behind,late", "not-set-up"),
        ("status --fail-on other-template", "needs --template"),
        ("update --pr", "needs --branch"),
        ("update --branch a --draft", "need --pr"),
        ("update --template nowhere", "cannot be reached"),
    ],
)
def test_bad_usage_is_refused_once(fleet, words, said):
    Folder(fleet / "a").init()
    assert fleet.refuses("fleet", *words.split()).count(said) == 1


def test_a_branch_is_written_through_the_links_that_stay_in_the_repository(fleet, template):
    whole, skills, outward = (fleet.member(name, hooks=None) for name in ("a", "b", "c"))
    whole.git("mv", ".claude", "shared")
    (whole / ".claude").symlink_to("shared")
    for repo, goal in ((skills, "../.agents/skills"), (outward, "../../a")):
        repo.write(".agents/skills/mine/SKILL.md", "Mine.\n")
        (repo / ".claude/skills").symlink_to(goal)
    for repo in (whole, skills, outward):
        publish(repo)
    words = ("update", "--template", template.root, "--set-up")
    assert "link" in fleet.rows(*words, "--branch", "hooks", status=1)["c"]["detail"]
    assert outward.git("branch", "--list", "hooks") == ""
    assert fleet.states(*words, "--branch", "hooks", "a", "b") == {"a": "current", "b": "current"}
    fleet.run("fleet", *words, "a", "b")
    for repo in (whole, skills):
        assert repo.commit().git("diff", "--stat", "main", "hooks") == ""


def test_a_fault_on_a_branch_is_named_by_its_path_in_the_repository(fleet, template):
    repo = fleet.member("a", hooks=None)
    repo.write(SETTINGS, "{,}")
    publish(repo)
    words = ("update", "--template", template.root, "--set-up", "--branch", "hooks")
    assert fleet.rows(*words, status=1)["a"]["detail"].startswith(f"{SETTINGS} is not valid")


@needs("ssh-keygen")
def test_commits_are_signed_and_a_bad_key_fails_one_repository(fleet, template, home):
    keys = Folder(home)
    keys.spawn("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home / "key")
    signers = keys.write("signers", f"test@localhost {keys.read('key.pub')}")
    good, bad = fleet.member("good"), fleet.member("bad")
    for repo, key in ((good, "key"), (bad, "lost")):
        repo.git("config", "commit.gpgsign", "yes")
        repo.git("config", "gpg.format", "ssh")
        repo.git("config", "user.signingkey", home / key)
    template.fix()
    rows = fleet.rows("update", "--branch", "hooks", "--push", status=1)
    good.git("-c", f"gpg.ssh.allowedSignersFile={signers}", "verify-commit", "origin/hooks")
    assert "lost" in rows["bad"]["detail"]
    assert bad.git("branch", "--all", "--list", "*hooks") == ""


def test_the_documented_walk(tmp_path, template, forge, monkeypatch):
    # Stands in for the template that an installed ccsetup carries.
    bundled = (template.root / ".git", template.root.as_uri())
    monkeypatch.setattr("ccsetup.templates.bundle.unpack", lambda: bundled)
    monkeypatch.setattr("ccsetup.commands.org.try_template", lambda _: [])
    here, fleet = Folder(tmp_path), Fleet(tmp_path / "repos", template)
    teams = [fleet.member("api"), fleet.member("web", hooks=None)]
    for team in teams:
        fleet.host(team.root.name, f"https://{GITHUB}/shop/{team.root.name}")
    here.git("init", "--bare", "--initial-branch=main", "published.git")
    monkeypatch.setenv("STANDARD", (here / "published.git").as_uri())
    monkeypatch.setenv("MARKETPLACE", (here / "marketplace.git").as_uri())
    here.git("init", "--bare", "marketplace.git")
    monkeypatch.setenv("PWD", str(tmp_path))
    text = page("organisations.md").partition("## Later releases")[0]
    (check,) = re.findall(r'ccsetup (status --check .*"\$STANDARD")', text)
    check = shlex.split(os.path.expandvars(check))

    for line in "".join(blocks(text, "sh")).splitlines():
        program, *words = shlex.split(os.path.expandvars(line))
        done = here.run(*words) if program == "ccsetup" else here.spawn(program, *words)
        if "init" in words:
            here.write("standard/standard.toml", *blocks(text, "toml"))
        if "--pr" in words:
            for team in teams:
                team.run(*check, status=1)
                team.git("merge", "--ff-only", "origin/hooks")
                team.run(*check)
                team.git("push", "origin", "main")
    assert list(done.json["enabledPlugins"].values()) == [True]
    assert "Read(./.env)" in done.json["permissions"]["deny"]
    assert [len(pulls) for pulls in forge.pulls.values()] == [1, 1]
