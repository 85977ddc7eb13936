"""The rules that the dispatcher keeps for every hook."""

import json
import os
import resource
from concurrent.futures import ThreadPoolExecutor

import pytest

from ccsetup.engine.system import fast, state
from ccsetup.repo.target import CUSTOM, SCRIPTS, TUNING
from support import DESTRUCTIVE, secret, untagged


def own_hook(repo, function, body, name="mine"):
    repo.write(f"{CUSTOM}{name}.py", f"from runtime import *\ndef {function}(event):\n    {body}\n")


def test_with_nothing_to_say_it_prints_nothing_and_leaves_git_clean(installed):
    installed.commit()
    for event in installed.wired_events:
        assert installed.fire(event).said == ""
    assert installed.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "body", ["1 / 0", "raise SystemExit(2)", "return 'text'", "return replace_output('a')", "("]
)
def test_one_failure_stops_no_other_hook_and_is_told_once(installed, body):
    own_hook(installed, "pre_tool_use", body)
    first, second = (installed.before_bash(DESTRUCTIVE) for _ in range(2))
    assert first.specific["permissionDecision"] == second.specific["permissionDecision"] == "deny"
    assert "the mine hook failed" in first.json["systemMessage"]
    assert "mine.py" in first.json["systemMessage"]
    assert "systemMessage" not in second.json
    assert [each["hook"] for each in installed.log if each["outcome"] == "failed"] == ["mine"] * 2


def test_a_hook_that_hangs_is_cut_off_before_the_reply_is_lost(installed):
    installed.replace(f"{SCRIPTS}catalog.json", '"PreToolUse": 30', '"PreToolUse": 1')
    own_hook(installed, "pre_tool_use", "import time; time.sleep(600)")
    reply = installed.before_bash("ls").json
    assert "it took too long" in reply["systemMessage"]


def test_a_decision_that_waits_on_a_save_lapses_only_with_one(repo):
    repo.new("guard")
    results = "from ccsetup.engine.api.results import unless_saved, work_saved; return"
    own_hook(repo, "pre_tool_use", f"{results} [unless_saved(deny('Unsaved.')), ask('Sure?')]", "a")
    assert repo.before_bash("ls").specific["permissionDecision"] == "deny"
    own_hook(repo, "pre_tool_use", f"{results} work_saved()", "b")
    assert repo.before_bash("ls").specific["permissionDecisionReason"] == "Sure?"


def test_what_a_hook_prints_cannot_spoil_the_reply(installed):
    own_hook(installed, "pre_tool_use", "import os; print('a'); os.system('echo b')")
    assert installed.before_bash("ls").out == ""


@pytest.mark.parametrize("data", [b"", b"{", b"[]", b"\xff\xfe", b"[" * 100_000], ids=len)
def test_a_bad_payload_blocks_nothing(installed, data):
    assert "could not be read" in installed.send("PreToolUse", data).json["systemMessage"]


def test_fields_of_the_wrong_type_are_no_failure(installed):
    for event in installed.wired_events:
        fields = dict.fromkeys(["tool_input", "tool_response", "cwd", "session_id"], 3)
        payload = {**fields, "hook_event_name": event, "tool_name": "Bash"}
        assert installed.send(event, json.dumps(payload).encode()).out == ""
    nameless = {"hook_event_name": "PostToolUse", "tool_name": 3, "tool_response": secret()}
    reply = installed.send("PostToolUse", json.dumps(nameless).encode()).specific
    assert reply["updatedToolOutput"].startswith("[REDACTED:")


def test_broken_tuning_falls_back_on_the_defaults(installed):
    installed.write(TUNING, '{"guard": {"git-history": "off"},}')
    done = installed.before_bash(DESTRUCTIVE)
    assert done.specific["permissionDecision"] == "deny"
    assert "ccsetup.json is ignored" in done.json["systemMessage"]


def test_a_full_disk_blocks_nothing(installed, tmp_path):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    installed.before_bash(DESTRUCTIVE, session_id="compiles")
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "session_id": "full"}
    data = json.dumps({**payload, "tool_input": {"command": DESTRUCTIVE}}).encode()
    done = installed.send("PreToolUse", data, env={"TMPDIR": str(tmp_path)}, preexec_fn=no_room)
    assert done.specific["permissionDecision"] == "deny"
    assert "cannot write its log" in done.json["systemMessage"]


def test_output_is_withheld_when_redaction_fails(installed, home):
    broken = "def mask(text, *_, **__): raise ValueError(text)\n"
    installed.change_engine("secrets/masking.py", lambda text: text + broken)
    done = installed.after_bash(f"{secret()}\n" * 1000)
    assert "withheld this output" in done.stdout
    assert secret() not in done.out
    assert not any(secret() in path.read_text() for path in home.rglob("*.jsonl"))


def test_utf_8_whatever_the_locale(installed):
    done = installed.after_bash(
        f"é 日本 {secret()}", env={"LC_ALL": "C", "PYTHONIOENCODING": "cp1252"}
    )
    assert untagged(done.stdout) == "é 日本 [REDACTED:github-token]"


def test_thirty_calls_at_once_corrupt_no_state(installed, home):
    def call(number):
        if number % 3 == 0:
            return installed.before_bash(DESTRUCTIVE)
        if number % 3 == 1:
            return installed.after_bash(f"{secret()}\n" + "a line\n" * 2000)
        return installed.fire("Stop", last_assistant_message=f"Reply {number}")

    with ThreadPoolExecutor(30) as pool:
        assert not any("systemMessage" in done.out for done in pool.map(call, range(30)))
    assert sorted(each["hook"] for each in installed.log) == sorted(
        ["guard", "redact", "squeeze"] * 10
    )
    assert state.project_store(str(installed.root)).get("handoff one")["reply"].startswith("Reply")
    assert len(list(home.rglob("tool-results/*"))) == 1
    for path in (home / ".local/state/ccsetup").rglob("*"):
        assert path.stat().st_mode & 0o077 == 0, path


def test_the_log_and_the_stores_are_bounded(tmp_path):
    store = state.Store(str(tmp_path / "a/b/c"))
    for _ in range(50):
        store.append_to_log({"message": "x" * 100_000})
    assert sum(path.stat().st_size for path in (tmp_path / "a/b/c").iterdir()) < 2_200_000
    store.set("old", 1)
    os.utime(store.path("old"), (0, 0))
    store.set("new", 2)
    assert (store.get("old"), store.get("new")) == (None, 2)


def test_the_quiet_path_imports_nothing_slow(installed):
    installed.replace(f"{SCRIPTS}run", '"$python" -I -S', '"$python" -X importtime -I -S')
    edit = {"tool_name": "Edit", "tool_input": {"file_path": installed.write("a.py", "")}}
    for _ in range(2):  # The first round compiles.
        said = [
            installed.before_bash("git commit -m 'a b' && rm -rf build | tail").err,
            installed.after_bash("token = get()\nhttps://localhost/ ok").err,
            installed.fire("PostToolUse", **edit).err,
            installed.fire("UserPromptSubmit").err,
        ]
    names = {line.rpartition("|")[2].strip() for line in "".join(said).splitlines()}
    assert "ccsetup.engine.system.fast" in names
    assert not names & {"json", "re", "typing", "enum", "pathlib", "subprocess", "collections"}


def test_an_edit_takes_effect_at_once_and_stale_bytecode_is_not_run(installed):
    for _ in range(2):
        assert installed.before_bash("ls").out == ""
    edit = "def pre_tool_use(event):\n    return deny(__file__)\n"
    installed.append(f"{SCRIPTS}guard.py", edit)
    for _ in range(2):
        said = installed.before_bash("ls").specific["permissionDecisionReason"]
        assert said == str(installed / SCRIPTS / "guard.py")


def test_a_damaged_cache_of_expressions_or_scripts_is_harmless(installed, home, monkeypatch):
    monkeypatch.delenv("CCSETUP_CACHE_DIR")
    installed.before_bash(DESTRUCTIVE)
    for pattern in ("re-*", "guard.py-*"):
        (cached,) = home.rglob(pattern)
        cached.write_bytes(cached.read_bytes()[:100])
    assert list(installed.before_bash(DESTRUCTIVE).json) == ["hookSpecificOutput"]


@pytest.mark.parametrize("text", [' {"a": [1.5e3, null, "\\ud83d\\u00e9"]}\r\n', "3", '"é"'])
def test_the_quick_json_reader_agrees_with_json(text):
    assert fast.loads(text) == json.loads(text)
    with pytest.raises(json.JSONDecodeError):
        fast.loads(f"{text},")
