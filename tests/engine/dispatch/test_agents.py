"""In another agent the hooks work or say that they do not, and no wiring denies by accident."""

import json
import shutil
import sys

import pytest

from ccsetup.agents.claude.model import Use
from ccsetup.engine.config.wiring import handlers
from ccsetup.engine.dispatch.agents import patches, support
from ccsetup.repo.target import CUSTOM, SCRIPTS, SETTINGS
from support import (
    CHECKOUT,
    DESTRUCTIVE,
    HOOK_CATALOG,
    Repository,
    bash,
    needs,
    noise,
    secret,
    untagged,
)

IN_COPILOT = {"COPILOT_CLI": "1"}
STAMPED = {"session_id": "one", "timestamp": "2026-01-01T00:00:00Z"}
PASSWORD = noise(14)  # Copilot masks GitHub's tokens itself.
LOGIN = f"postgres://app:{PASSWORD}@db/app"
MASKED = "postgres://app:[REDACTED:password]@db/app"


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])


def send(repo, event, env=None, **fields):
    """The lines of the reply. The fields may name the event in another agent's way."""
    payload = {"hook_event_name": event, "cwd": str(repo.root), **fields}
    done = repo.send(event, json.dumps(payload).encode(), env=env)
    return [json.loads(line) for line in done.out.splitlines()]


def from_copilot(repo, event, **fields):
    """The reply, without the lines for the person."""
    lines = send(repo, event, IN_COPILOT, **STAMPED, **fields)
    return next((line for line in lines if line.get("type") != "progress"), {})


def refusal(reply):
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
    return reply["hookSpecificOutput"]["permissionDecisionReason"]


def test_the_hooks_reach_the_model_in_copilot(repo):
    repo.new("squeeze,redact,protect,stop-check,handoff")
    tuning = {
        "protect": {"paths": ["keep.txt"]},
        "stop-check": {"command": "echo broken; exit 1"},
    }
    repo.tune(tuning).write("login.txt", LOGIN)
    repo.write("build.sh", "seq -f 'Compiling part %g' 5000; echo 'error: no room'; exit 2")
    turn = repo.copilot().run(
        bash("cat login.txt; exit 3"),
        bash("sh build.sh"),
        Use("Bash", {"command": "cat login.txt; sleep 20", "mode": "async", "shellId": "b"}),
        Use("read_bash", {"shellId": "b", "delay": 1}),
        Use("stop_bash", {"shellId": "b"}),
        Use("Write", {"file_path": str(repo / "keep.txt"), "content": "x"}),
    )
    failed, long, _, background, _, written = map(untagged, turn.results)
    assert failed == f"{MASKED}\n<shellId: 0 completed with exit code 3>"
    assert "error: no room" in long and "[ccsetup: shortened" in long
    assert MASKED in background
    assert PASSWORD not in json.dumps(turn.requests)
    assert turn.printed.count("background command") == 1
    assert "protect.paths" in written
    assert "broken" in json.dumps(turn.requests[-1]["messages"][-1])
    assert turn.printed.count("do not work in Copilot CLI") == 1


def test_context_watch_reads_copilots_usage_and_window(repo, home):
    repo.new("context-watch")
    record = home / ".copilot/session-state/one/events.jsonl"
    record.parent.mkdir(parents=True)

    def prompt_at(tokens):
        usage = {"inputTokens": tokens, "maxPromptTokens": 64_000}
        record.write_text(json.dumps({"type": "session.usage_record", "data": {"usage": usage}}))
        return from_copilot(repo, "UserPromptSubmit", prompt="Next.")

    assert prompt_at(20_000) == {}
    assert "40,000" in prompt_at(40_000)["additionalContext"]


def test_each_file_of_a_patch_is_checked(repo):
    repo.new("protect,redact").tune({"protect": {"paths": ["keep.txt"]}})
    harmless = ("*** Add File: new.txt", "+text")
    for lines, cause in [
        (["*** Update File: keep.txt", "@@", "-a", "+b"], "protect.paths"),
        (["*** Delete File: keep.txt"], "protect.paths"),
        (["*** Update File: a.txt", "*** Move to: keep.txt"], "protect.paths"),
        (["*** Update File: a.txt", "@@", "-a", "+[REDACTED:password-0123abcd]"], "placeholder"),
    ]:
        given = patch(*harmless, *lines)
        reply = from_copilot(repo, "PreToolUse", tool_name="Edit", tool_input=given)
        assert cause in refusal(reply)
    assert from_copilot(repo, "PreToolUse", tool_name="Edit", tool_input=patch(*harmless)) == {}


def test_a_patch_is_undone_to_tell_what_a_file_held(tmp_path):
    (tmp_path / "a.py").write_text("one\nTWO\nthree\nFOUR\n")
    given = patch("*** Update File: a.py", "@@", " one", "-two", "+TWO", "@@ x", "-four", "+FOUR")
    (edit,) = patches.calls_in(given, str(tmp_path))
    assert patches.text_before(edit) == "one\ntwo\nthree\nfour\n"


def test_custom_hooks_get_claude_codes_events(repo):
    hook = """from runtime import add_context

def post_tool_use(event):
    return add_context(f"{event.tool_name} {event.file_path} {'timestamp' in event.payload}")

def post_tool_use_failure(event):
    return add_context(event.payload["error"])

def user_prompt_submit(event):
    return add_context(f"typed {event.prompt}")

def stop(event):
    return add_context("Go on.")
"""
    repo.new("redact").write(f"{CUSTOM}echo.py", hook)
    specific = {"hookEventName": "PreToolUse", "updatedInput": {"file_path": "b"}}
    command = f"echo '{json.dumps({'hookSpecificOutput': specific})}'"
    repo.write(f"{CUSTOM}other.hook.json", {"event": "PreToolUse", "command": command})
    repo.run("restore")

    def after(tool, given, text, **more):
        result = {"result_type": "success", "text_result_for_llm": text}
        fields = {"tool_name": tool, "tool_input": given, "tool_result": result, **more}
        return from_copilot(repo, "PostToolUse", **fields)

    both = after("Edit", patch("*** Add File: a", "+1", "*** Update File: b", "+2"), "Done")
    assert both == {"additionalContext": f"Write {repo / 'a'} False\n\nEdit {repo / 'b'} False"}
    failed = after("Bash", {"command": "x"}, f"{LOGIN}\n<shellId: 0 completed with exit code 3>")
    assert untagged(failed["additionalContext"]) == f"Exit code 3\n{MASKED}"
    served = after("notes-list", {}, LOGIN)
    assert untagged(served["modifiedResult"]["textResultForLlm"]) == MASKED
    assert after("notes-list", {}, LOGIN, transcript_path=None) == served  # A later step fails.
    renamed = from_copilot(repo, "PreToolUse", tool_name="Read", tool_input={"path": "a"})
    assert renamed == {"modifiedArgs": {"path": "b"}}
    assert from_copilot(repo, "Stop") == {"decision": "block", "reason": "Go on."}
    assert from_copilot(repo, "UserPromptSubmit", prompt="Go on.") == {}
    assert from_copilot(repo, "UserPromptSubmit", prompt="hi") == {"additionalContext": "typed hi"}


CURSORS = {"hook_event_name": "preToolUse", "conversation_id": "one", "cursor_version": "2"}


@pytest.mark.parametrize(
    ("agent", "common", "shell", "write", "path"),
    [
        (support.CURSOR, CURSORS, "Shell", "Write", "file_path"),
        (support.VS_CODE, STAMPED, "run_in_terminal", "create_file", "filePath"),
        (support.VS_CODE, STAMPED, "runTerminalCommand", "createFile", "path"),
    ],
)
def test_guard_undo_and_protect_act_in_an_editor(repo, agent, common, shell, write, path):
    repo.new("guard,undo,protect,squeeze").tune({"protect": {"paths": ["keep.txt"]}})
    repo.write(f"{CUSTOM}chime.hook.json", {"event": "Stop", "command": "true"})

    def before(tool, **given):
        return send(repo, "PreToolUse", **common, tool_name=tool, tool_input=given)

    notice = before(shell, command="ls")[0]["systemMessage"]
    assert f"in {agent}: squeeze" in notice
    assert "chime (only the calls before a tool" in notice
    assert before(shell, command="ls") == []
    assert "git-history" in refusal(*before(shell, command=DESTRUCTIVE))
    assert "protect.paths" in refusal(*before(write, **{path: str(repo / "keep.txt")}))
    repo.write("work.txt", "saved")
    repo.commit().write("work.txt", "unsaved")
    before(shell, command="git reset --hard")
    assert "undo" in json.dumps(repo.run("logs", "--json").json)


def test_an_unknown_agent_is_told_of_once_and_claude_code_is_never_taken_for_one(repo):
    repo.new("guard,redact")
    call = {"tool_name": "Bash", "tool_input": {"command": DESTRUCTIVE}, **STAMPED}
    assert send(repo, "PreToolUse", **call) == [{"systemMessage": support.UNKNOWN_AGENT}]
    assert send(repo, "PreToolUse", **call) == []
    assert "git-history" in refusal(*send(repo, "PreToolUse", **call, permission_mode="default"))
    assert untagged(repo.after_bash(secret(), env=IN_COPILOT).stdout) == "[REDACTED:github-token]"
    imports = repo.spawn(
        *(sys.executable, "-X", "importtime", repo / SCRIPTS / "dispatch.py"),
        env=IN_COPILOT,
        stdin=b'{"hook_event_name": "PreToolUse", "tool_name": "Bash"}',
    ).err
    assert (
        "ccsetup.engine.dispatch.main" in imports
        and "ccsetup.engine.dispatch.agents" not in imports
    )


@pytest.mark.parametrize("wired_for", ["sh", "powershell"])
@pytest.mark.parametrize("shell", ["bash", pytest.param("pwsh", marks=needs("pwsh"))])
def test_either_wiring_runs_in_either_shell(tmp_path, stock, wired_for, shell):
    repo = Repository(tmp_path / "it's a #> $x", stock).init().new("guard", "--shell", wired_for)
    (handler,) = (each.fields for each in handlers(repo.settings) if each.event == "PreToolUse")
    command = handler.get(shell, handler["command"])  # As Copilot chooses.
    call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", **STAMPED}
    data = json.dumps({**call, "tool_input": {"command": DESTRUCTIVE}}).encode()
    env = IN_COPILOT  # With no CLAUDE_PROJECT_DIR, which not every agent sets.
    if (wired_for, shell) == ("powershell", "pwsh"):
        env = {**env, "CLAUDE_PROJECT_DIR": str(repo.root)}
    assert "git-history" in refusal(repo.spawn(shell, "-c", command, env=env, stdin=data).json)
    shutil.rmtree(repo / SCRIPTS)
    assert repo.spawn(shell, "-c", command, env=env, stdin=data).out == ""


@pytest.mark.parametrize("route", ["run", "copier"])
def test_an_earlier_command_is_renewed_and_keeps_its_timeout(repo, template, route):
    wiring = template.read("jinja/wiring.jinja")
    template.replace("jinja/wiring.jinja", "; exit 0", "; : earlier; exit 0")
    settings = repo.new("guard", template=template.commit()).settings
    settings["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = 77
    repo.write(SETTINGS, settings)
    template.write("jinja/wiring.jinja", wiring)
    template.commit()
    getattr(repo.commit(), route)("update")
    (handler,) = repo.settings["hooks"]["PreToolUse"][0]["hooks"]
    assert handler["timeout"] == 77
    assert "earlier" not in handler["command"]


def test_the_docs_give_every_hook_its_row():
    page = (CHECKOUT / "docs/other-agents.md").read_text(encoding="utf-8")
    for hook in HOOK_CATALOG["hooks"]:
        reasons = [support.UNSUPPORTED[each].get(hook) for each in support.UNSUPPORTED]
        copilot, cursor, vs_code = (f"No: {each}" if each else "Yes" for each in reasons)
        assert cursor == vs_code
        assert f"| `{hook}` | {copilot} | {cursor} |" in page


def test_cursors_delete_reaches_protect(repo):
    repo.new("protect").tune({"protect": {"paths": ["keep.txt"]}})
    call = {**CURSORS, "tool_name": "Delete", "tool_input": {"path": str(repo / "keep.txt")}}
    done = repo.send("PreToolUse", json.dumps(call).encode(), tool="Delete")
    assert "protect.paths" in refusal(done.json)
    repo.run("doctor")
