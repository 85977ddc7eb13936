"""Pull requests, as `gh` and `glab` find, open and edit them."""

import json
import re
import subprocess
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.git import environment
from ccsetup.fleet.rate_limit import RateLimited
from ccsetup.fleet.rows import Proposal

_SECONDS = 120
_UNATTENDED = {"GH_PROMPT_DISABLED": "1", "GLAB_NO_PROMPT": "1", "NO_COLOR": "1"}
_RATE_LIMIT = re.compile(
    r"rate limit|submitted too quickly|abuse detection|too many requests|(HTTP|:) 429\b", re.I
)
_LINK = re.compile(r"https?://\S+")
_CAUSE_CHARACTERS = 400


class PullRequest(NamedTuple):
    number: str
    url: str
    state: str  # open, closed or merged.
    commit: str
    body: str


@dataclass(frozen=True)
class Forge(ABC):
    """One repository's home. With no `host`, the tool works it out from the checkout."""

    program: ClassVar[str]
    checkout: Path
    host: str
    path: str

    @abstractmethod
    def find(self, branch: str) -> list[PullRequest]:
        """In any state, and none from a fork that has a branch of the same name."""

    @abstractmethod
    def open(self, proposal: Proposal) -> str:
        """Its URL."""

    @abstractmethod
    def edit(self, number: str, proposal: Proposal) -> None: ...

    def check_sign_in(self) -> None:
        at_host = ["--hostname", self.host] if self.host else []
        if self._start("auth", "status", *at_host).returncode:
            login = " ".join([self.program, "auth", "login", *at_host])
            raise UserError(f"{self.program} is not signed in. Run `{login}`.")

    def _run(self, *words: str) -> str:
        done = self._start(*words, *self._naming("--repo"))
        if not done.returncode:
            return done.stdout
        cause = " ".join((done.stderr or done.stdout).split())[-_CAUSE_CHARACTERS:]
        kind = RateLimited if _RATE_LIMIT.search(done.stderr) else UserError
        raise kind(f"{self.program} {words[0]} {words[1]} failed: {cause}")

    def _naming(self, flag: str) -> list[str]:
        """Left to choose among remotes, the tools prefer `upstream` to `origin`."""
        return [flag, f"https://{self.host}/{self.path}"] if self.host else []

    def _start(self, *words: str) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [self.program, *words],
                cwd=self.checkout if self.checkout.is_dir() else None,
                env=environment() | _UNATTENDED,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise UserError(f"{self.program} got no answer in {_SECONDS} s.") from None
        except OSError as error:
            raise UserError(f"{self.program} cannot be run: {error.strerror}.") from None

    def _link_in(self, printed: str) -> str:
        if links := _LINK.findall(printed):
            return str(links[-1])
        raise UserError(f"{self.program} gave no URL for the pull request.")


class GitHub(Forge):
    program = "gh"

    def find(self, branch: str) -> list[PullRequest]:
        fields = "number,url,state,headRefOid,body,isCrossRepository"
        printed = self._run("pr", "list", "--head", branch, "--state", "all", "--json", fields)
        return [
            PullRequest(
                number=str(each["number"]),
                url=each["url"],
                state=each["state"].lower(),
                commit=each.get("headRefOid") or "",
                body=each.get("body") or "",
            )
            for each in json.loads(printed)
            if not each.get("isCrossRepository")
        ]

    def open(self, proposal: Proposal) -> str:
        branches = ("--head", proposal.branch, "--base", proposal.base)
        text = ("--title", proposal.title, "--body", proposal.body)
        return self._link_in(self._run("pr", "create", *branches, *text))

    def edit(self, number: str, proposal: Proposal) -> None:
        self._run("pr", "edit", number, "--title", proposal.title, "--body", proposal.body)


class GitLab(Forge):
    program = "glab"

    def find(self, branch: str) -> list[PullRequest]:
        printed = self._run("mr", "list", "--source-branch", branch, "--all", "--output", "json")
        return [
            PullRequest(
                number=str(each["iid"]),
                url=each["web_url"],
                # "locked" is an open one on its way to being merged.
                state=each["state"] if each["state"] in ("closed", "merged") else "open",
                commit=each.get("sha") or "",
                body=each.get("description") or "",
            )
            for each in json.loads(printed)
            if each.get("source_project_id") == each.get("target_project_id")
        ]

    def open(self, proposal: Proposal) -> str:
        branches = ("--source-branch", proposal.branch, "--target-branch", proposal.base)
        text = ("--title", proposal.title, "--description", proposal.body, "--yes")
        return self._link_in(self._run("mr", "create", *branches, *text, *self._naming("--head")))

    def edit(self, number: str, proposal: Proposal) -> None:
        self._run("mr", "update", number, "--title", proposal.title, "--description", proposal.body)
