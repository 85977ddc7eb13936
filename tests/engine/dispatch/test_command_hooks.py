"""Custom hooks in any language: their descriptions, and how the dispatcher runs them."""

import json
import re
import shlex
import time
from pathlib import Path

import pytest

from ccsetup.agents.claude.model import Say, Use
from ccsetup.engine.api.event import Event
from ccsetup.engine.dispatch.command_hooks import definition
from ccsetup.engine.dispatch.command_hooks.batch import MOST_RESTARTS
from ccsetup.engine.dispatch.command_hooks.condition import is_met
from ccsetup.engine.dispatch.command_hooks.differences import why_not
from ccsetup.engine.dispatch.command_hooks.unused import unused_files
from ccsetup.repo.target import SETTINGS
from support import DESTRUCTIVE, Folder, Repository, bash, secret

STOP = {"event": "Stop", "command": "true"}


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("{", "cannot be read as JSON"),
        ("[]", "not a JSON object"),
        ('{"event": "Stop"}'.encode("utf-16"), "not saved as UTF-8"),
        ({"event": "Stop"}, 'no "command"'),
        ({**STOP, "event": "Stopp"}, "Stopp is no event"),
        ({**STOP, "async": True}, '"async" is not a known key'),
        ({**STOP, "timeout": "5"}, "number of seconds"),
        ({**STOP, "args": [1]}, "list of texts"),
        ({**STOP, "shell": "zsh"}, "bash or powershell"),
    ],
)
def test_a_bad_description_is_left_out_and_explained(tmp_path, content, fault):
    Folder(tmp_path).write("bad.hook.json", content)
    Folder(tmp_path).write("my_own.hook.json", '\ufeff{"event": "Stop",\r\n"command": "true"}')
    assert list(definition.definitions(str(tmp_path))) == ["my-own"]
    (message,) = definition.faults(str(tmp_path))
    assert "bad.hook.json" in message
    assert fault in message


def test_files_that_never_run_are_found(tmp_path):
    files = {
        "check.hook.json": {**STOP, "command": 'sh "$CCSETUP_HOOK_DIR/check.sh"'},
        "check.sh": ". ./library.sh",
        "library.sh": "",
        "check.py": "def stop(event): pass",
        "mine.py": "import shared\ndef stop(event): pass",
        "shared.py": "",
        "idle.py": "def main(): pass",
        "stray.sh": "",
        "bare": "#!/bin/sh",
        **dict.fromkeys(["_helper.sh", "README.md", "words.txt", "check.samples.json"], ""),
    }
    for name, content in files.items():
        Folder(tmp_path).write(name, content)
    unused = unused_files(str(tmp_path))
    assert [Path(path).name for path in unused] == ["bare", "check.py", "idle.py", "stray.sh"]


def prints(fields):
    return f"printf %s {shlex.quote(json.dumps(fields))}"


def answers(event, **specific):
    return prints({"hookSpecificOutput": {"hookEventName": event, **specific}})


def hook(event, command, **more):
    return {"event": event, "command": command, **more}


def describe(repo, *hooks, **more):
    """Install `hooks`, with one handler of ours for each of their events."""
    settings = repo.settings
    (ours,) = settings["hooks"]["PostToolUse"][0]["hooks"]
    for number, each in enumerate(hooks):
        repo.write(f".claude/hooks/custom/h{number:02}.hook.json", {**each, **more})
        settings["hooks"][each["event"]] = [{"hooks": [ours]}]
    repo.write(SETTINGS, settings)
    return repo


def wire_directly(repo, hooks):
    groups = {}
    for each in hooks:
        handler = {name: value for name, value in each.items() if name not in ("event", "matcher")}
        group = {"matcher": each.get("matcher", ""), "hooks": [{"type": "command", **handler}]}
        groups.setdefault(each["event"], []).append(group)
    repo.write(SETTINGS, {"hooks": groups})
    return repo


@pytest.fixture
def both_ways(repo, stock, tmp_path):
    """Two repositories with these handlers: wired directly, and behind the dispatcher."""

    def make(hooks):
        direct = wire_directly(Repository(tmp_path / "direct", stock).init(), hooks)
        return direct, describe(repo.new("redact"), *hooks, adopted={})

    return make


def before(word, command):
    return hook("PreToolUse", command, matcher="Bash", **{"if": f"Bash(* {word})"})


def test_one_conversation_goes_the_same_way_directly_and_through_the_dispatcher(both_ways):
    allow = answers("PreToolUse", permissionDecision="allow")
    deny = answers("PreToolUse", permissionDecision="deny", permissionDecisionReason="W-json")
    output = {"stdout": "W-replaced", "stderr": "", "interrupted": False}
    hooks = [
        hook("SessionStart", 'echo W-plain; echo export A=W-a > "$CLAUDE_ENV_FILE"'),
        hook("SessionStart", 'echo export B=W-b > "$CLAUDE_ENV_FILE"', matcher="startup"),
        hook("SessionStart", "echo W-never-1", matcher="resume|clear"),
        hook("SessionStart", "echo W-never-2; exit 1"),
        hook("UserPromptSubmit", "echo", args=["W-prompt"]),
        hook("UserPromptSubmit", 'env | cut -d= -f1 | grep -v CCSETUP | sort > "$PWD/names"'),
        before("allowed", allow),
        before("refused", "echo W-exit >&2; exit 2"),
        before("refused", allow),
        before("denied", f"{deny}; exit 1"),
        before("older", prints({"decision": "block", "reason": "W-older"})),
        before("invalid", prints({"decision": "deny", "reason": "W-never-3"})),
        before("invalid", allow),
        before("original", answers("PreToolUse", updatedInput={"command": "echo W-updated"})),
        hook("PreToolUse", """! grep -q '"command":"echo é"' || exit 2""", matcher="^Ba"),
        hook(
            "PermissionRequest",
            answers("PermissionRequest", decision={"behavior": "allow"}),
            **{"if": "Bash(touch asked)"},
        ),
        hook("PostToolUse", "echo W-never-4"),
        hook("PostToolUse", "echo W-after >&2; exit 2", **{"if": "Bash(touch allowed)"}),
        hook(
            "PostToolUse",
            answers("PostToolUse", updatedToolOutput=output),
            **{"if": "Bash(echo long)"},
        ),
        hook("PostToolUseFailure", answers("PostToolUseFailure", additionalContext="W-failed")),
        hook("TaskCompleted", "echo W-task >&2; exit 2"),
        hook("Stop", 'echo >> stops; [ "$(wc -l < stops)" = 3 ] || { echo W-stop >&2; exit 2; }'),
    ]
    files = ["allowed", "refused", "denied", "older", "invalid", "asked", "unasked"]
    lines = ["printenv A B", "echo original", "echo é", "echo long", "false"]
    steps = [
        *(bash(f"touch {name}") for name in files),
        *map(bash, lines),
        Use("TaskCreate", {"subject": "a", "description": "b"}),
        Use("TaskUpdate", {"taskId": "1", "status": "completed"}),
    ]
    played = []
    for each in both_ways(hooks):
        turn = each.claude().run(*steps, allow="Bash(printenv *),Bash(false),TaskCreate,TaskUpdate")
        words = {word for word in turn.seen.split() if word.startswith("W-")}
        results = [text.strip().replace(str(each.root), "") for text in turn.results]
        made = [name for name in files if (each / name).exists()]
        played.append((words, results, made, len(turn.requests), each.read("names")))
    assert played[1] == played[0]
    words, _, made, requests, _ = played[0]
    expected = "plain a b prompt exit json older updated after replaced failed task stop"
    assert words == {f"W-{word}" for word in expected.split()}
    assert made == ["allowed", "invalid", "asked"]
    assert requests == len(steps) + 3


def test_commands_subagents_and_compaction_go_the_same_way(both_ways):
    hooks = [
        hook("UserPromptExpansion", "echo W-expanded", matcher="greet"),
        hook("SubagentStart", answers("SubagentStart", additionalContext="W-started")),
        hook("SubagentStop", "[ -e once ] || { touch once; echo W-again >&2; exit 2; }"),
        hook("PreCompact", "echo W-instructions", matcher="manual"),
        hook("SessionEnd", "touch ended"),
    ]
    task = {"description": "d", "prompt": "p", "run_in_background": False}
    for each in both_ways(hooks):
        each.write(".claude/commands/greet.md", "Hello.")
        first = each.claude().run(Use("Agent", task), prompt="/greet", allow="Agent")
        second = each.claude().run(prompt="/compact", flags=["--continue"])
        sent = str([request["messages"] for request in first.requests + second.requests])
        words = set(re.findall(r"W-([a-z]+)", sent))
        assert words == {"expanded", "started", "again", "instructions"}
        assert (each / "ended").exists()


@pytest.mark.parametrize(
    ("stopper", "requests"),
    [
        (hook("UserPromptSubmit", "exit 2"), 0),
        (hook("PostToolUse", prints({"continue": False, "stopReason": "Enough"})), 1),
        (hook("PostToolBatch", "exit 2"), 1),
    ],
)
def test_a_turn_ends_at_the_same_point(both_ways, stopper, requests):
    for each in both_ways([stopper, hook(stopper["event"], prints({"continue": True}))]):
        assert len(each.claude().run(bash("true"), Say()).requests) == requests


def test_if_picks_the_calls_that_claude_code_picks(repo):
    rules = [
        *("Bash", "Bash(echo *)", "Bash(echo:*)", "Bash(echo a)", "Bash(* a)", "Bash(git *)"),
        *("Bash(git push *)", "Bash|Read", "Bash(echo *)|Bash(git *)", "Edit(*.ts)", "Read(*.ts)"),
        *("Read(src/**)", "Read(/src/**)", "Read(./src/*.ts)", "Read(//**/b.ts)", "Read(src)"),
    ]
    lines = [
        *("echo a", "echo", "X=1 echo a", "true && echo 'a'", "true $(echo a)", "echo a > f"),
        *("timeout 5 echo a", "echo $HOME", "true $X", "sh -c 'echo a'", "/bin/echo a", "true"),
        *("for i in 1; do echo a; done", "cat <<E\nx\nE", "(echo a)", "true ${X:-a}", "true {a,b}"),
    ]
    paths = [str(repo.write(name, "x")) for name in ("src/a.ts", "lib/src/b.ts", "c.md")]
    hooks = [hook("PreToolUse", f"cat >> {n}.calls", **{"if": r}) for n, r in enumerate(rules)]
    wire_directly(repo, [*hooks, hook("PreToolUse", "cat >> all.calls; exit 2")])
    repo.claude().run(*map(bash, lines), *(Use("Read", {"file_path": path}) for path in paths))

    def calls(name):
        (repo / name).touch()
        return [Event(json.loads(line)) for line in repo.read(name).splitlines()]

    assert len(calls("all.calls")) == len(lines) + len(paths)
    for number, rule in enumerate(rules):
        ours = {str(event.tool_input) for event in calls("all.calls") if is_met(rule, event)}
        assert ours == {str(event.tool_input) for event in calls(f"{number}.calls")}, rule


def test_input_is_whole_and_what_is_said_is_masked(repo):
    changed = {"command": f"deploy {secret()}"}
    describe(
        repo.new("redact"),
        hook("PreToolUse", "grep -o 'ghp_[A-Za-z0-9]*' >&2 && exit 2; true"),
        hook("PreToolUse", answers("PreToolUse", updatedInput=changed, novel=1)),
    )
    said = repo.before_bash(f"echo {secret()}").specific
    assert said["permissionDecision"] == "deny"
    assert "[REDACTED:" in said["permissionDecisionReason"]
    assert (said["updatedInput"], said["novel"]) == (changed, 1)
    assert secret() not in str(repo.log)
    assert "h00" in str(repo.log)


@pytest.mark.parametrize(
    ("replacement", "shown"),
    [
        ({"stdout": f"new {secret(1)}", "stderr": "", "interrupted": False}, "new [REDACTED:"),
        ({"stdout": "half a shape"}, "old [REDACTED:"),
        ("no shape", "old [REDACTED:"),
    ],
)
def test_a_replacement_never_undoes_masking(repo, replacement, shown):
    replaces = answers("PostToolUse", updatedToolOutput=replacement)
    describe(repo.new("redact"), hook("PostToolUse", f"cat > got; {replaces}"))
    assert repo.after_bash(f"old {secret()}").stdout.startswith(shown)
    assert "old [REDACTED:" in repo.read("got")


def test_allow_does_not_outweigh_guard(repo):
    allows = hook("PreToolUse", answers("PreToolUse", permissionDecision="allow"))
    describe(repo.new("redact,guard"), allows)
    assert repo.before_bash(DESTRUCTIVE).specific["permissionDecision"] == "deny"
    assert repo.before_bash("ls").specific["permissionDecision"] == "allow"
    assert not repo.tune({"h00": {"enabled": False}}).before_bash("ls").out


def test_hooks_run_side_by_side_and_a_late_one_is_ended_with_its_children(repo):
    meets = "touch {}; until [ -e {} ]; do sleep 0.01; done; echo met"
    describe(
        repo.new("redact"),
        hook("UserPromptSubmit", meets.format("a", "b"), timeout=10),
        hook("UserPromptSubmit", meets.format("b", "a"), timeout=10),
        hook("UserPromptSubmit", "(sleep 1; touch late) & wait", timeout=0.2),
    )
    done = repo.fire("UserPromptSubmit")
    assert done.context == "met\n\nmet"
    assert "h02 hook failed. It was ended after 0.2 s" in done.json["systemMessage"]
    time.sleep(1)
    assert not (repo / "late").exists()


@pytest.mark.parametrize("program", ["sh", "python3"])
def test_a_missing_script_does_not_block(repo, program):
    describe(repo.new("redact"), hook("PreToolUse", f'{program} "$CCSETUP_HOOK_DIR/gone"'))
    said = repo.before_bash("ls").json
    assert list(said) == ["systemMessage"]
    assert "custom/gone" in said["systemMessage"]


def test_a_new_stop_hook_restarts_once_and_an_adopted_one_up_to_the_limit(repo):
    describe(repo.new("redact"), hook("Stop", "exit 2"))
    assert repo.fire("Stop").json["decision"] == "block"
    assert not repo.fire("Stop", stop_hook_active=True).out
    describe(repo, hook("Stop", "exit 2"), adopted={})
    event = Event({"hook_event_name": "Stop", "session_id": "one"})
    event.session_store.set(f"restarts  {repo / '.claude/hooks/custom'}", MOST_RESTARTS - 2)
    assert repo.fire("Stop", stop_hook_active=True).json["decision"] == "block"
    assert list(repo.fire("Stop", stop_hook_active=True).json) == ["systemMessage"]
    assert repo.fire("Stop").json["decision"] == "block"


def test_with_both_levels_each_hook_runs_once_in_claudes_folder(repo, home):
    def record(folder, name):
        for event in ("PreToolUse", "PostToolUse"):
            line = f'echo {name} {event} "${{PWD##*/}}" >> "$CLAUDE_PROJECT_DIR/ran"'
            fields = hook(event, line, matcher="Bash", **{"if": "Bash(true)"})
            folder.write(f".claude/hooks/custom/{name}-{event.lower()}.hook.json", fields)

    repo.write("inner/file", "")
    record(repo, "shared")
    record(Folder(home), "shared")
    record(Folder(home), "personal")
    repo.new("redact").new("redact", "--user")
    repo.claude().run(bash("cd inner"), bash("true"))
    names, events = ("personal", "shared"), ("PostToolUse", "PreToolUse")
    expected = [f"{name} {event} inner" for name in names for event in events]
    assert sorted(repo.read("ran").splitlines()) == expected


def test_a_python_helper_named_like_a_command_event_is_not_called(repo):
    repo.write(".claude/hooks/custom/mine.py", "def setup(): pass\ndef stop(event): pass\n")
    describe(repo.new("redact"), hook("Setup", "touch ran"))
    assert not repo.send("Setup", b'{"hook_event_name": "Setup"}').out
    assert (repo / "ran").exists()


def test_idle_files_are_told_once_a_session(repo):
    repo.new("redact").write(".claude/hooks/custom/stray.sh", "")
    repo.write(".claude/hooks/custom/bad.hook.json", {"event": "Stop"})
    told = repo.after_bash("fine").json["systemMessage"]
    assert "stray.sh never runs" in told
    assert 'bad.hook.json: it has no "command"' in told
    assert not repo.after_bash("fine").out


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        (hook("WorktreeCreate", "x"), "exit status"),
        (hook("PreToolUse", "x", matcher="(?i)bash"), "regular expression"),
        (hook("Stop", "x", **{"if": "Bash"}), "never runs on Stop"),
        (hook("PreToolUse", "x", **{"if": "Bash|Read"}), "one permission rule"),
        (hook("PostToolUse", "scan-secrets.sh"), "masked"),
        (hook("PostToolUse", "scan-secrets.sh", matcher="Edit|Write"), None),
        (hook("PreToolUse", "scan-secrets.sh", matcher="mcp__.*"), None),
    ],
)
def test_why_not(fields, reason):
    given = why_not(definition.Definition(fields))
    assert reason in given if reason else given is None
