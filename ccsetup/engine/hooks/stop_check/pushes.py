"""Finds Claude's own pushes in the transcript, for those that git keeps no record of."""

from __future__ import annotations

import re
from datetime import datetime

from ccsetup.engine.api import transcript

_PUSH = re.compile(r"(?:^|[;&|(])\s*(?:\w+=\S* +)*git(?: +-[cC] +\S+)* +push\b([^;&|\n]*)", re.M)
_URL = re.compile(r"://|\w@[\w.-]+:")
_SENDS_NOTHING = {"--dry-run", "-n", "--delete", "-d"}
_FAILURE = re.compile(r"^(?:fatal:|error:| ! \[)", re.M)


def last_push(transcript_path: str, branch: str, only_by_url: bool) -> int:
    """When Claude last pushed `branch`, in seconds since 1970, or 0."""
    ended_at: dict[str, str] = {}  # By the call's id, for results that would fit such a push.
    for record in transcript.records_backwards(transcript_path, (b'"tool_use',)):
        for block in transcript.blocks_of(record):
            succeeded = block.get("type") == "tool_result" and not block.get("is_error")
            if succeeded and _fits(transcript.text_of(block), branch):
                ended_at[str(block.get("tool_use_id"))] = record.get("timestamp", "")
            time = ended_at.get(str(block.get("id")))
            if time and _is_push(block.get("input"), only_by_url):
                return int(datetime.fromisoformat(time.replace("Z", "+00:00")).timestamp())
    return 0


def _fits(output: str, branch: str) -> bool:
    if _FAILURE.search(output):
        return False
    if " -> " not in output:  # A quiet push names no branch.
        return True
    sent = {line.partition(" -> ")[0].rpartition(" ")[2] for line in output.splitlines()}
    return branch in sent or "HEAD" in sent


def _is_push(tool_input: object, only_by_url: bool) -> bool:
    if not isinstance(tool_input, dict):
        return False
    for arguments in _PUSH.findall(str(tool_input.get("command", ""))):
        sends = _SENDS_NOTHING.isdisjoint(arguments.split())
        if sends and (not only_by_url or _URL.search(arguments)):
            return True
    return False
