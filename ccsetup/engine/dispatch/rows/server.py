"""Serves the hooks module: answers each line of JSON with one, until the input ends."""

from __future__ import annotations

import faulthandler
import gc
import json
import sys

from ccsetup.engine.dispatch.rows.masking import Request, masked_texts
from ccsetup.engine.system.folders import mark_engine_as_used

_OLDEST_PYTHON = (3, 9)
_SECONDS_FOR_A_ROW = 20


def serve(claude_dir: str, is_plugin: bool) -> None:
    if sys.version_info < _OLDEST_PYTHON:
        sys.exit("This Python is too old.")
    gc.enable()  # Unlike a hook call, this process lasts for the session.
    print("ready", flush=True)
    for line in sys.stdin.buffer:
        mark_engine_as_used()
        # Any failure ends the process, and the module then withholds the row. So does a pattern
        # that never finishes.
        faulthandler.dump_traceback_later(_SECONDS_FOR_A_ROW, exit=True)
        request = Request(**json.loads(line))
        texts = masked_texts(request, claude_dir, is_plugin)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps({} if texts == request.texts else {"texts": texts}), flush=True)
