"""The policy hook. A command in a rule's trigger is only matched; `run` starts harmless ones."""

import json
import shlex

import pytest

from ccsetup.repo.target import TUNING
from support import DESTRUCTIVE, posix_only, secret


@pytest.fixture
def project(repo):
    return repo.new("policy,guard,redact").commit()


def rules(project, *listed):
    numbered = [{"id": f"r{at}", "action": "deny", **rule} for at, rule in enumerate(listed)]
    return project.tune({"policy": {"rules": numbered}})


def command(text):
    return {"tool_name": "Bash", "tool_input": {"command": text}}


def write(path, content="x\n"):
    return {"tool_name": "Write", "tool_input": {"file_path": path, "content": content}}


def edit(old, new):
    given = {"file_path": "conf.py", "old_string": old, "new_string": new}
    return {"tool_name": "Edit", "tool_input": given}


def tool(name, **given):
    return {"tool_name": name, "tool_input": given}


DOCS = {"tool": "edit", "path": ["/docs/", "!/docs/none"]}
PUSH = {"command": "git push", "unless": {"command": ".*--dry-run"}}
UNSAFE = {"tool": "edit", "path": ["*.py"], "added": r"yaml\.load\("}


@pytest.mark.parametrize(
    ("rule", "acts", "passes"),
    [
        ({"command": r"npm ci\b"}, command("cd a && sudo npm ci"), command("echo npm ci")),
        (PUSH, command("git push --dry-run && git push"), command("git push --dry-run")),
        (
            {"command": "git commit", "unless": {"command": "make test"}},
            command("git commit"),
            command("make test && git commit"),
        ),
        ({"tool": "mcp__db__.*"}, tool("mcp__db__drop"), tool("mcp__dbx")),
        ({"tool": "Web"}, tool("Web"), tool("WebFetch")),
        ({"input": {"ids": r"\b7\b"}}, tool("Any", ids=[1, 7]), tool("Any", other="7")),
        (DOCS, write("docs/a.md"), write("src/docs/a.md")),
        (DOCS, command("cd src && echo a > ../docs/a.md"), command("cat docs/a.md > a.md")),
        (DOCS, command("rm -r docs"), tool("Read", file_path="docs/a.md")),
        (DOCS, write("alias/a.md"), write("/elsewhere/docs/a.md")),
        ({"tool": "Read", "path": ["*.pem"]}, tool("Read", file_path="a.pem"), write("a.pem")),
        (
            {"tool": "edit", "path": ["*.md"], "unless": {"path": ["README.md"]}},
            command("touch README.md a.md"),
            command("touch README.md"),
        ),
        (UNSAFE, edit("safe_load", "load"), edit("old = yaml.load(a)", "old = yaml.load(a)\nb")),
        (UNSAFE, write("a.py", "yaml.load(a)"), write("conf.py", "  old = yaml.load(a)\nb\n")),
        (UNSAFE, write("a.py", "yaml.load(a)"), command("echo 'yaml.load(a)' > a.py")),
        ({"tool": "edit", "branch": "^main$"}, write("a.py"), write("/elsewhere/a.py")),
        (
            {"command": "git push", "branch": "^main$"},
            command("git push"),
            command("git switch -c fix && git push"),
        ),
    ],
)
def test_conditions_before_a_tool(project, rule, acts, passes):
    project.write("conf.py", "old = yaml.load(a)\r\nnew = yaml.safe_load(a)\r\n")
    (project / "alias").symlink_to(project.write("docs/a.md", "").parent)
    rules(project, {**rule, "message": "Not so."})
    reason = project.fire("PreToolUse", **acts).specific["permissionDecisionReason"]
    assert reason == "ccsetup policy, rule r0: Not so."
    assert project.fire("PreToolUse", **passes).out == ""


def test_the_other_events(project):
    after = {"event": "PostToolUse", "command": "make", "output": "No rule", "action": "context"}
    prompt = {"event": "UserPromptSubmit", "prompt": "(?i)deploy"}
    start = {"event": "SessionStart", "action": "run", "run": "echo briefing"}
    waits = {"event": "Notification", "action": "run", "run": "cat > notified"}
    rules(project, after, prompt, start, waits)
    assert "r0" in project.after_bash("No rule to make", "make all").context
    assert "r0" in project.fire("PostToolUseFailure", **command("make"), error="No rule").context
    assert not project.after_bash("done", "make all").out
    assert project.fire("UserPromptSubmit", prompt="Deploy it").json["decision"] == "block"
    assert "briefing" in project.fire("SessionStart", source="startup").context
    assert not project.fire("Notification", message="Waiting").out
    assert json.loads(project.read("notified"))["message"] == "Waiting"


@pytest.mark.parametrize(
    ("field", "value", "fault"),
    [
        ("command", "(", "bad regular expression"),
        ("comand", "a", "did you mean command"),
        ("changed", ["src/"], "only Stop can meet"),
        ("output", "a", "only PostToolUse can meet"),
        ("tool", "bash", "did you mean Bash"),
        ("path", "docs/", "needs a list"),
        ("path", ["!docs/"], "matches no file"),
        ("event", "Stopp", "not one of"),
        ("run", "true", 'only the action "run"'),
        ("unless", {"prompt": "a"}, "only UserPromptSubmit can meet"),
    ],
)
def test_a_rule_that_cannot_act_is_named_with_its_line_and_costs_no_other(
    project, field, value, fault
):
    rules(project, {"command": "npm"}, {"input": {"a": "b"}, field: value})
    key = '"prompt"' if field == "unless" else f'"{field}"'
    line = max(at for at, text in enumerate(project.read(TUNING).splitlines(), 1) if key in text)
    first = project.before_bash("npm ci")
    assert first.specific["permissionDecision"] == "deny"
    assert f"ccsetup.json, line {line}: " in first.json["systemMessage"]
    assert fault in first.json["systemMessage"]
    assert not project.before_bash("ls").out
    assert f"ccsetup.json:{line}  error  bad-rule" in project.run("doctor", status=1).out


def test_rules_without_the_hook_are_reported_and_the_short_form_needs_none(repo):
    short = [{"id": "no-make", "pattern": "make"}]
    long = [{"id": "a", "command": "a", "action": "deny"}]
    repo.new("guard").tune({"guard": {"rules": short}, "policy": {"rules": long}})
    assert "rule no-make" in repo.before_bash("make").out
    assert "ccsetup add policy" in repo.run("status", "--check", "--offline", status=1).out


@posix_only
def test_a_pattern_that_runs_away_costs_its_own_rule_only(project):
    rules(project, {"command": "echo (a+)+b"}, {"command": "echo"})
    done = project.before_bash(f"echo {'a' * 60}")
    assert done.specific["permissionDecisionReason"].startswith("ccsetup policy, rule r1")
    assert "r0 was skipped" in done.json["systemMessage"]


def test_a_check_denies_the_call_with_its_output_masked_and_shortened(project):
    project.write("out.txt", f"{secret()}\n" + "step\n" * 9000 + "error: the cause\n")
    check = {"command": "git commit", "action": "run", "run": "cat out.txt; test -f ok"}
    reason = rules(project, check).before_bash("git commit").specific["permissionDecisionReason"]
    assert ("error: the cause" in reason, secret() in reason) == (True, False)
    assert len(reason) < 4000
    project.write("ok", "")
    assert not project.before_bash("git commit").out


def test_no_command_starts_for_a_call_that_is_denied_anyway(project):
    rules(project, {"command": "git", "action": "run", "run": "touch ran"})
    assert "git-history" in project.before_bash(DESTRUCTIVE).out
    assert not (project / "ran").exists()


@pytest.mark.parametrize(
    "run",
    [
        "cp {file} copy",
        'cp "{files}" copy',
        "sh -c 'cp {file} copy'",
        'echo "x {file}"; cp {files} copy',
    ],
)
def test_a_path_stays_text(project, run):
    path = project.write("-r $(touch pwned) 'a\"`b`.txt", "mine")
    rules(project, {"event": "PostToolUse", "tool": "edit", "action": "run", "run": run})
    assert not project.fire("PostToolUse", **write(str(path))).out
    assert (project.read("copy"), (project / "pwned").exists()) == ("mine", False)


def turn(project, *files, ran=None):
    project.fire("UserPromptSubmit")
    for name, text in files:
        project.write(name, text)
    if ran:
        project.after_bash("", ran)
    return project.fire("Stop").context or ""


def test_each_package_is_checked_side_by_side_and_once_for_a_state(project, tmp_path):
    log, meet = (shlex.quote(str(tmp_path / name)) for name in ("log", "meet"))
    run = f"basename $PWD >> {log}; touch {meet}-$(basename $PWD); ! grep bad a.txt"
    wait = f"; until [ -e {meet}-api ] && [ -e {meet}-web ]; do sleep 0.05; done"
    checks = [
        {
            "event": "Stop",
            "changed": [f"/{name}/"],
            "cwd": name,
            "action": "run",
            "timeout": 20,
            "run": run.replace("; !", f"{wait}; !"),
        }
        for name in ("api", "web", "cli")
    ]
    project.write("cli/a.txt", "changed before the turn")
    rules(project, *checks)
    said = turn(project, ("api/a.txt", "good"), ("web/a.txt", "bad"))
    assert ("r0" in said, "r1" in said) == (False, True)
    assert turn(project) == turn(project, ("web/a.txt", "bad")) == ""
    project.fire("UserPromptSubmit")
    project.write("api/a.txt", "bad now")
    project.commit()
    assert "r0" in project.fire("Stop").context
    assert sorted((tmp_path / "log").read_text().split()) == ["api", "api", "web"]


def test_what_a_turn_changed_and_ran(project):
    unless = {"changed": ["CHANGELOG.md"], "ran": "make test"}
    rules(project, {"event": "Stop", "changed": ["/src/"], "unless": unless, "action": "context"})
    assert "r0" in turn(project, ("src/a.py", "1"), ran="make test")
    assert "r0" in turn(project, ("src/a.py", "22"), ("CHANGELOG.md", "1"))
    assert not turn(project, ("src/a.py", "3"), ("CHANGELOG.md", "22"), ran="cd a && make test")
    project.fire("UserPromptSubmit")
    (project / "src/a.py").unlink()
    project.fire("UserPromptSubmit")  # Typed while Claude works.
    assert "r0" in project.fire("Stop").context
