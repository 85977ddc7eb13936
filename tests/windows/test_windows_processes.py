"""Users' commands, command hooks and time limits. Python stands in for Git Bash."""

import sys
import time

import pytest

TEXT = 'naïve "日本" %TEMP% & ^'
PRINTS = f"import sys; sys.stdout.buffer.write({TEXT!r}.encode())"
# The middle process ends at once, as Git Bash's do, so no chain of parents leads to the last.
TREE = """
import subprocess, sys, time
if sys.argv[1] == "last":
    with open("held", "w"):
        time.sleep(40)
else:
    subprocess.Popen([sys.executable, "tree.py", "middle" if sys.argv[1] == "first" else "last"])
    time.sleep(40 if sys.argv[1] == "first" else 0)
"""
STARTS_TREE = "import subprocess, sys; subprocess.run([sys.executable, 'tree.py', 'first'])"


def assert_the_tree_has_ended(project):
    """Windows refuses to delete a file that a process holds open."""
    time.sleep(0.5)
    (project.root / "held").unlink()


def test_stop_check_runs_in_git_bash(project):
    project.install("stop-check", stop_check={"command": f"{PRINTS}; sys.exit(3)"})
    assert project.fire("Stop")["additionalContext"].endswith(f"exited with 3:\n{TEXT}")
    project.install("stop-check", stop_check={"command": PRINTS})
    assert project.fire("Stop") == {}


def test_session_start_runs_in_git_bash(project):
    options = {"context": [PRINTS], "setup": "open('ready', 'w')", "where": "always"}
    project.install("session-start", session_start=options)
    assert project.fire("SessionStart", source="startup")["additionalContext"].endswith(TEXT)
    assert (project.root / "ready").exists()


def test_without_git_bash_the_person_is_told_and_nothing_runs(project):
    project.install("stop-check", stop_check={"command": "echo > ran"})
    del project.env["CLAUDE_CODE_GIT_BASH_PATH"]
    project.env["PATH"] = sys.prefix
    reply = project.fire("Stop")
    assert "Git Bash" in reply["systemMessage"]
    assert "additionalContext" not in reply
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize("git", ["cmd", "mingw64/bin"])
def test_git_bash_is_found_beside_git_and_not_on_the_path(project, git):
    wsl = project.write("system32/bash.exe", "")
    program = project.write(f"Git/{git}/git.exe", "")
    bash = project.write("Git/bin/bash.exe", "")
    del project.env["CLAUDE_CODE_GIT_BASH_PATH"]
    project.env["PATH"] = f"{wsl.parent};{program.parent};{sys.prefix}"
    code = (
        "import sys; sys.path.append('.claude/hooks/ccsetup/engine.zip')\n"
        "from ccsetup.engine.system import shells\n"
        "sys.stdout.buffer.write(shells.posix_shell().encode())"
    )
    assert project.python("-c", code).decode() == str(bash)


def test_a_check_that_hangs_is_ended_with_all_that_it_started(project):
    project.install("stop-check", stop_check={"command": STARTS_TREE, "timeout": 10})
    project.write("tree.py", TREE)
    assert "timed out after 10 s" in project.fire("Stop")["additionalContext"]
    assert_the_tree_has_ended(project)


def test_a_hook_that_hangs_is_ended_and_guard_still_answers(project):
    project.install("guard")
    project.write("tree.py", TREE)
    project.write(".claude/hooks/custom/hangs.py", f"def pre_tool_use(event):\n    {STARTS_TREE}\n")
    reply = project.before("rm -rf .")
    assert reply["permissionDecision"] == "deny"
    assert "hangs" in reply["systemMessage"]
    assert_the_tree_has_ended(project)


def test_the_deadline_interrupts_without_an_alarm_signal(project):
    code = (
        "import sys; sys.path.append('.claude/hooks/ccsetup/engine.zip')\n"
        "from ccsetup.engine.system import fast\n"
        "fast.set_alarm(0.1, lambda *_: sys.exit(print('late')))\n"
        "while True: pass"
    )
    assert project.python("-c", code).strip() == b"late"


REFUSES = "import sys; sys.stderr.buffer.write(sys.stdin.buffer.read()); sys.exit(2)"


@pytest.mark.parametrize(
    "handler",
    [
        {"command": REFUSES},
        {"command": sys.executable, "args": ["${CLAUDE_PROJECT_DIR}/refuses.py"]},
    ],
)
def test_a_command_hook_gets_the_payload_and_can_refuse(project, handler):
    project.install()
    project.write("refuses.py", REFUSES)
    project.write(".claude/hooks/custom/mine.hook.json", {"event": "PreToolUse", **handler})
    reply = project.before("echo naïve 日本")
    assert reply["permissionDecision"] == "deny"
    assert "echo naïve 日本" in reply["permissionDecisionReason"]


def test_a_command_hook_that_hangs_is_ended_with_all_that_it_started(project):
    project.install()
    project.write("tree.py", TREE)
    handler = {"event": "PreToolUse", "command": STARTS_TREE, "timeout": 10}
    project.write(".claude/hooks/custom/mine.hook.json", handler)
    assert "permissionDecision" not in project.before("ls")
    assert_the_tree_has_ended(project)
