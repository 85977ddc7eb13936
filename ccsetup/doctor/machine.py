"""Checks of what this machine does to the hooks, which no repository's files show."""

from collections.abc import Iterator

from ccsetup.agents.claude import version
from ccsetup.doctor import copilot, overlap, plugins, policy, pythons
from ccsetup.doctor.findings import Finding, SettingsFile
from ccsetup.doctor.invocation import Invocation
from ccsetup.engine.config.wiring import handlers
from ccsetup.repo.target import Target


def check(
    target: Target, loaded: list[SettingsFile], calls: list[Invocation], settings_env: set[str]
) -> Iterator[Finding]:
    if not any(any(handlers(file.value)) for file in loaded):
        return
    managed = policy.loaded()
    yield from policy.check(managed)
    if not policy.switch_against_hooks(managed):
        project = None if target.is_user else target.root
        yield from overlap.check_plugins(calls, plugins.calls([*loaded, *managed], project))
    if copilot.is_in_use(target.root):
        for file in loaded:
            yield from copilot.check(file)
    yield from pythons.check(calls, target.root, settings_env)
    yield from _old_claude_code([call for call in calls if call.handler.is_ours])


def _old_claude_code(ours: list[Invocation]) -> Iterator[Finding]:
    found = version.in_use(Target.user().root) if ours else None
    if found and found.is_too_old:
        message = f"{version.too_old(found.version)}. The version is that of {found.source}."
        yield ours[0].finding("old-claude-code", "warning", message, "Run `claude update`.")
