"""The other hooks and their state, with text that the system's code page cannot hold."""

import json
import locale
import sys

import pytest

TEXT = "naïve 日本 🙂"
SECRET = "ghp" + "_" + "u8jzPde0IgxLd6GncfBAepfJBd0Kh8oOOL8d"
REMEMBERS = """
from runtime import add_context

def user_prompt_submit(event):
    before = event.session_store.get("prompt")
    event.session_store.set("prompt", event.payload["prompt"])
    event.log(event.payload["prompt"])
    return add_context(f"before: {before}")
"""


def test_the_code_page_is_not_utf_8():
    assert locale.getpreferredencoding(False) == "cp1252"


def test_redact(project):
    project.install("redact")
    project.write(".env", "DB_PASSWORD=Zoë-k29fLq0x7Tz\r\n")
    assert project.fire("SessionStart", source="startup") == {}
    assert project.after(TEXT) == {}
    shown = project.after(f"{TEXT}\r\nGH={SECRET}\r\nZoë-k29fLq0x7Tz")["updatedToolOutput"]
    assert shown["stdout"].startswith(f"{TEXT}\r\nGH=[REDACTED:github-token")
    assert "k29fLq0x7Tz" not in shown["stdout"]


def test_squeeze(project):
    project.install("squeeze", squeeze={"limit": 8000, "budget": 4000})
    lines = [f"step {number} of 900: compiling a module" for number in range(900)]
    lines[450] = f"error: {TEXT}"
    shown = project.after("\r\n".join(lines))["updatedToolOutput"]["stdout"]
    assert f"error: {TEXT}" in shown
    assert "step 300 of" not in shown


def test_format_check(project):
    strip = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read().replace(b'  ', b''))"
    check = [sys.executable, "-c", strip]
    tool = {"name": "probe", "files": ["*.probe"], "check": check, "compare": True}
    project.install("format-check", format_check={"custom": [tool | {"fix": ["fix", "{file}"]}]})

    def write(text):
        given = {"file_path": str(project.write("src/é.probe", text)), "content": text}
        return project.fire("PostToolUse", tool_name="Write", tool_input=given, tool_response={})

    assert write(f"{TEXT}\r\n") == {}
    assert "é.probe" in write(f"{TEXT}  \r\n")["additionalContext"]


def test_lint_through_a_batch_file(project):
    project.write("node_modules/.bin/probe.cmd", "@echo a.probe:2: a fault\r\n@exit /b 1\r\n")
    tool = {"name": "probe", "files": ["src/*.probe"], "check": ["probe", "{file}"]}
    project.install("lint", lint={"custom": [tool]})
    given = {"file_path": str(project.write("src/a.probe", f"{TEXT}\r\nfault\r\n"))}
    response = {"type": "create"}
    reply = project.fire("PostToolUse", tool_name="Write", tool_input=given, tool_response=response)
    assert "a fault" in reply["additionalContext"]


def test_context_watch(project):
    project.install("context-watch", context_watch={"threshold": 90000})
    record = {"type": "assistant", "message": {"content": TEXT, "usage": {"input_tokens": 150000}}}
    project.transcript.write_bytes(json.dumps(record, ensure_ascii=False).encode() + b"\n")
    assert "[CONTEXT-WATCH]" in project.fire("UserPromptSubmit", prompt=TEXT)["additionalContext"]


def test_handoff(project):
    project.install("handoff")
    record = {"type": "user", "message": {"content": f"Rename {TEXT}"}}
    project.transcript.write_bytes(json.dumps(record, ensure_ascii=False).encode() + b"\n")
    assert project.fire("Stop") == {}
    assert f"Rename {TEXT}" in project.fire("SessionStart", source="compact")["additionalContext"]


@pytest.fixture
def remembers(project):
    project.install()
    project.write(".claude/hooks/custom/remembers.py", REMEMBERS)
    return lambda prompt: project.fire("UserPromptSubmit", prompt=prompt)


def test_state_and_the_log_keep_their_bytes(project, remembers):
    remembers(TEXT)
    assert remembers("next")["additionalContext"] == f"before: {TEXT}"
    assert "systemMessage" not in remembers("last")
    (log,) = project.state.rglob("log.jsonl")
    messages = [json.loads(line).get("message") for line in log.read_bytes().splitlines()]
    assert [each for each in messages if each] == [TEXT, "next", "last"]
    assert not [file for file in project.state.rglob("*.*") if b"\r" in file.read_bytes()]


def test_state_is_written_while_another_call_reads_it(project):
    code = (
        "import sys; sys.path.append('.claude/hooks/ccsetup/engine.zip')\n"
        "from ccsetup.engine.system import state\n"
        "import threading\n"
        "store = state.session_store('one'); store.set('key', 1)\n"
        "threading.Timer(0.05, open(store.path('key')).close).start()\n"
        "store.set('key', 2); print(store.get('key'), state.write_errors)"
    )
    assert project.python("-c", code).strip() == b"2 []"


def test_the_regex_cache_is_written_and_read(project):
    project.install("redact")
    project.after(SECRET)
    (cache,) = project.cache.rglob("__pycache__/re-*")
    written = cache.stat().st_mtime_ns
    project.after(SECRET)
    assert cache.stat().st_mtime_ns == written
