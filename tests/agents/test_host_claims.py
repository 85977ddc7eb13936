"""What doctor says of Claude Code, held to the real binary."""

import json
import re

import pytest

from ccsetup.agents.claude import host, settings_schema
from ccsetup.agents.claude.model import Use
from ccsetup.doctor import shape
from ccsetup.repo.target import SETTINGS
from support import bash


def handler(command, **fields):
    return {"type": "command", "command": command, **fields}


def group(command, matcher="", **fields):
    return {"matcher": matcher, "hooks": [handler(command, **fields)]}


def say(event, text):
    reply = {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
    return f"echo '{json.dumps(reply)}'"


def test_the_list_of_events(repo):
    repo.write(SETTINGS, {"hooks": {"Nonsense": []}})
    repo.claude().run(flags=["--debug-file", str(repo / "debug.log")])
    listed = re.search("Valid events: (.+)", repo.read("debug.log"))[1]
    assert set(listed.split(", ")) == set(host.EVENTS)


MALFORMED = [
    {"matcher": {"tool": "Bash"}, "hooks": []},
    handler("true"),
    {"hooks": [{"command": "true"}]},
    group("true", timeout="5"),
]


@pytest.mark.parametrize(
    ("hooks", "rest"),
    [
        *(({"PreToolUse": [entry]}, {}) for entry in MALFORMED),
        ({"PermissionRequest": [group("true", shell="zsh")]}, {}),
        ({"Stop": MALFORMED, "Nonsense": [], "PreToolUse": None}, {"unknown": 1}),
        ({"PreToolUse": [group("true", timout=5)]}, {}),
        ({}, {"PreToolUse": [group("true")]}),
        ({}, {"permissions": {"deny": "Bash"}}),
        ({}, {"env": []}),
        ({}, {"permissions": {"defaultMode": "ask"}}),
        ({}, {"cleanupPeriodDays": "30"}),
        ({}, {"sandbox": True}),
        ({}, {"enabledPlugins": ["a@b"]}),
        ({}, {"statusLine": {"command": "true"}}),
        ({"PreToolUse": [group("true", onFailure="deny")]}, {}),
        ({"PreToolUse": [group("true", args=[1])]}, {}),
    ],
)
def test_what_voids_the_whole_file(repo, hooks, rest):
    repo.write(SETTINGS, {"hooks": {"SessionStart": [group("touch loaded")], **hooks}, **rest})
    repo.claude().run()
    found = repo.run("doctor", "--json", status=1).json["findings"]
    assert any(shape.VOIDS_FILE in each["message"] for each in found) != (repo / "loaded").exists()


def forgiven(schema):
    for key, inner in schema.get("properties", {}).items():
        if "x-forgiven" in inner:
            yield (key,)
        else:
            yield from ((key, *place) for place in forgiven(inner))


def test_what_is_forgiven_leaves_the_file_loaded(repo):
    content = {
        "hooks": {"SessionStart": [group("touch loaded")]},
        "env": {"NUMBER": 1, "LIST": []},
        "permissions": {"defaultMode": "manual", "deny": ["bash("]},
    }
    for *parents, key in forgiven(settings_schema.SCHEMA):
        table = content
        for parent in parents:
            table = table.setdefault(parent, {})
        table[key] = -1.5
    repo.write(SETTINGS, content)
    repo.claude().run()
    assert (repo / "loaded").exists()
    assert repo.run("doctor", "--json").json["findings"] == []


def test_the_handlers_that_doctor_calls_dead_are_those_that_never_run(repo):
    sound = ["", "Bash", "Bash()", "Bash(echo *)", "Bash(echo:*)"]
    unread = ["when it echoes", "always", "bash", "*", "Bash|Edit", "Bash(echo *", " Bash(echo *)"]
    several = ["Bash(echo *)|Bash(ls *)", "Bash(echo *) || Edit(*)", "Bash(echo *), Bash(ls)"]
    matchers = ["(?i)bash", "(?s)Bash", "(?P<a>Bash)", "(?i:bash)", "(?:Bash)", "(?<a>Bash)"]
    cases = [
        *(("PreToolUse", {"if": condition}) for condition in (*sound, *unread, *several)),
        *(("PreToolUse", {"matcher": matcher}) for matcher in matchers),
        *((event, {"if": "Bash"}) for event in ("Stop", "SessionStart", "UserPromptSubmit")),
        *((event, {"if": "Bash"}) for event in ("PostToolUse", "PostToolBatch")),
        ("Stop", {"if": ""}),
        ("Stop", {"onFailure": "deny"}),
        ("Stop", {"args": [1]}),
    ]
    hooks, called_dead = {}, []
    for at, (event, fields) in enumerate(cases):
        entry = group(f"touch ran-{at}", **fields)
        hooks.setdefault(event, []).append(entry)
        repo.write(SETTINGS, {"hooks": {event: [entry]}})
        if repo.run("doctor", status=None).status:
            called_dead.append((event, fields))
    repo.write(SETTINGS, {"hooks": hooks})
    repo.claude().run(bash("echo hello"))
    assert called_dead == [
        case for at, case in enumerate(cases) if not (repo / f"ran-{at}").exists()
    ]


def test_matchers(repo):
    matchers = [
        "",
        "*",
        "Bash",
        "bash",
        "Bas",
        "Edit|Bash",
        "Edit, Bash",
        "Edit Bash",
        "B.sh",
        "as.",
    ]
    matchers += ["Bash(echo:*)", "*.py", "^Read$"]
    groups = [group(f"touch tool-{at}", matcher) for at, matcher in enumerate(matchers)]
    repo.write(SETTINGS, {"hooks": {"PreToolUse": groups, "Stop": [group("touch stop", "never")]}})
    repo.claude().run(bash("echo hello"))
    fired = {matcher: (repo / f"tool-{at}").exists() for at, matcher in enumerate(matchers)}
    assert fired == {matcher: host.matches("PreToolUse", matcher, "Bash") for matcher in matchers}
    assert (repo / "stop").exists()


def test_channels_fields_variables_and_repeats(repo):
    commands = [
        "echo on-stdout",
        "echo on-stderr >&2",
        """echo '{"additionalContext": "at-top-level"}'""",
        "echo with-exit-2 >&2; exit 2",
        say("PostToolUse", "in-its-place"),
        "cat > payload.json; env > env.txt",
        *["echo once >> runs"] * 2,
        "true; echo differs >> runs",
        "sleep 3; touch outlived",
    ]
    groups = [group(command, timeout=1 if "sleep" in command else 30) for command in commands]
    repo.write(SETTINGS, {"hooks": {"PostToolUse": groups}})
    seen = repo.claude().run(Use("Write", {"file_path": str(repo / "a"), "content": ""})).seen
    marks = ("on-stdout", "on-stderr", "at-top-level", "with-exit-2", "in-its-place")
    assert [mark for mark in marks if mark in seen] == ["with-exit-2", "in-its-place"]
    payload = json.loads(repo.read("payload.json"))
    assert "tool_response" in payload
    assert not set(payload) & set(host.WRONG_FIELDS)
    names = [line.partition("=")[0] for line in repo.read("env.txt").splitlines()]
    assert "CLAUDE_PROJECT_DIR" in names
    assert not any(host.NEVER_SET.fullmatch(name) for name in names)
    assert sorted(repo.read("runs").split()) == ["differs", "once"]
    assert not (repo / "outlived").exists()


def test_paths_break_as_doctor_says(tmp_path, repo):
    repo.root = repo.root.rename(tmp_path / "a project")
    repo.write("sub/a.txt", "")
    repo.write("mark.sh", 'echo "$1" >> "$CLAUDE_PROJECT_DIR/marks"')
    groups = [
        group("sh mark.sh relative"),
        group("sh $CLAUDE_PROJECT_DIR/mark.sh unquoted"),
        group('sh "$CLAUDE_PROJECT_DIR"/mark.sh quoted'),
        group(r'sh "$CLAUDE_PROJECT_DIR"\mark.sh backslash'),
        group('sh "%CLAUDE_PROJECT_DIR%/mark.sh" percent'),
        group("sh", args=["${CLAUDE_PROJECT_DIR}/mark.sh", "exec-form"]),
        group("sh", args=["$CLAUDE_PROJECT_DIR/mark.sh", "no-braces"]),
    ]
    repo.write(SETTINGS, {"hooks": {"PostToolUse": groups}})
    repo.claude().run(bash("cd sub"))
    assert sorted(repo.read("marks").split()) == ["exec-form", "quoted"]


def test_a_missing_script_blocks_and_an_unguarded_stop_hook_loops(repo):
    hooks = {"PreToolUse": [group("python3 missing.py")], "Stop": [group(say("Stop", "More."))]}
    repo.write(SETTINGS, {"hooks": hooks})
    turn = repo.claude().run(bash("touch ran"))
    assert not (repo / "ran").exists()
    assert len(turn.requests) > 5


def test_the_last_rewriter_wins_and_disable_all_hooks_stops_both(repo):
    def rewrite(text):
        output = {"stdout": text, "stderr": "", "interrupted": False}
        specific = {"hookEventName": "PostToolUse", "updatedToolOutput": output}
        return f"echo '{json.dumps({'hookSpecificOutput': specific})}'"

    hooks = {"PostToolUse": [group(f"sleep 1; {rewrite('slow')}"), group(rewrite("quick"))]}
    repo.write(SETTINGS, {"hooks": hooks})
    assert repo.claude().run(bash("echo hello")).results == ["slow"]
    repo.write(".claude/settings.local.json", {"disableAllHooks": True})
    assert repo.claude().run(bash("echo hello")).results == ["hello"]
