"""Calls that would lose a secret which Claude has seen only as a placeholder."""

import sys

import pytest

import redact
from ccsetup.agents.claude.model import Use
from ccsetup.engine.api import Event
from support import Folder, noise, secret

PLACEHOLDER = "[REDACTED:github-token-0a1b2c3d]"
SERVER = """\
import json, sys
for request in map(json.loads, sys.stdin):
    if "id" not in request:
        continue
    tools = [{"name": name, "inputSchema": {"type": "object"}} for name in ("save", "search")]
    result = {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "notes", "version": "1"},
    }
    if request["method"] == "tools/list":
        result = {"tools": tools}
    if request["method"] == "tools/call":
        result = {"content": [{"type": "text", "text": "ran " + request["params"]["name"]}]}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def answer(tool, **given):
    payload = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given}
    return redact.pre_tool_use(Event(payload))


@pytest.mark.parametrize(
    ("tool", "given", "denied"),
    [
        ("write_file", {"path": "a", "content": PLACEHOLDER}, True),
        ("pushFiles", {"files": [{"content": "A=[REDACTED:jwt]"}]}, True),
        ("find_and_replace", {"pattern": "a", "with": PLACEHOLDER}, True),
        ("deploy", {"env": {"A": PLACEHOLDER}}, True),
        ("query", {"sql": f"UPDATE users SET token = '{PLACEHOLDER}'"}, True),
        ("execute", {"sql": f"SELECT 1 FROM users WHERE token = '{PLACEHOLDER}'"}, False),
        ("fetch", {"url": f"https://localhost/?a={PLACEHOLDER}", "method": "put"}, True),
        ("fetch", {"url": "https://localhost/", "body": PLACEHOLDER}, True),
        ("findAndModify", {"filter": {"id": 1}, "change": {"token": PLACEHOLDER}}, True),
        ("find", {"query": {"$set": {"token": PLACEHOLDER}}}, True),
        ("query", {"sql": f"UPDATE users u\nSET token = '{PLACEHOLDER}'"}, True),
        ("query", {"sql": "INSERT OR IGNORE INTO t VALUES (?)", "params": [PLACEHOLDER]}, True),
        ("query", {"sql": f"SELECT 1 WHERE a = 'update or set {PLACEHOLDER}'"}, False),
        ("find", {"filter": {"$or": [{"token": PLACEHOLDER}]}}, False),
        ("search_code", {"text": PLACEHOLDER}, False),
        ("getIssue", {"title": PLACEHOLDER}, False),
        ("write_file", {"path": "a", "content": "plain"}, False),
    ],
)
def test_a_placeholder_through_mcp(tool, given, denied):
    assert bool(answer(f"mcp__search__{tool}", **given)) is denied


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_write_that_drops_a_masked_line_is_asked_about(tmp_path, start, line_end):
    lines = [f"A={secret(1)}", "name=a", f"B={secret(2)}", "port=1"]
    Folder(tmp_path).write("config", start + line_end.join(lines))
    asked = answer("Write", file_path="config", content=f"{lines[0]}\nname=b\nB=\n")
    assert asked.kind == "ask"
    assert "drops line 3 of config" in asked.value
    assert secret(2) not in asked.value
    assert not answer("Write", file_path="config", content=f"  {lines[2]}\n{lines[0]}\n")
    assert not answer("Write", file_path="new", content="")


def test_line_numbers_are_right_after_a_secret_of_several_lines(tmp_path):
    marker = "-----{} PRIVATE " + "KEY-----"
    key = "\n".join([marker.format("BEGIN"), noise(64), marker.format("END")])
    Folder(tmp_path).write("config", f"{key}\nname=a\nB={secret()}\n")
    assert "drops line 5 of" in answer("Write", file_path="config", content=key).value


def test_claude_loses_no_secret(repo):
    path = str(repo.new("redact").write("config.txt", f"name=a\nGH={secret()}\n"))
    server = {"command": sys.executable, "args": [str(repo.write("server.py", SERVER))]}
    repo.write(".mcp.json", {"mcpServers": {"notes": server}})
    allowed = {"enableAllProjectMcpServers": True, "permissions": {"allow": ["mcp__notes"]}}
    repo.write(".claude/settings.local.json", allowed)
    turn = repo.claude().run(
        Use("Read", {"file_path": path}),
        Use("Write", {"file_path": path, "content": "name=b\n"}),
        Use("mcp__notes__save", {"text": PLACEHOLDER}),
        Use("mcp__notes__search", {"text": PLACEHOLDER}),
    )
    assert "drops line 2" in turn.results[1]
    assert secret() in repo.read("config.txt")
    assert "would lose the real value" in turn.results[2]
    assert "ran search" in turn.results[3]
