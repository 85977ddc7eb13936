"""Runs an event's hooks in order. One hook's failure is reported, and stops no other."""

from __future__ import annotations

import os
import time

from ccsetup.engine.api import failures, output
from ccsetup.engine.api.failures import OutOfTime, out_of_time
from ccsetup.engine.api.results import Result, replace_response, tell_person
from ccsetup.engine.config.catalog import CUSTOM_ORDER
from ccsetup.engine.dispatch.levels import Levels
from ccsetup.engine.dispatch.loader import call_here
from ccsetup.engine.dispatch.reply import Reply
from ccsetup.engine.system import fast, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ccsetup.engine.api.event import Event
    from ccsetup.engine.config.catalog import Hook
    from ccsetup.engine.config.install import Install
    from ccsetup.engine.dispatch.levels import Hooks

_MOST_RESERVED_SECONDS = 2.0  # For starting Python, and for writing the log and the reply.
_MOST_RESERVED_SHARE = 0.3
_HOOKS_SHARE = 0.8  # Of the time that is left, so that the hooks after it still get some.
_REPLACEMENTS = ("replace_output", "replace_response")
LAST_STOP = "last-stop"  # In the project's store, for `ccsetup explain`.
_DECISIONS = ("deny", "ask")
_SIGNALS = ("watch_failed_commands", "work_saved")  # For the dispatcher alone.


class Deadline:
    """The time that a handler has. At Claude Code's timeout the whole reply is lost."""

    def __init__(self, timeout: float, start: float) -> None:
        reserved = min(_MOST_RESERVED_SECONDS, timeout * _MOST_RESERVED_SHARE)
        self._end = start + timeout - reserved

    def seconds_left(self) -> float:
        return self._end - time.monotonic()

    def seconds_for_a_hook(self) -> float:
        left = self.seconds_left()
        if left <= 0:
            raise OutOfTime
        return left * _HOOKS_SHARE


class Dispatcher:
    def __init__(self, claude_dir: str, user_level: bool, event: Event) -> None:
        self._event = event
        self._reply = Reply(event)
        self._levels = self._find_levels(claude_dir, user_level)
        self._running = self._levels.running
        self._masking_hook = self._running.catalog.masking_hook
        event.redaction = self._levels.redaction()
        self._start = time.monotonic()
        self._deadline = Deadline(self._levels.timeout(), self._start)

    def _find_levels(self, claude_dir: str, user_level: bool) -> Levels:
        return Levels(claude_dir, user_level, self._event)

    def set_up_session(self) -> None:
        if self._running.is_copy:
            return
        try:
            from ccsetup.engine.dispatch.session_setup import set_up

            self._tell(set_up(self._running, self._event))
        except Exception as error:  # The hooks still run in this session.
            cause = failures.describe(error, self._event)
            failures.log(self._event, "personal-wiring", "note", {"message": cause})

    def run(self, is_cut: bool = False) -> Reply:
        """`is_cut` says that the payload has lost parts, which Claude must then not see either."""
        installs = self._hooks_to_run()
        hooks = [self._running.catalog.hook(name) for name in installs]
        hooks.sort(key=lambda hook: hook.order)
        earlier = [hook for hook in hooks if hook.order <= CUSTOM_ORDER]
        for hook in earlier:
            self._run_hook(hook, installs[hook.name])
        self._run_commands()
        for hook in hooks[len(earlier) :]:
            self._run_hook(hook, installs[hook.name])
        if is_cut and self._masking_hook.name in installs and self._has_output():
            self._reply.output_replaced = True
        if (stop := self._reply.stop()) and not self._event.is_trial:
            self._event.project_store.set(LAST_STOP, stop)
        self._report_tuning_problems()
        self._report_idle_files()
        self._report_unwritable_state()
        return self._reply

    def _hooks_to_run(self) -> Hooks:
        installs = self._levels.hooks()
        if self._has_output() and not self._event.tool_name and self._event.redaction["enabled"]:
            # No matcher can say that this output is harmless.
            installs.setdefault(self._masking_hook.name, None)
        return installs

    def _run_commands(self) -> None:
        try:
            definitions = self._levels.commands()
            if self._event.is_trial:
                for each in definitions:
                    self._tell(f"The command hook {each.name} would run too, and may stop it.")
            if self._event.is_trial or not definitions:
                return
            from ccsetup.engine.dispatch.command_hooks.batch import Batch

            needed = self._levels.timeout() + max(each.timeout for each in definitions)
            self._deadline = Deadline(self._levels.within_wiring(needed), self._start)
            batch = Batch(self._event, self._deadline.seconds_left(), self._reply.add)
            self._reply.answers.extend(batch.run(definitions))
        except Exception as error:
            self._fail(self._running.catalog.hook("custom"), error)

    def _run_hook(self, hook: Hook, install: Install | None) -> None:
        event = self._event
        event.options = self._options(hook, install)
        event.log_fields = {}
        wants_failed_commands = hook.sees_failed_commands and event.options["failed-commands"]
        if event.failed_command and not wants_failed_commands:
            return
        try:
            results = self._masked_in_time(self._call(hook, install), hook)
            for result in results:
                result.hook = hook.name
                self._reply.add(result)
        except BaseException as error:
            self._fail(hook, error)
        else:
            self._log(hook, results)

    def _options(self, hook: Hook, install: Install | None) -> dict[str, Any]:
        if install is None or hook.masks_secrets:
            return self._event.redaction
        if hook.levels_add_up and hook.name not in install.custom:
            return self._levels.added_up(hook)
        return install.tuning.values[hook.name]

    def _call(self, hook: Hook, install: Install | None) -> list[Result]:
        seconds = self._deadline.seconds_for_a_hook()
        if self._event.name not in hook.extra_seconds:  # Those are for the hooks that ask for them.
            seconds = min(
                seconds, self._running.catalog.timeout(self._event.name, []) * _HOOKS_SHARE
            )
        self._event.deadline = time.monotonic() + seconds
        if self._runs_apart(hook, install):
            return self._call_apart(hook, install or self._running, seconds)
        fast.set_alarm(seconds, out_of_time)
        try:
            return call_here(hook.name, install, self._event)
        finally:
            fast.set_alarm(0, out_of_time)

    def _runs_apart(self, hook: Hook, install: Install | None) -> bool:
        if install and (install is not self._running or hook.name in install.custom):
            return True
        # Only a signal can interrupt a user's regular expression that runs away.
        return bool(self._event.redaction["patterns"]) and not fast.has_alarm()

    def _call_apart(self, hook: Hook, install: Install, seconds: float) -> list[Result]:
        from ccsetup.engine.dispatch import isolation

        if install is self._running and fast.has_alarm() and hasattr(os, "fork"):
            return isolation.call_in_fork(hook.name, install, self._event, seconds)
        return isolation.call_in_new_python(hook.name, install, self._event, seconds)

    def _masked_in_time(self, results: list[Result], hook: Hook) -> list[Result]:
        if not results or hook.masks_itself:
            return results
        fast.set_alarm(self._deadline.seconds_for_a_hook(), out_of_time)
        try:
            return [self._masked(result, hook) for result in results]
        finally:
            fast.set_alarm(0, out_of_time)

    def _masked(self, result: Result, hook: Hook) -> Result:
        if not self._event.redaction["enabled"]:
            return result
        if result.kind not in _DECISIONS:
            return Result(result.kind, output.map_text(result.value, self._event.mask))
        try:
            reason = self._event.mask(result.value)
        except BaseException:  # The decision stands even if masking fails.
            reason = f"The {hook.name} hook stopped this call."
        return Result(result.kind, reason, result.unless_saved)

    def _log(self, hook: Hook, results: list[Result]) -> None:
        event = self._event
        answers = [each for each in results if each.kind not in _SIGNALS]
        if not answers and not event.log_fields:
            return
        texts = (each.value for each in answers if each.kind not in _REPLACEMENTS)
        message = event.log_fields.get("message", next(texts, ""))
        fields = {**event.log_fields, "message": failures.safe(str(message), event)}
        failures.log(event, hook.name, _outcome(answers), fields)

    def _fail(self, hook: Hook, error: BaseException) -> None:
        event = self._event
        cause = failures.describe(error, event)
        failures.log(event, hook.name, "failed", {"message": cause})
        if hook.masks_secrets:
            self._withhold_output(error)
        if failures.is_news(event, hook.name):
            script = self._running.custom.get(hook.name)
            fix = f"Correct {script}" if script else "Run `ccsetup status`"
            advice = f"{fix}; `ccsetup logs` has the history."
            self._tell(f"ccsetup: the {hook.name} hook failed. {cause}. {advice}")

    def _withhold_output(self, error: BaseException) -> None:
        if self._has_output():
            response = self._event.payload["tool_response"]
            notice = failures.withheld_notice(error)
            self._reply.add(replace_response(output.withheld(response, notice)))

    def _has_output(self) -> bool:
        return self._event.name == "PostToolUse" and "tool_response" in self._event.payload

    def _report_tuning_problems(self) -> None:
        for problem in self._running.tuning.problems:
            if failures.is_news(self._event, problem.text):
                text = failures.safe(problem.text, self._event)
                failures.log(self._event, "tuning", "failed", {"message": text})
                self._tell(f"ccsetup: {text}. It applies once you correct the file.")

    def _report_idle_files(self) -> None:
        install = self._running
        try:
            if not install.may_have_idle_files():
                return
            if not failures.is_news(self._event, f"files of {install.claude_dir}"):
                return
            from ccsetup.engine.dispatch.command_hooks.unused import complaints

            found = complaints(install.custom_folder) + complaints(f"{install.folder}/org")
        except Exception as error:
            found = [f"the custom hooks could not be checked: {error}"]
        for complaint in found:
            text = failures.safe(complaint, self._event)
            failures.log(self._event, "custom", "failed", {"message": text})
            self._tell(f"ccsetup: {text}.")

    def _report_unwritable_state(self) -> None:
        if state.write_errors and failures.is_news(self._event, "state"):
            text = f"ccsetup cannot write its log or state: {state.write_errors[0]}."
            self._tell(f"{text} Free some space, or set CCSETUP_STATE_DIR.")

    def _tell(self, text: str) -> None:
        self._reply.add(tell_person(text))


def _outcome(answers: list[Result]) -> str:
    """The log's word for what a hook did."""
    if not answers:
        return "note"
    if answers[0].kind in _REPLACEMENTS:
        return "replace_output"
    return answers[0].kind
