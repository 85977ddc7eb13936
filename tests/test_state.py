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
@pytest.mark.parametrize("name", [".gitignore", "python", "launcher.jsonl"])
@pytest.mark.parametrize("kind", ["file", "folder", "link", "broken link"])
def test_a_launcher_leaves_a_taken_name_alone(folder, tmp_path, launcher, name, kind):
    theirs = program(tmp_path / "their-python", "echo theirs")
    holders = {"file": name, "folder": f"{name}/a.txt"}
    holder = folder.write(holders.get(kind, "a.txt"), f"{theirs}\n")
    if "link" in kind:
        (folder / name).symlink_to("a.txt" if kind == "link" else "nowhere")
    status = untracked(folder)

    assert launch(folder, launcher) == "ran\n"
    assert (folder / ".ccsetup/python").is_file()
    assert "not running" in launch(folder, launcher, "raise SystemExit(1)")

    assert holder.read_text() == f"{theirs}\n"
    assert (folder / name).is_symlink() == ("link" in kind)
    assert untracked(folder) == status


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_launcher_uses_and_replaces_what_the_first_release_remembered(folder, tmp_path, launcher):
    remembered = program(tmp_path / "python3", "echo remembered")
    folder.write(".gitignore", "*\n")
    folder.write("python", f"{remembered}\n")
    assert launch(folder, launcher) == "remembered\n"
    remembered.unlink()
    assert launch(folder, launcher) == "ran\n"
    assert folder.read("python") == f"{os.path.realpath(sys.executable)}\n"


def test_the_launcher_starts_nothing_but_python_once_it_has_found_it(folder):
    folder.write(".gitignore", "build/\n")
    launch(folder, "run")
    assert launch(folder, "run", PATH="/nowhere") == "ran\n"


@pytest.mark.parametrize("linked", [False, True])
def test_a_store_does_not_write_over_a_taken_name(folder, linked):
    store = state.session_store("one")
    for name in ("context-watch", state.LOG_NAME):
        if linked:
            (folder / "sessions/one").mkdir(parents=True, exist_ok=True)
            (folder / "sessions/one" / name).symlink_to(folder.write(name, "1\n"))
        else:
            folder.write(f"sessions/one/{name}", "1\n")
    before = folder.snapshot()
    store.set("context-watch", 2)
    store.append_to_log({})
    assert folder.snapshot() == before
    assert ["not made by ccsetup" in str(error) for error in state.write_errors] == [True, True]


def test_the_log_stays_bounded_when_its_older_name_is_taken(folder):
    older = folder.write("sessions/one/log.jsonl.1", "theirs\n")
    for _ in range(25):
        state.session_store("one").append_to_log({"message": "x" * 100_000})
    assert older.read_text() == "theirs\n"
    assert (folder / "sessions/one/log.jsonl").stat().st_size < 1_200_000


def test_old_stores_go_but_not_what_someone_put_in_one(folder):
    for session in ("ours", "mixed"):
        state.session_store(session).set("key", 1)
    folder.write("sessions/mixed/notes.txt", "theirs")
    (folder / "sessions/told/launcher-failed").mkdir(parents=True)
    age(folder)
    state.session_store("new").set("key", 1)
    assert sorted(os.listdir(folder / "sessions")) == ["mixed", "new"]
    assert os.listdir(folder / "sessions/mixed") == ["notes.txt"]


def test_only_the_newest_stores_and_values_are_kept(folder, monkeypatch):
    monkeypatch.setattr(state, "_MOST_ENTRIES", 3)
    for number in range(8):
        state.session_store(f"s{number}").set("key", 1)
        state.project_store("/project").set(f"key{number}", 1)
    assert len(os.listdir(folder / "sessions")) <= 4
    assert len(list(folder.root.glob("projects/*/key*"))) == 3


def test_the_first_releases_values_are_read_and_pruned(folder):
    values = {
        "context-watch": {"tokens": 5, "size": 9},
        "handoff old": {"session": "old", "read": 0, "prompts": ["a"], "files": [], "reply": ""},
        "process 12": "old",
        "told guard": True,
        f"told {'a long problem ' * 9}": True,
        "missing ruff": True,
        "stop-check /project": ["make", "0" * 64],
    }
    store = state.session_store("old")
    for key, value in values.items():
        folder.write(store.path(key), f"{json.dumps(value)}\n")
    record = {"time": 1.5, "session": "old", "event": "Stop", "tool": "", "hook": "a"}
    folder.write("sessions/old/log.jsonl.1", json.dumps({**record, "outcome": "ok"}) + "\n")
    assert {key: store.get(key) for key in values} == values
    age(folder)
    state.session_store("new").set("key", 1)
    assert os.listdir(folder / "sessions") == ["new"]


def test_a_value_is_still_plain_json(folder):
    store = state.session_store("one")
    store.set("key", {"a": 1})
    assert json.loads(folder.read(store.path("key"))) == {"a": 1}


def save(session, text):
    event = Event({"hook_event_name": "PostToolUse", "session_id": session})
    path = storage.path_for(event, text)
    return path, storage.save(path, text)


def test_old_saved_output_goes_with_its_folders(folder):
    save("old", "first")
    age(folder)
    save("new", "second")
    assert os.listdir(folder / "saved") == ["new"]
    assert untracked(folder) == ""


def test_saved_output_does_not_replace_anothers_file(folder):
    path, _ = save("one", "output")
    assert save("one", "output") == (path, True)
    folder.write(path, "theirs")
    assert save("one", "output") == (path, False)
    assert folder.read(path) == "theirs"


def test_logs_shows_only_what_we_wrote(repo, tmp_path, monkeypatch):
    in_use = Folder(tmp_path / "in-use")
    monkeypatch.setenv("CCSETUP_STATE_DIR", str(in_use.root))
    in_use.write("projects/old-client/log.jsonl", '{"time": 1, "message": "theirs"}\n')
    in_use.write("launcher.jsonl/notes.txt", "theirs")
    (repo.new("guard") / SCRIPTS / "dispatch.py").unlink()
    repo.before_bash("ls")
    records = repo.run("logs", "--user", "--json").json["records"]
    assert [record["hook"] for record in records] == ["launcher"]
