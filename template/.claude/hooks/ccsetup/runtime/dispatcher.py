"""Runs an event's hooks in order. One hook's failure is reported, and stops no other."""

from __future__ import annotations

import time

from runtime import failures, fast, output, state
from runtime.calling import call_elsewhere, call_here
from runtime.levels import Levels
from runtime.reply import Reply
from runtime.results import Result, replace_response, tell_person

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from runtime.event import Event
    from runtime.install import Install

# Redaction comes before all that reads output, and squeezing after.
_ORDER = {"redact": 0, "squeeze": 2}
# A hook gets this share of the time that is left. At Claude Code's timeout the whole reply is lost.
_TIME_SHARE = 0.8


class OutOfTime(BaseException):
    """Not an Exception, so that a hook's own `except Exception` cannot swallow it."""


def _out_of_time(*_: object) -> None:
    raise OutOfTime("it took too long")


class Dispatcher:
    def __init__(self, claude_dir: str, user_level: bool, event: Event) -> None:
        self.event = event
        self.reply = Reply(event)
        self.levels = Levels(claude_dir, user_level, event)
        event.redaction = self.levels.redaction()
        self._deadline = time.monotonic() + self.levels.own.catalog.timeouts.get(event.name, 30)

    def run(self) -> Reply:
        hooks = self.levels.hooks()
        for hook in sorted(hooks, key=lambda name: _ORDER.get(name, 1)):
            options = self._options(hook, hooks[hook])
            if not self.event.failed_command or (hook in _ORDER and options["failed-commands"]):
                self._run_hook(hook, hooks[hook])
        for problem in self.levels.own.tuning.problems:
            if failures.is_news(self.event, problem.text):
                text = failures.safe(problem.text, self.event)
                failures.log(self.event, "tuning", "failed", {"message": text})
                self.reply.add(tell_person(f"ccsetup: {text}. Correct the file to apply it."))
        if state.write_errors and failures.is_news(self.event, "state"):
            text = f"ccsetup cannot write its log or state: {state.write_errors[0]}."
            self.reply.add(tell_person(f"{text} Free some space, or set CCSETUP_STATE_DIR."))
        return self.reply

    def _options(self, hook: str, install: Install | None) -> dict[str, Any]:
        return install.tuning.values[hook] if install and hook != "redact" else self.event.redaction

    def _run_hook(self, hook: str, install: Install | None) -> None:
        event = self.event
        event.options, event.log_fields = self._options(hook, install), {}
        try:
            results = self._call(hook, install)
            for result in results:
                self.reply.add(self._masked(result, hook))
        except BaseException as error:
            self._fail(hook, error)
            return
        results = [each for each in results if each.kind != "watch_failed_commands"]
        if results or event.log_fields:
            said = next((each.value for each in results if not each.kind.startswith("replace")), "")
            message = failures.safe(str(event.log_fields.get("message", said)), event)
            outcome = results[0].kind.replace("_response", "_output") if results else "note"
            failures.log(event, hook, outcome, {**event.log_fields, "message": message})

    def _call(self, hook: str, install: Install | None) -> list[Result]:
        fast.set_alarm(max(self._deadline - time.monotonic(), 0.1) * _TIME_SHARE, _out_of_time)
        try:
            if install is None or install is self.levels.own:
                return call_here(hook, install, self.event)
            return call_elsewhere(hook, install, self.event)
        finally:
            fast.set_alarm(0, _out_of_time)

    def _masked(self, result: Result, hook: str) -> Result:
        if hook in _ORDER or not self.event.redaction["enabled"]:
            return result
        if result.kind in ("deny", "ask"):  # The decision stands even if masking fails.
            try:
                return Result(result.kind, self.event.mask(result.value))
            except Exception:
                return Result(result.kind, f"The {hook} hook stopped this call.")
        return Result(result.kind, output.map_text(result.value, self.event.mask))

    def _fail(self, hook: str, error: BaseException) -> None:
        event = self.event
        cause = failures.describe(error, event)
        failures.log(event, hook, "failed", {"message": cause})
        if hook == "redact" and event.name == "PostToolUse" and "tool_response" in event.payload:
            notice = (
                f"[ccsetup withheld this output, because masking its secrets failed with "
                f"{type(error).__name__}. The tool did run. `ccsetup logs` shows the cause.]"
            )
            emptied = output.withheld(event.payload["tool_response"], notice)
            self.reply.add(replace_response(emptied))
        if failures.is_news(event, hook):
            own = hook in self.levels.own.custom
            fix = f"Correct {self.levels.own.custom[hook]}" if own else "Run `ccsetup status`"
            advice = f"{fix}; `ccsetup logs` has the history."
            self.reply.add(tell_person(f"ccsetup: the {hook} hook failed. {cause}. {advice}"))
