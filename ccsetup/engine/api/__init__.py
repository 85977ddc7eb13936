"""What a hook imports. These names are public API and stay as they are across releases.

A hook is a module with a function named after each event that it handles:

    def post_tool_use(event: Event) -> Result | None: ...
"""

from ccsetup.engine.api.event import Event
from ccsetup.engine.api.results import Result, add_context, ask, deny, replace_output, tell_person

__all__ = ["Event", "Result", "add_context", "ask", "deny", "replace_output", "tell_person"]
