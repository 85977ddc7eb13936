import json
import random

import pytest

from ccsetup.doctor.examine import examine
from ccsetup.doctor.findings import IDS
from ccsetup.repo.target import CUSTOM, SCRIPTS, SETTINGS, Target
from support import Folder

ROOT = '"$CLAUDE_PROJECT_DIR"'
QUIET = "#!/bin/sh\nexit 0\n"


def settings(*commands, event="PostToolUse", matcher="Edit", **fields):
    hooks = [{"type": "command", "command": command, **fields} for command in commands]
    return {"hooks": {event: [{"matcher": matcher, "hooks": hooks}]}}


def python(source, event="PostToolUse"):
    return settings(f"python3 {ROOT}/a.py", event=event, matcher=""), {"a.py": source}


REWRITER = 'print({"hookSpecificOutput": {"updatedToolOutput": %d}})'
# Each case is the settings and the files beside them, all committed. A .sh file is executable.
FAULTS = [
    ("invalid-json", '{"hooks": {},}', {}),
    ("duplicate-key", '{"hooks": {"Stop": [], "Stop": []}}', {}),
    ("bad-shape", {"hooks": {"Stop": [{"type": "command", "command": "true"}]}}, {}),
    ("bad-shape", {"permissions": []}, {}),
    ("unknown-event", settings("true", event="PostToolUsed"), {}),
    ("unknown-key", settings("true", timout=5), {}),
    ("bad-matcher", settings("true", matcher="edit"), {}),
    ("bad-matcher", settings("true", matcher="*.py"), {}),
    ("bad-condition", settings("true", **{"if": "the file is Python"}), {}),
    ("timeout-units", settings("true", timeout=30_000), {}),
    ("relative-path", settings("sh tools/a.sh"), {"tools/a.sh": QUIET}),
    ("unquoted-path", settings("$CLAUDE_PROJECT_DIR/a.sh"), {"a.sh": QUIET}),
    ("machine-path", settings("sh /Users/someone/a.sh"), {}),
    ("windows-path", settings(r"python3 .claude\hooks\a.py"), {}),
    ("windows-path", settings('sh "%USERPROFILE%/a.sh"'), {}),
    ("windows-path", settings('sh "%UserProfile%/a.sh"'), {}),
    ("windows-path", settings(r".venv\Scripts\python -m hooks"), {}),
    ("byte-order-mark", "\ufeff{}\r\n", {}),
    ("missing-script", settings(f"python3 {ROOT}/a.py"), {}),
    ("not-executable", settings(f"{ROOT}/a.bash"), {"a.bash": QUIET}),
    ("untracked-script", settings(f"{ROOT}/a.sh"), {"a.sh": QUIET, ".gitignore": "a.sh"}),
    ("crlf-script", settings(f"{ROOT}/a.sh"), {"a.sh": QUIET.replace("\n", "\r\n")}),
    ("interpreter", settings(f"{ROOT}/a.sh"), {"a.sh": "#!/usr/bin/env no-such-shell\n"}),
    ("unset-variable", settings('test -f "$CLAUDE_FILE_PATH"'), {}),
    ("wrong-field", *python("text = payload['tool_output']")),
    ("invisible-output", settings("echo 'Remember to run the tests'"), {}),
    ("invisible-output", *python("print(json.dumps({'additionalContext': 'a'}))")),
    ("stop-unguarded", *python("sys.exit(2)", "Stop")),
    ("auto-fix", *python("subprocess.run(['ruff', 'format', path])")),
    (
        "competing-rewriters",
        settings(f"python3 {ROOT}/a.py", f"python3 {ROOT}/b.py"),
        {"a.py": REWRITER % 1, "b.py": REWRITER % 2},
    ),
    ("duplicate-handler", settings(f"{ROOT}/a.sh", f"sh {ROOT}/a.sh"), {"a.sh": QUIET}),
    ("hooks-disabled", {"disableAllHooks": True}, {}),
]
# In test_doctor_machine.py.
TESTED_ELSEWHERE = (
    "ignored-file",
    "git-refuses",
    "bad-rule",
    "not-loaded-here",
    "managed-settings",
    "old-claude-code",
    "copilot-ignores-file",
)
OTHER_TYPES = [
    {"type": "http", "url": "http://127.0.0.1/hook", "headers": {}},
    {"type": "prompt", "prompt": "Is $ARGUMENTS safe?"},
    {"type": "agent", "prompt": "Check it.", "timeout": 120},
    {"type": "mcp_tool", "server": "a", "tool": "b"},
]
SOUND = [
    ("", {}),
    ("{}\r\n", {}),
    (settings(rf"date +%Y%m%d_%H%M | grep -v a\.py | tr -d \\n >> {ROOT}/log"), {}),
    (settings(rf"printf 'a\b.py' >> {ROOT}/log"), {}),
    ({"hooks": {"PreToolUse": [{"matcher": "mcp__a__.*|Bash", "hooks": OTHER_TYPES}]}}, {}),
    (settings("sh", args=["${CLAUDE_PROJECT_DIR}/a.sh"]), {"a.sh": QUIET}),
    (settings(f"cd {ROOT} && ./a.sh", timeout=1800), {"a.sh": QUIET}),
    (settings(f"[ -f {ROOT}/a.sh ] && sh {ROOT}/a.sh"), {}),
    (settings(f"echo 'a file was edited' >> {ROOT}/log"), {}),
    (settings("echo 'Read the README first'", event="SessionStart", matcher="startup"), {}),
    python("if not payload.get('stop_hook_active'): sys.exit(2)", "Stop"),
    python("subprocess.run(['ruff', 'format', '--check', path])"),
    python("# payload['tool_output'] is not a field\ntext = payload['tool_response']"),
]


@pytest.fixture
def project(tmp_path):
    return Folder(tmp_path / "a project").init()


def lay_out(project, content, present):
    project.write(SETTINGS, content)
    for name, text in present.items():
        project.write(name, text).chmod(0o755 if name.endswith(".sh") else 0o644)
    return project.commit()


def findings(project, *words):
    done = project.run("doctor", "--json", *words, status=None)
    assert done.status == bool(done.json["findings"])
    return done.json["findings"]


@pytest.mark.parametrize(("id", "content", "present"), FAULTS, ids=[each[0] for each in FAULTS])
def test_each_fault_gives_one_finding(project, id, content, present):
    (found,) = findings(lay_out(project, content, present))
    assert list(found) == ["id", "severity", "file", "message", "fix"]
    assert (found["id"], found["file"]) == (id, SETTINGS)
    assert all(found.values())


@pytest.mark.parametrize(
    ("content", "voids_file"),
    [
        ("{", True),
        ({"permissions": []}, True),
        ({"hooks": {"PreToolUse": {}}}, True),
        ({"hooks": {"Stop": {}}}, False),
    ],
)
def test_a_finding_says_whether_the_file_is_void(project, content, voids_file):
    path = project.write(SETTINGS, content)
    (found,) = examine(Target(path.parents[1]), {"project": path})
    assert found.voids_file == voids_file


@pytest.mark.parametrize(
    ("entry", "ids"),
    [
        ({"type": "command", "command": "true", "timeout": 5000}, ["timeout-units"]),
        ({"matcher": "edit", "command": f"sh {ROOT}/a.sh"}, ["bad-matcher", "missing-script"]),
        ({"hooks": [{"command": "true", "timeout": 5000}]}, ["timeout-units"]),
    ],
)
def test_a_malformed_entry_hides_no_other_fault(project, entry, ids):
    project.write(SETTINGS, {"hooks": {"PostToolUse": [entry]}})
    assert {each["id"] for each in findings(project)} == {"bad-shape", *ids}


CUSTOM_FAULTS = {"bad-description": ("a.hook.json", "{"), "unused-file": ("a.sh", QUIET)}


@pytest.mark.parametrize("id", CUSTOM_FAULTS)
def test_an_idle_file_among_the_custom_hooks(project, id):
    name, text = CUSTOM_FAULTS[id]
    project.write(CUSTOM + name, text)
    assert [each["id"] for each in findings(project)] == [id]


def test_every_id_has_a_case():
    assert {*(each[0] for each in FAULTS), *CUSTOM_FAULTS, *TESTED_ELSEWHERE} == set(IDS)


@pytest.mark.parametrize(("content", "present"), SOUND)
def test_no_false_alarm(project, content, present):
    assert findings(lay_out(project, content, present)) == []


def test_our_own_install_is_sound_until_a_script_goes(installed):
    installed.new("all", "--user").commit()
    assert findings(installed) == []
    (installed / SCRIPTS / "guard.py").unlink()
    assert [each["id"] for each in findings(installed)] == ["missing-script"]


def test_all_three_scopes_are_read_and_nothing_is_run(project, home):
    content = settings(f"touch {ROOT}/ran")
    Folder(home).write(SETTINGS, content)
    project.write(".claude/settings.local.json", settings("true", matcher="Wirte"))
    found = findings(lay_out(project, content, {}))
    assert [each["id"] for each in found] == ["duplicate-handler", "bad-matcher"]
    assert found[1]["fix"] == "Write Write."
    assert not (project / "ran").exists()


def test_a_repository_can_silence_an_id(project):
    lay_out(project, settings("true", timeout=30_000, timout=1), {})
    project.write(".claude/ccsetup.json", {"doctor": {"ignore": ["timeout-units"]}})
    assert [each["id"] for each in findings(project)] == ["unknown-key"]


def test_fix_makes_the_four_safe_repairs_and_no_other_change(project):
    def text(first, second, timeout):
        content = settings(first, second, "echo 'nobody sees this'", timeout=timeout)
        return json.dumps(content, indent="\t").replace("\n", "\r\n")

    before = text("./a.bash --all", "sh $CLAUDE_PROJECT_DIR/b.sh", 5000)
    lay_out(project, before, {"a.bash": QUIET, "b.sh": QUIET})
    assert "a.bash: made executable" in project.refuses("doctor", "--fix", "--dry-run", status=1)
    assert f"+++ b/{SETTINGS}" in project.run("doctor", "--fix", status=1).out
    assert project.read(SETTINGS) == text(f"{ROOT}/a.bash --all", f"sh {ROOT}/b.sh", 5)
    assert [each["id"] for each in findings(project.commit())] == ["invisible-output"]


def test_windows_paths_are_found_in_local_settings(project):
    content = settings(r"sh C:\Users\me\hook", r"sh %USERPROFILE%\a.sh", r'sh "C:\Users\me\b.sh"')
    project.write(".claude/settings.local.json", content)
    assert [each["id"] for each in findings(project)] == ["windows-path"] * 3


def test_fix_drops_a_bom_beside_another_repair(project):
    lay_out(project, "\ufeff" + json.dumps(settings("true", timeout=5000)), {})
    project.run("doctor", "--fix")
    assert project.read(SETTINGS) == json.dumps(settings("true", timeout=5))


def test_any_json_gets_findings_and_no_crash(project):
    keys = ["hooks", "matcher", "type", "command", "args", "timeout", "shell", "Stop", "PreToolUse"]
    leaves = [
        None,
        True,
        -1,
        1e308,
        "",
        "command",
        "(",
        "sh \0",
        "$(",
        "python3 " + "a" * 300 + ".py",
    ]

    def value(chance, depth):
        if depth == 0 or chance.random() < 0.5:
            return chance.choice(leaves)
        items = {chance.choice(keys): value(chance, depth - 1) for _ in range(3)}
        return chance.choice([items, list(items.values())])

    for seed in range(150):
        chance, content = random.Random(seed), settings("true", event="PreToolUse")
        group = content["hooks"]["PreToolUse"][0]
        for place in chance.choices([content["hooks"], group, *group["hooks"] * 3], k=2):
            place[chance.choice(keys)] = value(chance, 2)
        project.write(SETTINGS, content)
        assert {each["id"] for each in findings(project)} <= set(IDS), seed


def test_what_a_partial_clone_lacks_is_not_fetched_and_gives_no_finding(project, tmp_path):
    rules = ".claude/.gitignore"
    project.write(".gitignore", "a.sh\n")
    project.write(rules, "settings.json\n")
    project.commit().git("config", "uploadpack.allowFilter", "true")
    clone = Folder(tmp_path / "clone")
    source = (project / ".git").as_uri()
    project.git("clone", "--filter=blob:none", "--no-checkout", source, str(tmp_path / "clone"))
    clone.git("sparse-checkout", "set", "--no-cone", "/.gitignore")
    clone.git("checkout")
    clone.write(SETTINGS, settings(f"sh {ROOT}/a.sh"))
    clone.write("a.sh", QUIET)
    packs = set((clone / ".git/objects/pack").iterdir())
    assert findings(clone) == []
    assert set((clone / ".git/objects/pack").iterdir()) == packs
