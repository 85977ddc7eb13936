"""Commands here are only classified."""

import base64
import random

import pytest

from ccsetup.engine.shell.walk import programs
from support.guard import PROJECT, rule

ON_WINDOWS = r"C:\Users\Ada\project"
ENCODED = base64.b64encode("ri -r .git".encode("utf-16-le")).decode()
POWERSHELL = {
    "Remove-Item -Recurse -Force .": "delete-project",
    r"ri -rec -fo -Path build, .\.git": "delete-project",
    "Get-ChildItem -Force | Remove-Item -Recurse": "delete-project",
    "gci | % { rm $_.FullName -r }": "delete-project",
    "foreach ($d in 'build', '.git') { rm $d -r }": "delete-project",
    "Set-Location src; if (Test-Path ..) { rd .. -Recurse }": "delete-project",
    "$P = Join-Path $PWD '.git'\n& 'Remove-Item' -Recurse:$true $p": "delete-project",
    "Remove-Item $env:USERPROFILE -Recurse": "delete-home",
    "$home = 'build'; Remove-Item $home -Recurse": "delete-home",
    r"Remove-Item -LiteralPath '\\?\D:\data' -Recurse": "delete-outside",
    r'Remove-Item "$never\*" -Recurse': "delete-outside",
    r"robocopy empty D:\data /MIR": "delete-outside",
    r"robocopy empty D:\data /MIR /L": None,
    "Format-Volume -DriveLetter D": "disk-overwrite",
    "Get-Disk 1 | Clear-Disk -RemoveData": "disk-overwrite",
    "Remove-Item . -Recurse -WhatIf": None,
    r"Remove-Item build, $env:TEMP\a -Recurse -ErrorAction SilentlyContinue 2>$null": None,
    "gci -Recurse -Filter *.pyc | Remove-Item": None,
    "gci | Where-Object { $_.Length -eq 0 } | Remove-Item -Recurse": None,
    "Remove-Item * -Include *.log -Recurse": None,
    r"Remove-Item HKCU:\Software\a -Recurse": None,
    "Write-Host 'rm -r .' # ; rm -r .": None,
    "git commit -m @'\nrm -r .\n'@": None,
}
BASH = {
    "rm -rf .": "delete-project",
    "rm -rf ..": "delete-home",
    "rm -rf '%USERPROFILE%'": "delete-home",
    r"rm -rf 'C:\Users\Other'": "delete-home",
    r"rm -rf '\\server\share\a'": "delete-outside",
    "cd D:/data && rm -rf a": "delete-outside",
    "rm -rf /tmp/x build": None,
    "cmd //c rd //s //q .git": "delete-project",
    'cmd.exe /c "cd src && if exist .. rd/s/q .."': "delete-project",
    "cmd /c 'del /s /q *.*'": "delete-project",
    "cmd /c 'del /s /q *.pyc & rd /s /q build'": None,
    "cmd /c 'echo \"a & rd /s .\"'": None,
    "cmd /c format D: /q": "disk-overwrite",
    "powershell -NoProfile -ExecutionPolicy Bypass -Command 'rm -r .'": "delete-project",
    f"pwsh -enc {ENCODED}": "delete-project",
}
ONLY_ON_WINDOWS = {
    "rm -rf .GIT": "delete-project",
    "rm -rf /c/users/ada/PROJECT": "delete-project",
    "rm -rf /c/Users/Ada/project/build /mnt/c/Users/Ada/project/dist": None,
    r"rm -rf 'C:\'": "delete-home",
}


@pytest.mark.parametrize("cwd", [PROJECT, ON_WINDOWS])
@pytest.mark.parametrize(("tool", "cases"), [("PowerShell", POWERSHELL), ("Bash", BASH)])
def test_what_is_stopped(cwd, tool, cases):
    assert {command: rule(command, cwd, tool) for command in cases} == cases


def test_every_spelling_of_a_windows_path():
    assert {command: rule(command, ON_WINDOWS) for command in ONLY_ON_WINDOWS} == ONLY_ON_WINDOWS


def test_the_powershell_tool_reaches_the_git_rules(installed):
    command = r"& 'C:\Program Files\Git\cmd\Git.exe' push --force"
    given = {"tool_name": "PowerShell", "tool_input": {"command": command}}
    assert installed.fire("PreToolUse", **given).specific["permissionDecision"] == "deny"


def test_fuzzing_finds_no_crash():
    pieces = [*"'\"`$(){}[]<>|&;\\\n#=*~,%^@:-\0é", *" " * 8, "$(", "iex ", "cmd /c "]
    pieces += [f"{word} " for command in (*POWERSHELL, *BASH) for word in command.split()]
    chance = random.Random(0)
    rules = {*POWERSHELL.values()}
    for _ in range(3000):
        command = "".join(chance.choices(pieces, k=chance.randrange(1, 10)))
        assert rule(command, ON_WINDOWS, "PowerShell") in rules, command
        assert rule(f"cmd /c '{command}'") in rules, command


@pytest.mark.parametrize("piece", ['$a="$a$a";', "(", "iex ", "cmd /c ", "gci|", "rm $a,$a;"])
def test_work_is_bounded_by_the_commands_length(piece):
    command = "$a='ab'; " + piece * (20_000 // len(piece))
    found = programs(command, "/", in_powershell=True)
    assert sum(len(each.text) for each in found) < 20 * len(command)
