"""The payloads that each hook is tried on, and what it must answer."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ccsetup.base import files
from ccsetup.base.errors import UserError
from ccsetup.base.jsondoc import Document

RESULT_KINDS = ("add_context", "replace_output", "deny", "ask", "tell_person")
# Put together here, so that no scanner takes this file for a leak.
SECRET = "ghp" + "_" + "a1B2c3D4e5" * 3 + "f6G7h8"
FAILURE = "error: the line that explains it"
LONG_LOG = "".join(f"step {n} of the build\n" + f"{FAILURE}\n" * (n == 600) for n in range(1200))
# Options that make a case independent of the repository's tuning, and run none of its commands.
PROBE_OPTIONS: dict[str, dict[str, Any]] = {
    "squeeze": {"limit": 8000, "budget": 4000, "skip": []},
    "redact": {"allow": []},
    "guard": {"git-stash-drop": "deny"},
    "format-check": {
        "custom": [
            {
                "name": "probe",
                "files": ["*.probe"],
                "check": ["git", "stripspace"],
                "compare": True,
                "fix": ["strip-spaces", "{file}"],
            }
        ]
    },
    "context-watch": {"threshold": 90_000},
    "stop-check": {"git": "always", "command": ""},
}


@dataclass(frozen=True)
class Case:
    """`{project}` in the payload or an expected text stands for the scratch project's path."""

    name: str
    event: str
    payload: dict[str, Any]
    # Every result that must come, with its text. None takes any answer but a failure.
    expect: dict[str, str] | None
    is_exact: bool = False  # Otherwise the result only has to contain that text.
    hidden: str | None = None  # What the answer must not contain.
    files: dict[str, str] = field(default_factory=dict)
    transcript: list[dict[str, Any]] = field(default_factory=list)
    after: "Case | None" = None  # An earlier event of the same session.


def _bash(command: str, stdout: str | None = None) -> dict[str, Any]:
    response = {} if stdout is None else {"tool_response": {"stdout": stdout}}
    return {"tool_name": "Bash", "tool_input": {"command": command}, **response}


def _write(name: str, content: str) -> dict[str, Any]:
    return {
        "tool_name": "Write",
        "tool_input": {"file_path": f"{{project}}/{name}", "content": content},
    }


def _usage(tokens: int) -> list[dict[str, Any]]:
    message = {"content": [{"type": "text", "text": "Done."}], "usage": {"input_tokens": tokens}}
    return [{"type": "assistant", "message": message}]


def _stop_cases(expect: dict[str, str] | None, **more: Any) -> list[Case]:
    return [
        Case("Stop, flag absent", "Stop", {}, expect, **more),
        Case("Stop, flag false", "Stop", {"stop_hook_active": False}, expect, **more),
        Case("Stop, flag true", "Stop", {"stop_hook_active": True}, {}, **more),
    ]


_PROMPT = [{"type": "user", "message": {"content": "Rename the parser"}}]
_NOTE_TAKEN = Case("Stop", "Stop", {}, {}, transcript=_PROMPT)
# fmt: off
BUILT_IN: dict[str, list[Case]] = {
    "squeeze": [
        Case("short output", "PostToolUse", _bash("make", "ok"), {}),
        Case("long output", "PostToolUse", _bash("make", LONG_LOG),
             {"replace_output": FAILURE}, hidden="step 300 of"),
        Case("a file view", "PostToolUse", _bash("cat build.log", LONG_LOG), {}),
    ],
    "redact": [
        Case("plain output", "PostToolUse", _bash("env", "LANG=C"), {}),
        Case("a secret", "PostToolUse", _bash("env", f"GH={SECRET}"),
             {"replace_output": "GH=[REDACTED:github-token]"}, hidden=SECRET),
        Case("writing a placeholder", "PreToolUse", _write("x.env", "GH=[REDACTED:github-token]"),
             {"deny": "placeholder"}),
    ],
    "guard": [
        Case("a safe command", "PreToolUse", _bash("echo 'git stash clear'"), {}),
        Case("a destructive command", "PreToolUse", _bash("git stash clear"),
             {"deny": "git-stash-drop"}),
    ],
    "format-check": [
        Case("a formatted file", "PostToolUse", _write("a.probe", "a\n"), {},
             files={"a.probe": "a\n"}),
        Case("a formatting fault", "PostToolUse", _write("b.probe", "b  \n"),
             {"add_context": "strip-spaces"}, files={"b.probe": "b  \n"}),
    ],
    "context-watch": [
        Case("a small context", "UserPromptSubmit", {}, {}, transcript=_usage(1000)),
        Case("a full context", "UserPromptSubmit", {},
             {"add_context": "[CONTEXT-WATCH]"}, transcript=_usage(150_000)),
    ],
    "stop-check": _stop_cases({"add_context": "uncommitted"}, files={"unsaved.txt": "work\n"}),
    "handoff": [
        *_stop_cases({}, transcript=_PROMPT),
        Case("after compaction", "SessionStart", {"source": "compact"},
             {"add_context": "Rename the parser"}, after=_NOTE_TAKEN),
        Case("a new session", "SessionStart", {"source": "startup"}, {}, after=_NOTE_TAKEN),
    ],
}
# fmt: on


def general(event: str, tool: str = "Bash") -> list[Case]:
    """For a hook with no samples: an ordinary payload for each branch."""
    if event.endswith("Stop"):
        return [
            Case(c.name.replace("Stop", event), event, c.payload, c.expect)
            for c in _stop_cases(None)
        ]
    return [Case(event, event, {"tool_name": tool}, None)]


def samples(script: Path) -> Iterator[Case]:
    path = script.with_suffix(".samples.json")
    document = Document(files.read(path), path)
    document.expect(("samples",), list)
    for at, sample in enumerate(document.get("samples") or ()):
        kinds = {"event": str, "payload": dict, "expect": dict}
        if not isinstance(sample, dict) or not all(
            isinstance(sample.get(k), t) for k, t in kinds.items()
        ):
            fault = "a sample needs `event`, `payload` and `expect`"
        elif not all(k in RESULT_KINDS and isinstance(v, str) for k, v in sample["expect"].items()):
            fault = f"`expect` gives a text for any of {', '.join(RESULT_KINDS)}"
        else:
            name = str(sample.get("name", f"sample {at + 1}"))
            yield Case(name, sample["event"], sample["payload"], sample["expect"], is_exact=True)
            continue
        raise UserError(f"{path}, line {document.line('samples', at)}: {fault}.")
