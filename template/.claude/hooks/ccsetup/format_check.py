"""Reports formatting faults with the command that fixes them, or fixes them when a turn ends.

It never rewrites a file during a turn: Claude's next edit would no longer match what is on disk.
"""

from __future__ import annotations

from runtime import Event, Result

# Each function imports what it needs, since most calls have nothing to do.


def post_tool_use(event: Event) -> list[Result]:
    from ccsetup.engine.hooks.format_check.formatters import choose
    from ccsetup.engine.toolchain.edited import locate

    file = locate(event.file_path, event)
    if not file:
        return []
    choices = choose(file, event.options)
    if not choices:
        return []
    if event.options["fix"] == "stop":
        from ccsetup.engine.hooks.format_check.pending import remember

        remember(file, event)
        return []
    from ccsetup.engine.hooks.format_check.run import report

    return report(file, choices, event)


def stop(event: Event) -> list[Result]:
    if event.options["fix"] != "stop":
        return []
    from ccsetup.engine.hooks.format_check.fix import format_edited_files

    return format_edited_files(event)


def user_prompt_submit(event: Event) -> list[Result]:
    if event.options["fix"] != "stop":
        return []
    from ccsetup.engine.hooks.format_check.pending import news_for_claude

    return news_for_claude(event)
