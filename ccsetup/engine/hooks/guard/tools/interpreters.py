"""Python and Node, which are judged by the code that their command line holds."""

from __future__ import annotations

from ccsetup.engine.hooks.guard.tools.forms import DATABASE, Form, each
from ccsetup.engine.hooks.guard.tools.statements import inline_code_wipes

FORMS = each("python python3 node", Form(DATABASE, needs="-c -e --eval", check=inline_code_wipes))
