"""Custom hooks in any language: their descriptions, and how the dispatcher runs them."""

from pathlib import Path

import pytest

from ccsetup.claude import host
from runtime.commands import definition
from runtime.commands.events import EVENTS
from support import Folder

STOP = {"event": "Stop", "command": "true"}


def test_every_event_has_rules():
    assert set(EVENTS) == set(host.EVENTS)


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("{", "cannot be read as JSON"),
        ("[]", "not a JSON object"),
        ('{"event": "Stop"}'.encode("utf-16"), "not saved as UTF-8"),
        ({"event": "Stop"}, 'no "command"'),
        ({**STOP, "event": "Stopp"}, "Stopp is no event"),
        ({**STOP, "async": True}, '"async" is no key'),
        ({**STOP, "timeout": "5"}, "number of seconds"),
        ({**STOP, "args": [1]}, "list of texts"),
        ({**STOP, "shell": "zsh"}, "bash or powershell"),
    ],
)
def test_a_bad_description_is_left_out_and_explained(tmp_path, content, fault):
    Folder(tmp_path).write("bad.hook.json", content)
    Folder(tmp_path).write("my_own.hook.json", '\ufeff{"event": "Stop",\r\n"command": "true"}')
    assert list(definition.definitions(str(tmp_path))) == ["my-own"]
    (message,) = definition.faults(str(tmp_path))
    assert "bad.hook.json" in message
    assert fault in message


def test_files_that_never_run_are_found(tmp_path):
    files = {
        "check.hook.json": {**STOP, "command": 'sh "$CCSETUP_HOOK_DIR/check.sh"'},
        "check.sh": ". ./library.sh",
        "library.sh": "",
        "check.py": "def stop(event): pass",
        "mine.py": "import shared\ndef stop(event): pass",
        "shared.py": "",
        "idle.py": "def main(): pass",
        "stray.sh": "",
        "bare": "#!/bin/sh",
        **dict.fromkeys(["_helper.sh", "README.md", "words.txt", "check.samples.json"], ""),
    }
    for name, content in files.items():
        Folder(tmp_path).write(name, content)
    unused = definition.unused_files(str(tmp_path))
    assert [Path(path).name for path in unused] == ["bare", "check.py", "idle.py", "stray.sh"]
