"""What reaches the terminal when something goes wrong."""

import os
import re
from pathlib import Path

import pytest

from ccsetup import cli
from ccsetup.repo.target import ANSWERS, SCRIPTS, SETTINGS, TUNING
from support import posix_only, secret

ESCAPE = "\x1b]0;title\x07\x9b2J\r"
CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


@pytest.mark.parametrize(
    "words",
    [
        ("add", f"x{ESCAPE}"),
        ("status", f"--{ESCAPE}"),
        ("logs", "-n", ESCAPE),
        ("report", ESCAPE),
        ("-C", f"a\nb{ESCAPE}", "status"),
    ],
    ids=lambda words: words[0],
)
def test_a_name_cannot_drive_the_terminal(installed, words):
    assert not CONTROL.search(installed.refuses(*words))


def test_a_file_cannot_drive_the_terminal(installed):
    installed.write(TUNING, {"squeeze": {ESCAPE: 1}})
    assert not CONTROL.search(installed.run("config", "list", status=1).said)
    installed.replace(ANSWERS, "- guard", r'- "gu\e[2Jard"')
    assert "gu?[2Jard" in installed.refuses("status")


def test_damaged_files_are_no_fault_of_ours(installed):
    endless = {"type": "command", "command": "true", "timeout": 10**400}
    installed.write(SETTINGS, {"hooks": {"Stop": [{"hooks": [endless]}]}})
    assert "minutes" in installed.run("doctor", status=1).out
    installed.write(SETTINGS, "[" * 5000 + "]" * 5000)
    installed.run("doctor", status=1)
    for hooks, standard in [(["gaurd"], {}), ([], []), (["guard"], {"required": 1})]:
        installed.write(f"{SCRIPTS}installed.json", {"hooks": hooks, "standard": standard})
        assert "restore --force" in installed.run("config", "list", status=2).said
        installed.run("doctor", status=1)


@posix_only
def test_clumsy_arguments_are_bad_input(installed, stock, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    installed.write("fleet.toml", r'repositories = ["a\u0000b"]')
    for words, cause in [
        (("-C", tmp_path / "loop", "doctor"), "loop"),
        (("update", "--template", "~no-such-user/template"), "cannot be reached"),
        (("test", "--claude", "~no-such-user/claude"), "is not a program"),
        (("fleet", "update", "--manifest", ""), "needs a file"),
        (("fleet", "status", "--manifest", "fleet.toml"), "NUL"),
        (("adopt", ""), "Give the names"),
        (("config", "set", "stop-check.command", "caf\udce9"), "UTF-8 locale"),
        (("config", "set", "guard.rules", '[{"a":' * 5000), "too deeply"),
        (("org", "init", "org", "--name", "caf\udce9", "--template", stock.root), "UTF-8"),
    ]:
        assert cause in installed.run(*words, status=2).said


@posix_only
def test_a_closed_output_changes_no_result(installed, monkeypatch):
    monkeypatch.setattr("sys.stdout", None)
    assert cli.main(["-C", str(installed.root), "list"]) == 0
    installed.write(TUNING, "{")
    for words, status in [(["list"], 0), (["config", "list", "--json"], 1)]:
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "w") as unread:
            monkeypatch.setattr("sys.stdout", unread)
            assert cli.main(["-C", str(installed.root), *words]) == status


def test_a_fault_of_ours_is_one_line_a_log_and_exit_3(installed, monkeypatch, tmp_path):
    def broken(_):
        raise KeyError(secret())

    monkeypatch.setattr("ccsetup.commands.hooks.list_hooks", broken)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (line,) = installed.run("list", status=3).said.splitlines()
    log = Path(line.rpartition(" ")[2]).read_text()
    assert "Traceback" in log
    assert "in broken" in log
    assert secret() not in line + log
