"""Pull requests, as `gh` and `glab` find, open and edit them."""

import json
import os
import re
import subprocess
import tempfile
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from ccsetup.engine.system.errors import UserError
from ccsetup.fleet.rate_limit import RateLimited, Unavailable
from ccsetup.fleet.rows import Proposal

_SECONDS = 120
_UNATTENDED = {"GH_PROMPT_DISABLED": "1", "GLAB_NO_PROMPT": "1", "NO_COLOR": "1"}
_STATUS = r"(?:HTTP|:) "  # Before a status code, from gh and from glab.
_RATE_LIMIT = re.compile(
    rf"(?i)rate limit|submitted too quickly|abuse detection|too many requests|{_STATUS}429\b"
)
_SERVER_ERROR = re.compile(rf"{_STATUS}50[0234]\b")
_BAD_TOKEN = re.compile(rf"{_STATUS}401\b")
_NO_ACCOUNT = re.compile(
    r"not logged in|not found among authenticated|been authenticated with glab"
)
# The token of a GitHub App or of Actions is good, but belongs to no user.
_APPS_TOKEN = "not accessible by integration"
_LINK = re.compile(r"https?://\S+")
_CAUSE_CHARACTERS = 400


class PullRequest(NamedTuple):
    number: str
    url: str
    state: str  # open, closed or merged.
    commit: str
    body: str
    is_draft: bool = False


class Wishes(NamedTuple):
    """For each pull request that is opened."""

    labels: Sequence[str] = ()
    reviewers: Sequence[str] = ()
    is_draft: bool = False


@dataclass(frozen=True)
class Forge(ABC):
    """One repository's home. With no `host`, the tool works it out from the checkout."""

    program: ClassVar[str]
    host_variable: ClassVar[str]  # Unlike `api --hostname`, this takes a port.
    checkout: Path
    host: str
    path: str

    @abstractmethod
    def find(self, branch: str) -> list[PullRequest]:
        """In any state, and none from a fork that has a branch of the same name."""

    @abstractmethod
    def open(self, proposal: Proposal, wishes: Wishes) -> str:
        """Its URL."""

    @abstractmethod
    def edit(self, pull_request: PullRequest, proposal: Proposal) -> None: ...

    def check_sign_in(self) -> None:
        # `auth status` comes first, as it sends no token to a host that the tool does not know.
        at_host = ["--hostname", self.host] if self.host else []
        status = self._start("auth", "status", *at_host)
        if not status.returncode:
            return
        login = f"Run `{' '.join([self.program, 'auth', 'login', *at_host])}`."
        if _NO_ACCOUNT.search(_unwrapped(status.stderr + status.stdout)):
            raise UserError(f"{self.program} is not signed in. {login}")
        # It also fails for another account's token, or for the host's troubles.
        try:
            self._run("api", "user", host=self.host)
        except UserError as error:
            if _BAD_TOKEN.search(str(error)):
                raise UserError(f"The host refuses the token of {self.program}. {login}") from None
            if _APPS_TOKEN not in str(error):
                raise

    def _send(self, method: str, endpoint: str, fields: dict[str, Any], host: str) -> Any:
        with tempfile.TemporaryDirectory() as scratch:
            body = Path(scratch, "body.json")  # From standard input it would go without a length.
            body.write_text(json.dumps(fields), encoding="ascii")
            words = ("--method", method, "--header", "Content-Type: application/json")
            return json.loads(self._run("api", endpoint, *words, "--input", str(body), host=host))

    def _run(self, *words: str, host: str = "") -> str:
        done = self._start(*words, host=host)
        if not done.returncode:
            return done.stdout
        said = _unwrapped(done.stderr or done.stdout)
        cause = textwrap.shorten(said.split("ERROR ", 1)[-1], _CAUSE_CHARACTERS, placeholder=" ...")
        message = f"{self.program} {words[0]} {words[1]} failed: {cause}"
        if _RATE_LIMIT.search(said):
            raise RateLimited(message)
        raise Unavailable(message) if _SERVER_ERROR.search(said) else UserError(message)

    def _start(self, *words: str, host: str = "") -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [self.program, *words],
                cwd=self.checkout if self.checkout.is_dir() else None,
                env=os.environ | _UNATTENDED | ({self.host_variable: host} if host else {}),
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


def _unwrapped(text: str) -> str:
    """glab breaks its errors into lines."""
    return " ".join(text.split())


class GitHub(Forge):
    program = "gh"
    host_variable = "GH_HOST"

    def _pr(self, *words: str) -> str:
        # Left to choose among remotes, it prefers `upstream`. From a URL it would drop the port.
        naming = ["--repo", f"{self.host}/{self.path}"] if self.host else []
        return self._run("pr", *words, *naming)

    def find(self, branch: str) -> list[PullRequest]:
        fields = "number,url,state,headRefOid,body,isCrossRepository"
        printed = self._pr("list", "--head", branch, "--state", "all", "--json", fields)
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

    def open(self, proposal: Proposal, wishes: Wishes) -> str:
        words = ["--head", proposal.branch, "--base", proposal.base]
        words += ["--title", proposal.title, "--body", proposal.body]
        words += [f"--label={label}" for label in wishes.labels]
        words += [f"--reviewer={reviewer}" for reviewer in wishes.reviewers]
        words += ["--draft"] if wishes.is_draft else []
        return str(_LINK.findall(self._pr("create", *words))[-1])

    def edit(self, pull_request: PullRequest, proposal: Proposal) -> None:
        """Before gh 2.82.1, `pr edit` asks for a field that GitHub has retired."""
        url = urlsplit(pull_request.url)
        repository = self.path if self.host else "/".join(url.path.split("/")[1:3])
        text = {"title": proposal.title, "body": proposal.body}
        endpoint = f"repos/{repository}/pulls/{pull_request.number}"
        self._send("PATCH", endpoint, text, self.host or url.netloc)


class GitLab(Forge):
    """Through the API, since `glab mr create` can add a remote to the checkout."""

    program = "glab"
    host_variable = "GITLAB_HOST"

    @property
    def _endpoint(self) -> str:
        project = quote(self.path, safe="") if self.host else ":fullpath"
        return f"projects/{project}/merge_requests"

    def _get(self, endpoint: str, **query: str) -> Any:
        return json.loads(self._run("api", f"{endpoint}?{urlencode(query)}", host=self.host))

    def find(self, branch: str) -> list[PullRequest]:
        return [
            PullRequest(
                number=str(each["iid"]),
                url=each["web_url"],
                # "locked" is an open one on its way to being merged.
                state=each["state"] if each["state"] in ("closed", "merged") else "open",
                commit=each.get("sha") or "",
                body=each.get("description") or "",
                is_draft=bool(each.get("draft")),
            )
            for each in self._get(self._endpoint, source_branch=branch, state="all")
            if each.get("source_project_id") == each.get("target_project_id")
        ]

    def open(self, proposal: Proposal, wishes: Wishes) -> str:
        fields = {
            "source_branch": proposal.branch,
            "target_branch": proposal.base,
            "labels": ",".join(wishes.labels),
            "reviewer_ids": list(map(self._user_id, wishes.reviewers)),
            **self._text(proposal, wishes.is_draft),
        }
        return str(self._send("POST", self._endpoint, fields, self.host)["web_url"])

    def edit(self, pull_request: PullRequest, proposal: Proposal) -> None:
        text = self._text(proposal, pull_request.is_draft)
        self._send("PUT", f"{self._endpoint}/{pull_request.number}", text, self.host)

    def _text(self, proposal: Proposal, is_draft: bool) -> dict[str, str]:
        title = f"Draft: {proposal.title}" if is_draft else proposal.title
        return {"title": title, "description": proposal.body}

    def _user_id(self, name: str) -> int:
        for user in self._get("users", username=name.removeprefix("@")):
            return int(user["id"])
        raise UserError(f"GitLab has no user {name}.")
