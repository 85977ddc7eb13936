"""guard, protect and undo, with Windows' spellings of a path."""

import os
import shutil

import pytest

TEXT = "naïve 日本\r\nsecond\n\x1aafter Ctrl-Z"


@pytest.mark.parametrize(
    ("tool", "command", "decision"),
    [
        ("Bash", "rm -rf .", "deny"),
        ("Bash", "rm -rf ..", "deny"),
        ("Bash", "rm -rf .GIT", "deny"),
        ("Bash", "rm -rf ~", "deny"),
        ("Bash", 'rm -rf "$HOME"/*', "deny"),
        ("Bash", 'rm -rf "$USERPROFILE"', "deny"),
        ("Bash", "cd ~ && rm -rf Documents", "deny"),
        ("Bash", 'rm -rf "$TEMP/x"', None),
        ("Bash", "rm -rf '{bash}'", "deny"),
        ("Bash", "rm -rf '{upper}'", "deny"),
        ("Bash", "rm -rf /c/Windows", "deny"),
        ("Bash", "rm -rf '{bash}/build'", None),
        ("Bash", "rm -rf '{upper}\\build'", None),
        ("Bash", "rm -rf /tmp/x", None),
        ("Bash", "git reset --hard", "deny"),
        ("PowerShell", "git reset --hard", "deny"),
        ("PowerShell", "Remove-Item -Recurse -Force .", "deny"),
        ("PowerShell", "Remove-Item -Recurse -Force $env:USERPROFILE", "deny"),
        ("PowerShell", "Remove-Item -Recurse -Force .\\build", None),
    ],
)
def test_guard(project, tool, command, decision):
    project.install("guard", guard={"git-reset": "deny"})
    project.write(".git/objects/one", "")
    command = command.format(bash=project.in_git_bash, upper=str(project.root).upper())
    reply = project.before(command, tool)
    assert reply.get("permissionDecision") == decision, reply
    assert decision or not reply


@pytest.mark.parametrize(
    "path",
    ["{root}\\uv.lock", "{upper}\\UV.LOCK", "{bash}/Uv.lock", "gen\\new.py", "{upper}/GEN/a/b.py"],
)
def test_protect_stops_an_edit(project, path):
    project.install("protect", protect={"paths": ["uv.lock", "/Gen/"]})
    project.write("uv.lock", "")
    path = path.format(root=project.root, upper=str(project.root).upper(), bash=project.in_git_bash)
    reply = project.fire("PreToolUse", tool_name="Write", tool_input={"file_path": path})
    assert "protect.paths" in reply["permissionDecisionReason"]


@pytest.mark.parametrize(
    ("tool", "command", "decision"),
    [
        ("Bash", "echo x >> UV.lock", "deny"),
        ("Bash", "rm '{bash}/uv.lock'", "deny"),
        ("Bash", "cd '{bash}' && sed -i s/a/b/ uv.lock", "deny"),
        ("Bash", "rm -r GEN", "deny"),
        ("Bash", "rm gen/*.py", "deny"),
        ("Bash", "rm '{bash}'/*.lock", "deny"),
        ("Bash", "cp other/uv.lock .", "deny"),
        ("PowerShell", "Set-Content .\\GEN\\a.py x", "deny"),
        ("PowerShell", "Remove-Item *.LOCK", "deny"),
        ("Bash", "cat uv.lock > /dev/null; echo x > notes.txt", None),
        ("PowerShell", "Get-Content uv.lock > $null", None),
    ],
)
def test_protect_stops_a_command(project, tool, command, decision):
    project.install("protect", protect={"paths": ["/uv.lock", "/Gen/"]})
    for name in ("uv.lock", "Gen/a.py", "other/uv.lock"):
        project.write(name, "")
    reply = project.before(command.format(bash=project.in_git_bash), tool)
    assert reply.get("permissionDecision") == decision, reply
    assert decision or not reply


@pytest.mark.parametrize(
    ("tool", "command"),
    [
        ("Bash", "rm -rf notes"),
        ("Bash", "rm -rf '{bash}/NOTES'"),
        ("Bash", "rm -rf notes/*"),
        ("Bash", "rm -rf '{bash}'/notes/d*"),
        ("Bash", "cd '{bash}/notes' && rm -r DEEP"),
        ("Bash", "find notes -name '*.txt' -delete"),
        ("PowerShell", "Remove-Item -Recurse .\\notes\\deep"),
    ],
)
def test_undo_saves_and_restores_outside_git(project, tool, command):
    project.install("undo")
    file = project.write("notes/deep/é 日本.txt", TEXT)
    project.before(command.format(bash=project.in_git_bash), tool)
    shutil.rmtree(project.root / "notes")
    (script,) = project.state.glob("**/restore.pyz")
    assert b"Restored" in project.python(script)
    assert file.read_bytes() == TEXT.encode()
    assert [each.name for each in project.root.glob("notes/*")] == ["deep"]
    assert "notes" in os.listdir(project.root)  # In the case that it had.


def test_undo_restores_over_a_read_only_file(project):
    project.install("undo")
    file = project.write("notes.txt", TEXT)
    project.before("rm notes.txt")
    project.write("notes.txt", "later").chmod(0o400)
    (script,) = project.state.glob("**/restore.pyz")
    project.python(script)
    assert file.read_bytes() == TEXT.encode()
