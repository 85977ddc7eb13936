"""Gives each pushed branch one pull request.

The command's own process does this while the workers go on, so requests are serial, as GitHub asks.
"""

import re
import shutil
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from ccsetup.base import git
from ccsetup.engine.system.errors import UserError
from ccsetup.fleet.forges import Forge, GitHub, GitLab, PullRequest, Wishes
from ccsetup.fleet.members import Member
from ccsetup.fleet.rate_limit import Pace
from ccsetup.fleet.rows import Proposal, PullState, UpdateRow
from ccsetup.templates import urls

# Any other name, such as `work` or `github.com-work`, is an alias that only the tools can resolve.
_REAL_HOST = re.compile(r"(?!ssh\.github\.|altssh\.gitlab\.)([\w-]+\.)+[a-z0-9]+(:\d+)?")
_NAMES_IN_HOSTS: dict[str, type[Forge]] = {"github": GitHub, "gitlab": GitLab}
_ON_ANOTHER_FORGE = (
    "If the host is neither GitHub nor GitLab, use --push, and open the pull requests there."
)


class PullRequests:
    def __init__(self, members: list[Member], wishes: Wishes, tell: Callable[[str], None]) -> None:
        """Finds out, before anything is pushed, whose pull request could not be opened."""
        self.obstacles: dict[Member, str] = {}
        self._wishes = wishes
        self._forges: dict[Member, Forge] = {}
        self._paces: dict[str, Pace] = defaultdict(lambda: Pace(tell))
        tools: dict[str, type[Forge] | UserError] = {}
        for member in members:
            name, path = _origin(member)
            host = name if _REAL_HOST.fullmatch(name) else ""
            if name not in tools:
                tools[name] = _tool(member, name, host, self._paces[host])
            tool = tools[name]
            if isinstance(tool, UserError):
                self.obstacles[member] = str(tool)
            else:
                self._forges[member] = tool(member.path, host, path)
        if not self._forges:
            raise UserError(" ".join(dict.fromkeys(self.obstacles.values())))

    def settle(self, member: Member, row: UpdateRow) -> UpdateRow:
        if (proposal := row.proposal) is None:
            return row
        forge = self._forges[member]
        pace = self._paces[forge.host]
        try:
            # From the search on, since a write that ended in an error may still have been made.
            url, state = pace.retried(lambda: _settle(forge, proposal, self._wishes, pace))
        except UserError as error:
            return replace(row, state="failed", detail=f"The branch is pushed. {error}")
        except (ValueError, LookupError, TypeError, AttributeError):
            detail = f"The branch is pushed. The answer of {forge.program} cannot be read."
            return replace(row, state="failed", detail=detail)
        return replace(row, pull_request=url, pull_request_state=state)


def _origin(member: Member) -> tuple[str, str]:
    """Its host's name and its path, or two empty texts."""
    url = member.url or git.ask(member.path, "config", "remote.origin.url") or ""
    remote = urls.remote(url)
    if remote is None:
        return "", ""
    # The port of an ssh URL is not that of the API.
    has_port = remote.scheme.startswith("http") and remote.port not in ("80", "443")
    return f"{remote.host}:{remote.port}" if has_port else remote.host, remote.path


def _tool(member: Member, name: str, host: str, pace: Pace) -> type[Forge] | UserError:
    """The one that the host's name calls for, or else the first that is signed in there."""
    named = [tool for word, tool in _NAMES_IN_HOSTS.items() if word in name]
    candidates = named or list(_NAMES_IN_HOSTS.values())
    programs = " or ".join(tool.program for tool in candidates)
    obstacles = []
    for tool in candidates:
        if shutil.which(tool.program):
            try:
                pace.retried(tool(member.path, host, "").check_sign_in)
            except UserError as error:
                obstacles.append(str(error))
            else:
                return tool
    cause = " ".join(dict.fromkeys(obstacles)) or f"--pr needs {programs}, which is not on PATH."
    return UserError(cause if named else f"{cause} {_ON_ANOTHER_FORGE}")


def _settle(forge: Forge, proposal: Proposal, wishes: Wishes, pace: Pace) -> tuple[str, PullState]:
    found = forge.find(proposal.branch)
    if current := next((each for each in found if each.state == "open"), None):
        if _tells(current, proposal):
            return current.url, "open"
        pace.write(lambda: forge.edit(current, proposal))
        return current.url, "updated"
    for each in found:
        # The team has decided on this very change, and is not asked twice.
        if each.commit == proposal.commit or _tells(each, proposal):
            return each.url, "merged" if each.state == "merged" else "closed"
    return pace.write(lambda: forge.open(proposal, wishes)), "opened"


def _tells(pull_request: PullRequest, proposal: Proposal) -> bool:
    """People may have added to its text, and a browser changes the line ends."""
    return proposal.body in pull_request.body.replace("\r\n", "\n")
