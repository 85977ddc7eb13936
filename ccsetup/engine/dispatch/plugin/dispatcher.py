"""The dispatcher of a plugin: it has the last word on output, and says what it ignores."""

from __future__ import annotations

from ccsetup.engine.api import failures
from ccsetup.engine.dispatch.dispatcher import Dispatcher
from ccsetup.engine.dispatch.plugin.levels import PluginLevels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.api.event import Event
    from ccsetup.engine.api.results import Result
    from ccsetup.engine.config.catalog import Hook
    from ccsetup.engine.dispatch.reply import Reply


class PluginDispatcher(Dispatcher):
    _levels: PluginLevels

    def __init__(self, root: str, event: Event) -> None:
        self._done: set[str] = set()
        self._is_repeating = False
        super().__init__(root, False, event)

    def _find_levels(self, claude_dir: str, user_level: bool) -> PluginLevels:
        return PluginLevels(claude_dir, self._event)

    def run(self, is_cut: bool = False) -> Reply:
        reply = super().run(is_cut)
        self._report_ignored()
        if reply.output_replaced and self._levels.started and not self._event.failed_command:
            self._carry_the_output()
        return reply

    def _carry_the_output(self) -> None:
        """Another handler may replace this output too. So do its part as well, and reply last."""
        from ccsetup.engine.dispatch.plugin.reply_order import outlast

        self._is_repeating = True
        for name, install in self._levels.hooks_on_output().items():
            if name not in self._done:
                self._run_hook(self._running.catalog.hook(name), install)
        outlast(self._deadline.seconds_left())

    def _log(self, hook: Hook, results: list[Result]) -> None:
        self._done.add(hook.name)
        if not self._is_repeating:
            super()._log(hook, results)

    def _report_ignored(self) -> None:
        texts = [f"{breach}, so it is ignored" for breach in self._running.tuning.breaches]
        if ignored := self._levels.ignored():
            cause = "managed settings let no repository run code through hooks"
            texts.append(f"{cause}, so these are ignored: {', '.join(ignored)}")
        for text in texts:
            if failures.is_news(self._event, text):
                shown = failures.safe(text, self._event)
                failures.log(self._event, "tuning", "note", {"message": shown})
                self._tell(f"ccsetup: {shown}.")
