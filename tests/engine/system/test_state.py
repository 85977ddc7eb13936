"""The state folder may be someone else's too. Only what the hooks made is changed or deleted."""

import json
import os
import shutil
import sys
import time

import pytest

from ccsetup.engine.api import Event
from ccsetup.engine.hooks.squeeze import storage
from ccsetup.engine.system import state
from support import CHECKOUT, DESTRUCTIVE, Folder, needs, secret

LONG_AGO = (time.time() - 40 * 24 * 3600,) * 2
SCRIPTS = ".claude/hooks/ccsetup"
LAUNCHERS = ["run", pytest.param("run.ps1", marks=needs("pwsh"))]
THEIRS = (
    "notes.txt",
    "projects/old-client/contract.txt",
    "projects/old-client/log.jsonl",
    "projects/a-file",
    "sessions/anything/context-watch",
    "sessions/one/report-0123456789abcdef",
    "sessions/one/drafts/a.txt",
    "saved/one/tool-results/ccsetup-notes.txt",
    "saved/two/tool-results/ccsetup-0123abcd.txt",
)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The state folder, at the top of a work tree."""
    monkeypatch.setenv("CCSETUP_STATE_DIR", str(tmp_path / "state"))
    monkeypatch.setattr(state, "write_errors", [])
    return Folder(tmp_path / "state").init()


def age(folder):
    for path in folder.root.rglob("*"):
        os.utime(path, LONG_AGO, follow_symlinks=False)


def untracked(folder):
    return folder.git("status", "--porcelain", "--untracked-files=all")


def launch(folder, launcher, dispatch="print('ran')", **env):
    """The launcher alone, before a dispatch.py of one line."""
    scripts = Folder(folder.root.parent / "scripts")
    scripts.write("dispatch.py", dispatch)
    shutil.copy(CHECKOUT / "template" / SCRIPTS / launcher, scripts.root)
    shell = ["/bin/sh"] if launcher == "run" else ["pwsh", "-NoProfile", "-File"]
    return scripts.spawn(*shell, scripts / launcher, env=env).out


def program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def test_a_folder_in_use_keeps_its_files_and_its_git_status(folder, installed):
    for name in THEIRS:
        folder.write(name, '{"time": 1}\n')
    (folder / "projects/empty").mkdir()
    (folder / "projects/broken").symlink_to("nowhere")
    age(folder)
    status = untracked(folder)

    assert "systemMessage" not in installed.before_bash(DESTRUCTIVE).json
    installed.fire("Stop", last_assistant_message="Done")
    installed.after_bash(f"{secret()}\n" + "a line\n" * 2000, transcript_path="")
    state.session_store("one").set("a key", 1)
    state.session_store("two").claim("a key")

    assert {folder.read(name) for name in THEIRS} == {'{"time": 1}\n'}
    assert (folder / "projects/empty").is_dir()
    assert untracked(folder) == status
    assert [each["hook"] for each in installed.log] == ["guard", "redact", "squeeze"]


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_launcher_leaves_other_files_alone(folder, tmp_path, launcher):
    theirs = program(tmp_path / "their-python", "echo theirs")
    for name in (".gitignore", "python", "launcher.jsonl"):
        folder.write(name, f"{theirs}\n")
    before, status = folder.snapshot(), untracked(folder)
    assert launch(folder, launcher) == "ran\n"
    assert folder.read("ccsetup-data/python") == f"{os.path.realpath(sys.executable)}\n"
    assert "not running" in launch(folder, launcher, "raise SystemExit(1)")
    assert before.items() <= folder.snapshot().items()
    assert untracked(folder) == status


def test_the_launcher_starts_nothing_but_python_once_it_has_found_it(folder):
    folder.write(".gitignore", "build/\n")
    launch(folder, "run")
    assert launch(folder, "run", PATH="/nowhere") == "ran\n"


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_nothing_is_written_in_a_folder_that_only_has_our_name(folder, tmp_path, launcher):
    theirs = program(tmp_path / "their-python", "echo theirs")
    folder.write("ccsetup-data/python", f"{theirs}\n")
    folder.write("ccsetup-data/sessions/one/context-watch", "1\n")
    age(folder)
    before = folder.snapshot()
    assert launch(folder, launcher) == "ran\n"
    state.session_store("one").set("context-watch", 2)
    state.session_store("two").append_to_log({})
    assert folder.snapshot() == before
    assert ["not made by ccsetup" in str(error) for error in state.write_errors] == [True, True]


def test_the_log_stays_bounded(folder):
    store = state.session_store("one")
    for _ in range(35):
        store.append_to_log({"message": "x" * 100_000})
    assert 1e6 < sum(entry.stat().st_size for entry in os.scandir(store.folder)) < 2.2e6


def test_old_stores_go(folder):
    state.session_store("old").set("key", 1)
    (folder / "ccsetup-data/sessions/told/launcher-failed").mkdir(parents=True)
    age(folder)
    state.session_store("new").set("key", 1)
    assert os.listdir(folder / "ccsetup-data/sessions") == ["new"]


def test_only_the_newest_stores_and_values_are_kept(folder, monkeypatch):
    monkeypatch.setattr(state, "_MOST_ENTRIES", 3)
    for number in range(8):
        state.session_store(f"s{number}").set("key", 1)
        state.project_store("/project").set(f"key{number}", 1)
    assert len(os.listdir(folder / "ccsetup-data/sessions")) <= 4
    assert len(list(folder.root.glob("ccsetup-data/projects/*/key*"))) == 3


def test_what_a_release_wrote_is_read_until_there_is_a_newer_value(folder):
    folder.write("sessions/old/context-watch", json.dumps({"tokens": 5}) + " \t\t \t  \t\n")
    store = state.session_store("old")
    assert store.get("context-watch") == {"tokens": 5}
    store.set("context-watch", None)
    assert store.get("context-watch", "absent") is None


def save(session, text):
    event = Event({"hook_event_name": "PostToolUse", "session_id": session})
    path = storage.path_for(event, text)
    return path, storage.save(path, text)


def test_old_saved_output_goes_with_its_folders(folder):
    save("old", "first")
    age(folder)
    save("new", "second")
    assert [path.read_text() for path in folder.root.rglob("ccsetup-*.txt")] == ["second"]
    assert untracked(folder) == ""


def test_logs_shows_only_what_we_wrote(repo, tmp_path, monkeypatch):
    in_use = Folder(tmp_path / "in-use")
    monkeypatch.setenv("CCSETUP_STATE_DIR", str(in_use.root))
    in_use.write("projects/old-client/log.jsonl", '{"time": 1, "message": "theirs"}\n')
    in_use.write("launcher.jsonl/notes.txt", "theirs")
    (repo.new("guard") / SCRIPTS / "dispatch.py").unlink()
    repo.before_bash("ls")
    records = repo.run("logs", "--user", "--json").json["records"]
    assert [record["hook"] for record in records] == ["launcher"]
