"""What differs between systems, as far as any of them can show it. See also tests/windows."""

import json
import os
import shutil
import sys

import pytest
import yaml

from ccsetup.engine.api import Event
from ccsetup.engine.effects.files import ProtectedFiles
from ccsetup.engine.system.paths import as_on_disk
from ccsetup.repo.target import SCRIPTS
from support import CHECKOUT, needs, secret

WORKFLOW = CHECKOUT / ".github/workflows/test.yml"


def dispatch(repo, payload, *flags):
    given = json.dumps({"session_id": "one", "cwd": str(repo.root), **payload}).encode()
    script = repo / SCRIPTS / "dispatch.py"
    env = {"CLAUDE_PROJECT_DIR": str(repo.root)}
    return repo.spawn(sys.executable, "-I", "-S", *flags, script, stdin=given, env=env)


@needs("pwsh")
def test_with_powershell_wiring_a_users_command_runs_in_powershell(repo):
    repo.new("stop-check,session-start", "--shell", "powershell")
    context = ['"é {0}" -f (6 * 7)']
    check = "Write-Output ('no' * 2); sh -c 'exit 3' # A comment."
    repo.tune({"stop-check": {"command": check}, "session-start": {"context": context}})
    assert dispatch(repo, {"hook_event_name": "Stop"}).context.endswith("exited with 3:\nnono")
    started = dispatch(repo, {"hook_event_name": "SessionStart", "source": "startup"})
    assert started.context.endswith("é 42")


@pytest.mark.parametrize("as_on_macos", [False, True])
def test_regexes_are_cached_wherever_bytecode_is(repo, home, as_on_macos, monkeypatch):
    repo.new("redact")
    monkeypatch.delenv("CCSETUP_CACHE_DIR")
    flags = ["-X", f"pycache_prefix={home / 'elsewhere'}"] if as_on_macos else []
    payload = {
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "make"},
        "tool_response": {"stdout": secret()},
    }
    assert "[REDACTED" in dispatch(repo, payload, *flags).stdout
    (cache,) = home.rglob(f"re-{sys.hexversion:x}")
    written = cache.stat().st_ino
    assert "[REDACTED" in dispatch(repo, payload, *flags).stdout
    assert cache.stat().st_ino == written  # It is replaced whenever a regex had to be compiled.


def test_on_macos_protect_knows_the_project_in_any_case(tmp_path, monkeypatch):
    project = tmp_path / "Project"
    project.mkdir()
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    monkeypatch.setattr(sys, "platform", "darwin")
    event = Event({"hook_event_name": "PreToolUse", "cwd": str(project)})
    files = ProtectedFiles(event, [["/uv.lock"]])
    assert files.written(str(project), str(tmp_path / "PROJECT/UV.lock"))
    assert not files.written(str(project), str(tmp_path / "PROJECTS/uv.lock"))


def test_on_macos_a_name_in_another_case_is_respelled_only_if_the_disk_takes_it(
    tmp_path, monkeypatch
):
    (tmp_path / "Notes").mkdir()
    monkeypatch.setattr(sys, "platform", "darwin")
    expected = "./Notes/" if os.path.exists(tmp_path / "NOTES") else "./NOTES/"
    assert as_on_disk(str(tmp_path), "./NOTES/") == expected
    assert as_on_disk("/", str(tmp_path / "Notes")) == (tmp_path / "Notes").as_posix()


def test_the_workflow_names_all_three_systems():
    systems = yaml.safe_load(WORKFLOW.read_bytes())["jobs"]["suite"]["strategy"]["matrix"]["os"]
    assert {name.partition("-")[0] for name in systems} == {"ubuntu", "macos", "windows"}


@needs("actionlint")
def test_the_workflow_passes_actionlint(repo):
    assert repo.spawn("actionlint", WORKFLOW).said == ""


@pytest.mark.parametrize("name", ["python-oldest", "python-newest"])
def test_every_python_takes_the_quick_way_through_json(repo, name):
    python = shutil.which(name) or pytest.skip(f"{name} is not installed")
    code = (
        "import sys; from ccsetup.engine.system import fast;"
        "print(fast.dumps(fast.loads('[{}]')), 'json' in sys.modules)"
    )
    assert repo.spawn(python, "-BSc", code).out == "[{}] False\n"
