"""Ties each snapshot to its tool call, from the hook before the call to the command's end.

A snapshot is dropped only once its command is known to have ended, or not to have run. Until then
`ccsetup undo` compares it whenever it is asked.
"""

from __future__ import annotations

import os
import time

from ccsetup.engine.api import Event
from ccsetup.engine.hooks.undo import CALL_PREFIX, WAITING
from ccsetup.engine.hooks.undo.comparison import Outcome, close, keep_changes
from ccsetup.engine.hooks.undo.records import UndoError
from ccsetup.engine.hooks.undo.repository import TooSlow
from ccsetup.engine.hooks.undo.snapshot import Snapshot, SnapshotTaker, read_snapshot, snapshot_ids
from ccsetup.engine.hooks.undo.store import project_of, store_of
from ccsetup.engine.hooks.undo.way_back import ensure_script
from ccsetup.engine.hooks.undo.worktrees import choose_checkouts
from ccsetup.engine.losses.loss import REMOVAL, Loss
from ccsetup.engine.system import fast, state
from ccsetup.engine.system.disk import is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SLOW = "undo-slow"  # In the session's store.

_REST_SECONDS = 600  # After a snapshot that took too long.
_MOST_OPEN = 20
_COMMAND_CHARACTERS = 500
# As `make &` and `setsid make`. A false match only keeps a snapshot for longer.
_JOB = fast.Regex(r"(?m)(?<![&|<>])&(?![&>])(?:\s*$|\s+\w|\s*\))|\bsetsid\b")


class Call:
    """A tool call whose snapshot is open."""

    def __init__(self, event: Event) -> None:
        self.words = fast.checksum("".join(event.command.split()).replace("</dev/null", ""))
        self.id = event.payload.get("tool_use_id")  # Other agents give none.
        # No event follows a skill's inline command, nor any command in some agents.
        self.is_inline = event.name == "PreSkillShellCommand"
        self.has_no_result = bool(event.payload.get("has_no_result"))
        self.agent = event.payload.get("agent_id")
        self.store = self.snapshot = ""
        self.has_started = False  # As far as was seen. In the sandbox it never is.
        self.process = 0  # Its process group, if it has one of its own.
        self.has_returned = False
        self.is_background = bool(event.tool_input.get("run_in_background"))
        self.task = None  # Claude Code's id for it in the background.

    @property
    def key(self) -> str:
        """The id counts before the words, which another hook may change."""
        has_own_id = self.id and not self.is_inline
        return CALL_PREFIX + (fast.checksum(str(self.id)) if has_own_id else self.words)

    @property
    def is_running(self) -> bool:
        """Or may be. A job that it left behind keeps its process group alive."""
        if not self.process:
            return self.is_background
        try:
            os.killpg(self.process, 0)
        except OSError as error:
            return not isinstance(error, ProcessLookupError)
        return True


class Calls:
    """Those of the event's session."""

    def __init__(self, event: Event) -> None:
        self._event = event
        self._session = event.session_store
        self._open: list[Call] = []
        for key in self._session.file_names():
            if key.startswith(CALL_PREFIX) and (fields := self._session.get(key)):
                self._open.append(Call(event))
                vars(self._open[-1]).update(fields)

    def begin(self, losses: list[Loss]) -> Snapshot | None:
        """Before the call. None while it rests. Raises UndoError and OSError."""
        event = self._event
        if not losses and self._session.written_at(_SLOW) > time.time() - _REST_SECONDS:
            return None
        call = Call(event)
        call.is_background |= bool(_JOB.search(event.command))
        command = event.mask(event.command or event.tool_name)[:_COMMAND_CHARACTERS]
        snapshot = Snapshot(project_of(event.project_dir), command)
        snapshot.is_important = any(each.rule != REMOVAL for each in losses)
        choose_checkouts(snapshot, event)
        self._take(snapshot, losses)
        # This snapshot covers whatever an earlier call that nothing can follow may yet do.
        for each in list(self._open):
            if each.key == call.key or (each.has_no_result and not each.is_background):
                self._close(each)
        call.store, call.snapshot = snapshot.identity, snapshot.id
        self._open.append(call)
        self._write(call)
        return snapshot

    def _take(self, snapshot: Snapshot, losses: list[Loss]) -> None:
        store = store_of(snapshot.identity)
        in_git = [root for root in snapshot.roots if os.path.exists(os.path.join(root, ".git"))]
        if any(is_within(os.path.realpath(store.folder), root) for root in in_git):
            raise UndoError("the state folder is inside the work tree; set CCSETUP_STATE_DIR")
        state.make_folder(store.folder)
        with store.lock():
            ensure_script(store)
            for id in snapshot_ids(store)[_MOST_OPEN:]:
                close(store, id, has_just_ended=False)
            try:
                SnapshotTaker(store, [each for each in losses if each.in_project]).take(snapshot)
            except TooSlow:
                self._session.set(_SLOW, True)
                raise

    def start(self, shell: int, losses: Callable[[], list[Loss]]) -> None:
        """As the command starts, after any permission prompt: take its snapshot anew."""
        words = Call(self._event).words
        call = next((each for each in self._waiting() if each.words == words), None)
        snapshot = call and read_snapshot(store_of(call.store), call.snapshot)
        if call and snapshot:
            call.has_started = True
            call.process = shell if os.getpgid(0) == shell else 0
            self._write(call)
            snapshot.is_from_start = True
            self._take(snapshot, losses())

    def end(self) -> Outcome | None:
        """After the call. None if it has no snapshot."""
        key = Call(self._event).key
        call = next((each for each in self._open if each.key == key), None)
        if not call:
            return None
        response = self._event.payload.get("tool_response")
        call.task = response.get("backgroundTaskId") if isinstance(response, dict) else None
        call.has_returned = True
        call.is_background |= bool(call.task or self._event.payload.get("is_still_running"))
        if not call.is_running:
            return self._close(call, has_just_ended=True)
        call.is_background = True
        self._write(call)
        store = store_of(call.store)
        with store.lock():
            snapshot = read_snapshot(store, call.snapshot)
            return keep_changes(store, snapshot, has_just_ended=False) if snapshot else None

    def sweep(self) -> list[Outcome]:
        """Between tool calls: close the snapshots of commands that have ended unseen."""
        payload = self._event.payload
        answered = {each.get("tool_use_id") for each in payload.get("tool_calls") or []}
        outcomes = []
        for call in [each for each in self._open if each.agent == payload.get("agent_id")]:
            has_run = call.has_returned or call.has_started or call.is_inline
            if call.id and call.id in answered and not has_run:
                self._drop(call)  # It was refused.
            elif self._has_ended(call) and (outcome := self._close(call)):
                outcomes += [] if call.is_background else [outcome]
        return outcomes

    def _has_ended(self, call: Call) -> bool:
        tasks = self._event.payload.get("background_tasks")
        if call.task and not call.process and tasks is not None:
            return all(
                each.get("id") != call.task or each.get("status") == "completed" for each in tasks
            )
        # Without ids, a batch says nothing of the other calls, which may still be running.
        is_between_calls = call.id or call.is_inline or self._event.name != "PostToolBatch"
        return bool(is_between_calls) and not call.is_running

    def _close(self, call: Call, has_just_ended: bool = False) -> Outcome | None:
        store = store_of(call.store)
        try:
            with store.lock():
                return close(store, call.snapshot, has_just_ended)
        finally:
            self._forget(call)  # If this failed, `ccsetup undo` still finds the snapshot.

    def _drop(self, call: Call) -> None:
        store = store_of(call.store)
        with store.lock():
            state.remove(os.path.join(store.snapshots, call.snapshot))
            store.remove_save(call.snapshot)
        self._forget(call)

    def _waiting(self) -> list[Call]:
        """A command in the background may start after its call has returned."""
        unstarted = [call for call in self._open if not call.has_started]
        return [call for call in unstarted if call.task or not call.has_returned]

    def _write(self, call: Call) -> None:
        self._session.set(call.key, vars(call))
        self._mark_waiting()

    def _forget(self, call: Call) -> None:
        self._open.remove(call)
        self._session.remove(call.key)
        self._mark_waiting()

    def _mark_waiting(self) -> None:
        if self._waiting():
            self._session.set(WAITING, True)
        else:
            self._session.remove(WAITING)
