"""Ways round redaction. A live test looks for the planted token in every request to the model."""

import json
import re
import sys
import time
from pathlib import Path

import pytest

from ccsetup.agents.claude.driver import tool_results
from ccsetup.agents.claude.model import Use
from ccsetup.engine.config.wiring import handlers
from ccsetup.repo.target import CUSTOM, SCRIPTS, SETTINGS
from support import CHECKOUT, DESTRUCTIVE, bash, linux_only, secret

MASKED = "[REDACTED:github-token"
SLEEPER = "echo $$ > child; exec sleep 30"
FAULTS = {
    "os.system": f"os.system({SLEEPER!r})",
    "shell": f"subprocess.run({SLEEPER!r}, shell=True, stdout=sys.stderr)",
    "C call": "sum(range(10**12))",
    "swallows": "while True:\n        try: time.sleep(30)\n        except BaseException: pass",
    "exits": "os._exit(0)",
    "crashes": "os.kill(os.getpid(), 9)",
}
alarms = pytest.mark.parametrize("has_alarm", [True, False], ids=["alarm", "no alarm"])


@pytest.fixture
def project(repo):
    repo.write("token.txt", f"{secret()}\n")
    return repo.new("redact,guard")


def own_hook(repo, body, function="post_tool_use"):
    imports = "import os, subprocess, sys, time"
    repo.write(f"{CUSTOM}mine.py", f"{imports}\ndef {function}(event):\n    {body}\n")


def set_timeout(repo, seconds):
    settings = repo.settings
    for handler in handlers(settings):
        handler.fields["timeout"] = seconds
    repo.write(SETTINGS, settings)


def take_alarm_away(repo):
    repo.replace(f"{SCRIPTS}dispatch.py", "import os", "import _signal, os\ndel _signal.setitimer")


def has_ended(pid):
    for _ in range(100):
        status = Path(f"/proc/{pid}/stat")
        if not status.exists() or ") Z " in status.read_text():
            return True
        time.sleep(0.02)
    return False


@pytest.mark.parametrize(
    "body",
    [
        "os.system('sleep 8 &')",
        "os.fork() or time.sleep(8) or os._exit(0)",
        FAULTS["os.system"],
    ],
    ids=["leaves a job", "leaves a fork", "hangs"],
)
def test_a_custom_hook_cannot_cost_the_reply(project, body):
    own_hook(project, body)
    set_timeout(project, 4)
    turn = project.claude().run(bash("cat token.txt"))
    assert MASKED in turn.results[0]
    assert secret() not in str(turn.requests)


@alarms
@pytest.mark.parametrize("fault", FAULTS)
@linux_only
def test_a_decision_outlives_any_fault_of_a_later_hook(project, fault, has_alarm):
    own_hook(project, FAULTS[fault], "pre_tool_use")
    set_timeout(project, 2)
    if not has_alarm:
        take_alarm_away(project)
    done = project.before_bash(DESTRUCTIVE)
    assert done.specific["permissionDecision"] == "deny"
    assert re.search("mine hook failed.*(took too long|ended Python)", done.json["systemMessage"])
    if (project / "child").exists():
        assert has_ended(int(project.read("child")))


@alarms
def test_output_is_withheld_when_a_pattern_runs_away(project, has_alarm):
    project.tune({"redact": {"patterns": ["(x+x+)+y"]}})
    set_timeout(project, 2)
    if not has_alarm:
        take_alarm_away(project)
    assert "withheld this output" in project.after_bash(f"{'x' * 80} {secret()}").stdout


def test_a_decision_outlives_a_pattern_that_runs_away_on_its_reason(project):
    project.tune({"redact": {"patterns": ["(x+x+)+y"]}})
    own_hook(project, "from runtime import deny; return deny('x' * 80)", "pre_tool_use")
    set_timeout(project, 3)
    assert project.before_bash("ls").specific["permissionDecision"] == "deny"


def test_a_built_in_hook_is_interrupted_with_no_alarm(project):
    project.append(f"{SCRIPTS}redact.py", "while True: pass\n")
    set_timeout(project, 1)
    take_alarm_away(project)
    assert "withheld this output" in project.after_bash(secret()).stdout


def test_what_a_hook_writes_to_standard_error_is_passed_on_masked(project):
    own_hook(project, "print('saw', open('token.txt').read(), file=sys.stderr)")
    assert project.after_bash("plain").err.startswith(f"saw {MASKED}")


def test_mcp_resources_and_deep_results(project, tmp_path):
    arguments = [str(CHECKOUT / "tests/support/mcp_server.py"), secret()]
    servers = {"mcpServers": {"notes": {"command": sys.executable, "args": arguments}}}
    (tmp_path / "mcp.json").write_text(json.dumps(servers))
    turn = project.claude(ENABLE_TOOL_SEARCH="false").run(
        Use("ListMcpResourcesTool", {}),
        Use("ReadMcpResourceTool", {"server": "notes", "uri": "notes://one"}),
        *(Use("mcp__notes__nest", {"depth": depth}) for depth in (520, 3000)),
        allow="mcp__notes__nest,ListMcpResourcesTool,ReadMcpResourceTool",
        flags=["--mcp-config", str(tmp_path / "mcp.json")],
    )
    assert [MASKED in result for result in turn.results] == [True] * 4, turn.results
    assert secret() not in str(turn.requests)


@pytest.mark.parametrize("depth", [90, 520, 200_000])
def test_no_depth_hides_a_secret(project, depth):
    nested = '[{"a]": ' * (depth // 2) + json.dumps(secret()) + "}]" * (depth // 2)
    payload = {"hook_event_name": "PostToolUse", "tool_name": "mcp__a__b"}
    data = json.dumps({**payload, "tool_response": {"deep": 0, "after": "kept"}})
    done = project.send("PostToolUse", data.replace(": 0", f": {nested}").encode())
    assert done.specific["updatedToolOutput"]["after"] == "kept"
    assert secret() not in done.out


def test_a_resources_blob_stays(project):
    contents = [{"uri": "a://b", "blob": secret()}, {"uri": "a://c", "text": secret(1)}]
    done = project.fire(
        "PostToolUse", tool_name="ReadMcpResourceTool", tool_response={"contents": contents}
    )
    blob, text = done.specific["updatedToolOutput"]["contents"]
    assert blob == contents[0]
    assert MASKED in text["text"]


def test_a_background_tasks_output_read_later(project):
    def read_it(request):
        path = re.search(r"/\S+\.output", str(tool_results(request)[0]))[0]
        return Use("Read", {"file_path": path})

    task = Use("Bash", {"command": "cat token.txt", "run_in_background": True})
    turn = project.claude().run(task, bash("sleep 0.3"), read_it)
    assert MASKED in turn.results[2]
    assert secret() not in str(turn.requests)


@pytest.mark.parametrize("left_out_by", ["a flag", "a bad key", "a flag, in an old release", None])
def test_the_user_level_defers_only_to_hooks_that_loaded(project, left_out_by):
    project.new("redact", "--user")
    flags = []
    if left_out_by == "a bad key":
        project.write(SETTINGS, {**project.settings, "cleanupPeriodDays": "30"})
    elif left_out_by:
        flags = ["--setting-sources", "user"]
    if left_out_by == "a flag, in an old release":
        project.replace(f"{SCRIPTS}catalog.json", '"format": 3', '"format": 1')
        project.change_engine("dispatch/presence.py", lambda text: f"{text}announce = id\n")
    steps = bash("cat token.txt"), bash("cat token.txt; false")
    turn = project.claude().run(*steps, flags=flags)
    assert [MASKED in result for result in turn.results] == [True, True]
    assert secret() not in str(turn.requests)
    # Once for each command, and by a handler: the hooks module would hide its silence.
    assert [each["event"] for each in project.log if each["hook"] == "redact"] == [
        "PostToolUse"
    ] * 2
