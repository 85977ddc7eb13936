"""Bringing a fleet onto a standard. The remotes are local, and a script plays gh and glab."""

import json
import os
import re
import shlex
import shutil
import sys
from itertools import pairwise

import pytest

from ccsetup.fleet import rate_limit
from ccsetup.fleet.members import Member
from ccsetup.fleet.pull_requests import PullRequests
from ccsetup.repo.target import ANSWERS, SECOND_ANSWERS, SETTINGS, TUNING
from support import CHECKOUT, GUARD, USERS_SETTINGS, Folder, needs, release_untried
from support.docs import blocks, page
from support.fleet import Fleet

STANDARD = """name = "Platform"
[hooks]
required = ["guard", "protect"]
default = ["stop-check", "session-start"]
[permissions]
allow = ["Bash(make test)"]
[options.guard]
git-clean = "deny"
"""
PULL_REQUESTS = ("update", "--branch", "hooks", "--pr")


@pytest.fixture
def standard(tmp_path, template):
    Folder(tmp_path).run("org", "init", tmp_path / "org", "--template", template.root)
    org = Folder(tmp_path / "org")
    org.write("standard.toml", STANDARD)
    release_untried(org, "1.0")
    return org


class Forge(Folder):
    def install(self, *programs):
        script = (CHECKOUT / "tests/support/forge_stand_in.py").read_text()
        for program in programs:
            self.write(program, f"#!{sys.executable} -S\n{script}").chmod(0o755)

    def __getitem__(self, key):
        return json.loads(self.read("forge.json"))[key]

    def __setitem__(self, key, value):
        self.write("forge.json", {**json.loads(self.read("forge.json")), key: value})

    def set_state(self, name, state):
        pulls = self["pulls"]
        pulls[name][-1]["state"] = state
        self["pulls"] = pulls


@pytest.fixture
def forge(tmp_path, monkeypatch):
    """PATH holds nothing else that could reach a host."""
    made = Forge(tmp_path / "forge")
    made.write("forge.json", {"calls": [], "pulls": {}, "refusals": {}})
    (made / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(made.root))
    return made


def host(fleet, name, url):
    """Give origin a host's URL, which git turns back into the local remote."""
    repo = Folder(fleet / name)
    repo.git("config", f"url.{fleet.remote(name).root}.insteadOf", url)
    repo.git("config", "remote.origin.url", url)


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


def test_each_repository_gets_one_pull_request(fleet, template, forge):
    forge.install("gh", "glab")
    for name in "ab":
        fleet.member(name)
    host(fleet, "a", "git@github.invalid:shop/a.git")
    host(fleet, "b", "https://gitlab.invalid/shop/group/b.git")
    template.fix().git("tag", "1.1")

    def states(status=0):
        rows = fleet.rows(*PULL_REQUESTS, status=status).values()
        return [row["pull_request_state"] or row["detail"] for row in rows]

    forge["refusals"] = {"create a": "GraphQL: Resource not accessible (createPullRequest)"}
    refused, opened = states(status=1)
    assert ("Resource not accessible" in refused, opened) == (True, "opened")
    forge["refusals"] = {}
    assert states() == ["opened", "open"]
    template.fix(note="# Another.\n").git("tag", "1.2")
    assert states() == ["updated", "updated"]
    for (pull,) in forge["pulls"].values():
        assert (pull["base"], pull["title"]) == ("main", "Update Claude Code hooks to 1.2")
        assert "to ccsetup 1.1" in pull["body"]
    used = {(call["words"][0], call["words"][-1]) for call in forge["calls"]}
    assert {tool for tool, last in used if last == "https://github.invalid/shop/a"} == {"gh"}
    assert {tool for tool, last in used if last.endswith("invalid/shop/group/b")} == {"glab"}
    forge.set_state("b", "closed")
    said = fleet.run("fleet", *PULL_REQUESTS).out
    assert "pull request closed: https://forge.invalid/b/1" in said


@pytest.mark.parametrize("is_deleted", [True, False])
def test_a_squashed_rollout_is_over_and_the_next_starts_anew(fleet, template, forge, is_deleted):
    forge.install("glab")
    fleet.member("a")
    remote = fleet.remote("a")
    template.fix()
    fleet.run("fleet", *PULL_REQUESTS)
    squashed = remote.git("commit-tree", "-p", "main", "-m", "Squash", "hooks^{tree}")
    remote.git("update-ref", "refs/heads/main", squashed)
    if is_deleted:
        remote.git("branch", "-D", "hooks")
    forge.set_state("a", "merged")
    assert fleet.states(*PULL_REQUESTS) == {"a": "current"}
    template.fix(note="# Another.\n")
    # From a clone of its own, so the checkout still has the branch that was squashed.
    fleet.write("fleet.toml", 'repositories = ["../remotes/a.git"]')
    (row,) = fleet.rows(*PULL_REQUESTS, "--manifest", "fleet.toml").values()
    assert row["pull_request_state"] == "opened"
    forge["pulls"] = {"a": [each for pulls in forge["pulls"].values() for each in pulls]}
    row = fleet.rows(*PULL_REQUESTS)["a"]
    assert (row["state"], row["pull_request_state"]) == ("current", "open")
    assert remote.git("merge-base", "main", "hooks") == squashed
    assert forge["pulls"]["a"][1]["body"].count("Updates the") == 1


def test_a_missing_or_signed_out_tool_is_said_once_and_first(fleet, template, forge):
    for name in "abcd":
        fleet.member(name, hooks=None)
    for name in "ab":
        host(fleet, name, f"https://github.invalid/shop/{name}")
    words = ("fleet", *PULL_REQUESTS, "--set-up", "--template", template.root)
    assert fleet.refuses(*words).count("gh or glab") == 1
    forge.install("gh")
    forge["refusals"] = {"status github.invalid": "You are not logged into any GitHub hosts."}
    assert fleet.run(*words, status=1).out.count("gh auth login --hostname github.invalid") == 1
    assert fleet.remote("a").git("branch", "--list", "hooks") == ""
    first, second = (call["at"] for call in forge["calls"] if "create" in call["words"])
    assert second - first >= 1


@pytest.mark.parametrize(
    ("url", "asked"),
    [
        ("ssh://git@GitHub.invalid:22/shop/a", "gh auth status --hostname github.invalid"),
        ("git@github.invalid-work:shop/a.git", "gh auth status"),
        ("gitlab-work:shop/a.git", "glab auth status"),
    ],
)
def test_an_ssh_alias_chooses_the_tool_and_is_no_host(tmp_path, forge, url, asked):
    forge.install("gh", "glab")
    PullRequests([Member("a", tmp_path, url)], print)
    assert [" ".join(call["words"]) for call in forge["calls"]] == [asked]


class Clock:
    now = 0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(rate_limit, "time", Clock())
    return rate_limit.time


def test_writes_keep_within_githubs_limits(clock):
    told = []
    paced = rate_limit.Pace(told.append)
    times = [paced.write(clock.monotonic) for _ in range(1100)]
    assert min(later - earlier for earlier, later in pairwise(times)) == 1
    assert {times[at + 500] - times[at] for at in range(600)} == {3600}
    assert len(told) == 2


def test_a_rate_limit_is_waited_for_and_then_the_host_is_left_alone(fleet, template, forge, clock):
    forge.install("gh")
    for name in "ab":
        fleet.member(name)
    template.fix()
    forge["refusals"] = {"create a": "GraphQL: was submitted too quickly (createPullRequest)"}
    done = fleet.run("fleet", *PULL_REQUESTS, "--jobs", "1", status=1)
    assert "Waiting 60 s" in done.err
    assert "a, b: failed" in done.out
    assert clock.now == 60 + 120 + 240


def test_a_request_that_was_limited_once_goes_through(clock):
    def request():
        if not clock.now:
            raise rate_limit.RateLimited
        return "done"

    assert rate_limit.Pace(print).write(request) == "done"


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
    forge.install("gh")
    here, fleet = Folder(tmp_path), Fleet(tmp_path / "repos", template)
    teams = [fleet.member("api"), fleet.member("web", hooks=None)]
    here.git("init", "--bare", "--initial-branch=main", "published.git")
    monkeypatch.setenv("STANDARD", (here / "published.git").as_uri())
    monkeypatch.setenv("MARKETPLACE", "https://git.example.org/platform/marketplace.git")
    monkeypatch.setenv("PWD", str(tmp_path))
    text = page("organisations.md")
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
    assert list(done.json["enabledPlugins"].values()) == [True]
    assert "Read(./.env)" in done.json["permissions"]["deny"]
    assert [len(pulls) for pulls in forge["pulls"].values()] == [1, 1]
