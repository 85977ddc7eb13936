"""Telling which Claude Code someone has."""

import json
import os

import pytest

from ccsetup.agents.claude import version
from ccsetup.agents.claude.version import Version
from support import CHECKOUT, Folder

PACKAGE = "node_modules/@anthropic-ai/claude-code"


@pytest.fixture
def user(home, monkeypatch):
    (home / "bin").mkdir()
    monkeypatch.setenv("PATH", str(home / "bin"))
    return Folder(home)


def install(user, binary):
    user.write(binary, '#!/bin/sh\n: > "$HOME/started"\n').chmod(0o755)
    (user / "bin/claude").symlink_to(user / binary)


def record(user, name, age, *versions):
    lines = [json.dumps({"type": "user", "version": each}) for each in versions]
    path = user.write(f".claude/projects/p/{name}.jsonl", "\n".join([*lines, "[]", '{"cut']))
    os.utime(path, (1000 - age, 1000 - age))
    return path


def test_the_version_is_the_last_of_the_newest_transcript_that_has_one(user):
    assert version.in_use(user / ".claude") is None
    record(user, "older", 3, "2.1.200")
    path = record(user, "newer", 2, "2.1.9", "2.1.99")
    record(user, "empty", 1)
    found = version.in_use(user / ".claude")
    assert (found.version, found.source, found.is_too_old) == (Version(2, 1, 99), path, True)


@pytest.mark.parametrize(
    "binary",
    ["claude/versions/2.1.163", "Caskroom/claude-code/2.1.163/claude", f"{PACKAGE}/bin/claude.exe"],
)
def test_an_update_since_the_last_transcript_is_seen_without_starting_it(user, binary):
    record(user, "before", 1, "2.1.162")
    install(user, binary)
    user.write(
        f"{PACKAGE}/package.json", {"name": "@anthropic-ai/claude-code", "version": "2.1.163"}
    )
    found = version.in_use(user / ".claude")
    assert (found.version, found.is_too_old) == (version.OLDEST, False)
    assert not (user / "started").exists()


def test_another_programs_version_is_not_taken_for_it(user):
    install(user, "node/versions/20.1.0/bin/claude")
    user.write("package.json", {"name": "mine", "version": "1.0.0"})
    assert version.in_use(user / ".claude") is None


STAND_IN = """#!/bin/sh
[ "$1" = --version ] && echo "{} (Claude Code)" && exit
echo "unknown option" >&2; exit 1
"""


@pytest.mark.parametrize(("given", "is_old"), [("2.1.99", True), ("2.1.163", False), ("?", False)])
def test_a_live_test_names_an_old_binary_first_even_if_it_then_fails(repo, home, given, is_old):
    binary = Folder(home).write("claude", STAND_IN.format(given))
    binary.chmod(0o755)
    said = repo.new("guard").run("test", "--claude", binary, status=2).said
    assert said.startswith(f"Claude Code {given} is older than 2.1.163") == is_old
    assert "unknown option" in said


def test_the_manual_states_the_oldest_version():
    assert f"Claude Code {version.OLDEST} or later" in Folder(CHECKOUT).read("docs/proving.md")
