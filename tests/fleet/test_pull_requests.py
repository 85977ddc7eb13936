"""`fleet update --pr`, with the real gh and glab against a mock of their hosts."""

import os
import shutil
from itertools import pairwise

import pytest

from ccsetup.engine.system.errors import UserError
from ccsetup.fleet import rate_limit
from ccsetup.fleet.forges import Wishes
from ccsetup.fleet.members import Member
from ccsetup.fleet.pull_requests import PullRequests
from support import needs
from support.forge import GITHUB, GITLAB, OTHER, TOKEN

PULL_REQUESTS = ("update", "--branch", "hooks", "--pr")
URLS = {"a": f"git@{GITHUB}:shop/a.git", "b": f"https://{GITLAB}/shop/group/b.git"}


class Clock:
    now = 0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(rate_limit, "time", Clock())
    return rate_limit.time


def join(fleet, *names):
    for name in names:
        fleet.member(name)
        fleet.host(name, URLS.get(name, f"https://{GITHUB}/shop/{name}"))


def states(fleet, *words, status=0):
    rows = fleet.rows(*PULL_REQUESTS, *words, status=status).values()
    return [row["pull_request_state"] or row["detail"] for row in rows]


def obstacle(tmp_path, url):
    try:
        PullRequests([Member("a", tmp_path, url)], Wishes(), print)
    except UserError as error:
        return str(error)
    return None


@pytest.mark.parametrize("gh", ["gh", pytest.param("gh-old", marks=needs("gh-old"))])
def test_each_repository_gets_one_pull_request(fleet, template, forge, home, monkeypatch, gh):
    (home / "gh").symlink_to(shutil.which(gh))
    monkeypatch.setenv("PATH", str(home), prepend=os.pathsep)
    join(fleet, "a", "b")
    template.fix().git("tag", "1.1")
    wishes = ("--label", "hooks", "--reviewer", "reviewer", "--draft")
    forge.failures = [("createPullRequest", 403, "Resource not accessible")]
    refused, opened = states(fleet, *wishes, status=1)
    assert ("Resource not accessible" in refused, opened) == (True, "opened")
    assert states(fleet, *wishes) == ["opened", "open"]

    template.fix(note="# Another.\n").git("tag", "1.2")
    assert states(fleet) == ["updated", "updated"]
    (at_github,), (at_gitlab,) = forge.pulls["a"], forge.pulls["b"]
    assert (at_github["title"], at_github["draft"]) == ("Update Claude Code hooks to 1.2", True)
    assert at_gitlab["title"] == "Draft: Update Claude Code hooks to 1.2"
    for pull in (at_github, at_gitlab):
        assert (pull["base"], len(pull["reviewers"])) == ("main", 1)
        assert "hooks" in pull["labels"]
        assert "to ccsetup 1.1" in pull["body"]

    at_gitlab["state"] = "closed"
    said = fleet.run("fleet", *PULL_REQUESTS).out
    assert f"pull request closed: https://{GITLAB}/shop/group/b/-/merge_requests/1" in said


@pytest.mark.parametrize("is_deleted", [True, False])
def test_a_squashed_rollout_is_over_and_the_next_starts_anew(fleet, template, forge, is_deleted):
    join(fleet, "b")
    remote = fleet.remote("b")
    template.fix()
    fleet.run("fleet", *PULL_REQUESTS)
    squashed = remote.git("commit-tree", "-p", "main", "-m", "Squash", "hooks^{tree}")
    remote.git("update-ref", "refs/heads/main", squashed)
    if is_deleted:
        remote.git("branch", "-D", "hooks")
    forge.pulls["b"][0]["state"] = "merged"
    assert fleet.states(*PULL_REQUESTS) == {"b": "current"}

    template.fix(note="# Another.\n")
    # From a clone of its own, so the checkout still has the branch that was squashed.
    fleet.write("fleet.toml", f'repositories = ["{URLS["b"]}"]')
    assert states(fleet, "--manifest", "fleet.toml") == ["opened"]
    assert states(fleet) == ["open"]
    assert remote.git("merge-base", "main", "hooks") == squashed
    assert forge.pulls["b"][1]["body"].count("Updates the") == 1


def test_a_forge_that_no_tool_serves_is_said_once_and_gets_no_token(
    fleet, template, forge, monkeypatch
):
    join(fleet, "a", "c", "d")
    for name in "cd":
        fleet.host(name, f"https://{OTHER}/shop/{name}")
    for variable in ("GH_ENTERPRISE_TOKEN", "GITLAB_TOKEN"):
        monkeypatch.setenv(variable, TOKEN)
    template.fix()
    assert fleet.run("fleet", *PULL_REQUESTS, status=1).out.count("use --push") == 1
    assert fleet.remote("c").git("branch", "--list", "hooks") == ""
    assert list(forge.pulls) == ["a"]
    assert OTHER not in str(forge.requests)


def test_a_missing_tool_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "--pr needs glab" in obstacle(tmp_path, "gitlab-work:shop/a.git")


@pytest.mark.parametrize("url", URLS.values())
def test_the_true_cause_of_a_failed_sign_in_is_given(tmp_path, forge, url):
    assert obstacle(tmp_path, url) is None
    forge.sign_in("expired")
    assert "refuses the token" in obstacle(tmp_path, url)
    shutil.rmtree(forge.folder / "gh")
    shutil.rmtree(forge.folder / "glab")
    assert "is not signed in" in obstacle(tmp_path, url)


@pytest.mark.parametrize(
    ("status", "message", "waited"),
    [
        (403, "API rate limit exceeded", 60),
        (503, "Down for maintenance", 5),
        (403, "Resource not accessible by integration", 0),
    ],
)
def test_the_sign_in_waits_where_that_helps(tmp_path, forge, clock, status, message, waited):
    forge.failures = [("/user", status, message)]
    assert (obstacle(tmp_path, URLS["a"]), clock.now) == (None, waited)


@pytest.mark.parametrize("url", [f"ssh://git@{GITHUB.upper()}:2222/shop/a", "github-work:shop/a"])
def test_an_ssh_port_or_alias_is_no_host(tmp_path, forge, url):
    forge.folder.write("gh/hosts.yml", {GITHUB: {"user": "me", "oauth_token": TOKEN}})
    assert obstacle(tmp_path, url) is None


def test_a_rate_limit_is_waited_for_and_then_the_host_is_left_alone(fleet, template, forge, clock):
    join(fleet, "a", "c")
    template.fix()
    forge.failures = [("createPullRequest", 200, "was submitted too quickly")] * 5
    done = fleet.run("fleet", *PULL_REQUESTS, "--jobs", "1", status=1)
    assert "Waiting 60 s" in done.err
    assert "a, c: failed" in done.out
    assert (clock.now, len(forge.failures)) == (60 + 120 + 240, 1)


def test_glabs_errors_are_read_whole_and_cut_between_words(fleet, template, forge, clock):
    join(fleet, "b")
    template.fix()
    forge.failures = [("merge_requests", 429, "Later"), ("POST", 422, "Forbidden by policy " * 40)]
    (cause,) = states(fleet, status=1)
    assert clock.now == 60
    assert "glab api" in cause
    assert cause.endswith((" Forbidden ...", " by ...", " policy ..."))


def test_writes_keep_within_githubs_limits(clock):
    told = []
    paced = rate_limit.Pace(told.append)
    times = [paced.write(clock.monotonic) for _ in range(1100)]
    assert min(later - earlier for earlier, later in pairwise(times)) == 1
    assert {times[at + 500] - times[at] for at in range(600)} == {3600}
    assert len(told) == 2


def test_a_long_text_is_cut_to_what_the_forge_takes(fleet, template, forge):
    join(fleet, "a")
    entries = "".join(f"- Änderung {number}, {'lang ' * 20}\n" for number in range(2000))
    template.append("CHANGELOG.md", f"\n## 9.0\n\n{entries}")
    template.fix()
    assert [*states(fleet), *states(fleet)] == ["opened", "open"]
    body = forge.pulls["a"][0]["body"]
    assert len(body) < 65_536
    assert body.endswith("lang\n\nThe rest is in the commit messages.")
