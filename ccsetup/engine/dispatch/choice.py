"""Picks the dispatcher for the place that the running install is in."""

from __future__ import annotations

from ccsetup.engine.api.event import Event
from ccsetup.engine.dispatch.dispatcher import Dispatcher
from ccsetup.engine.dispatch.levels import PLUGIN, USER


def dispatcher_for(level: str, claude_dir: str, event: Event) -> Dispatcher:
    if level == PLUGIN:
        from ccsetup.engine.dispatch.plugin.dispatcher import PluginDispatcher

        return PluginDispatcher(claude_dir, event)
    return Dispatcher(claude_dir, level == USER, event)
