"""Calls the real hooks for one conversation, with a temporary folder for all that they write."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ccsetup.engine.api import Event, Result
from ccsetup.engine.config.catalog import Catalog, Hook
from ccsetup.engine.config.install import function_name
from ccsetup.engine.dispatch.reply import Reply
from ccsetup.replay.recording import Recording
from ccsetup.replay.settings import REPLAYED_HOOKS, Values
from ccsetup.report.transcripts import Json
from ccsetup.templates import bundle

# As long as a real one, since squeeze's note has it in a path.
_SESSION_ID = "00000000-0000-0000-0000-000000000000"
_HOME_FOLDER = re.compile(r"/(?:Users|home)/[^/]+|/root(?=/|$)")


@dataclass(frozen=True)
class Answer:
    """What one hook made of one event."""

    hook: str
    results: list[Result] = field(default_factory=list)
    log_fields: Json = field(default_factory=dict)
    received: str = ""  # The tool's output, as earlier hooks left it.
    passed_on: str = ""
    error: Exception | None = None


class Stage:
    def __init__(self, catalog: Catalog, values: Values, recording: Recording) -> None:
        hooks = [catalog.hook(name) for name in REPLAYED_HOOKS if values[name]["enabled"]]
        self._hooks = sorted(hooks, key=lambda hook: hook.order)
        self._values = values
        self.recording = recording
        self._folder = os.path.dirname(recording.path)
        self.root = ""

    def settle_in(self, root: str) -> None:
        """Take the conversation's first folder as the project, and its owner's home as `~`."""
        self.root = root
        if home := _HOME_FOLDER.match(root):
            os.environ["HOME"] = home[0]

    def send(self, payload: Json, hooks: tuple[str, ...]) -> Iterator[Answer]:
        """An event with no `cwd` happens in the temporary folder, so no project is read for it."""
        place = {"session_id": _SESSION_ID, "transcript_path": self.recording.path}
        event = Event({"cwd": self._folder, **place, **payload}, self._values["redact"])
        event.is_replay = True
        event.project_dir = event.cwd
        if "cwd" in payload and self.root:
            event.project_dir = self.root
        for hook in self._hooks:
            if hook.name in hooks and self._wants(hook, event):
                yield self._call(hook, event)

    def _wants(self, hook: Hook, event: Event) -> bool:
        if not hook.handles(event.name, event.tool_name):
            return False
        if event.failed_command:
            return hook.sees_failed_commands and self._values[hook.name]["failed-commands"]
        return True

    def _call(self, hook: Hook, event: Event) -> Answer:
        event.options = self._values[hook.name]
        event.log_fields = {}
        received = event.output
        function = getattr(bundle.script(hook.module), function_name(event.name))
        try:
            answer = function(event) or []
            results = answer if isinstance(answer, list) else [answer]
            for result in results:
                Reply(event).add(result)  # Puts replaced output where the next hook finds it.
        except Exception as error:
            return Answer(hook.name, error=error)
        return Answer(hook.name, results, event.log_fields, received, event.output)


@contextmanager
def temporary_stage(catalog: Catalog, values: Values) -> Iterator[Stage]:
    with tempfile.TemporaryDirectory(prefix="ccsetup-replay-") as folder:
        path = Path(folder, "transcript.jsonl")
        with _own_environment(), path.open("w", encoding="utf-8") as file:
            os.environ["CCSETUP_STATE_DIR"] = os.path.join(folder, "state")
            os.environ["CLAUDE_CONFIG_DIR"] = os.path.join(folder, "claude")
            yield Stage(catalog, values, Recording(file))


@contextmanager
def _own_environment() -> Iterator[None]:
    original = dict(os.environ)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(original)
