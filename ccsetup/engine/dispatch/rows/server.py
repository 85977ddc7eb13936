"""The program that the hooks module starts. It answers each line of JSON with one, until EOF."""

import faulthandler
import json
import os
import sys

_SCRIPTS = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_CLAUDE_DIR = os.path.dirname(os.path.dirname(_SCRIPTS))
_OLDEST_PYTHON = (3, 9)
_SECONDS_FOR_A_ROW = 20


def main() -> None:
    if sys.version_info < _OLDEST_PYTHON:
        sys.exit("This Python is too old.")
    sys.path.append(_SCRIPTS)
    from redacting.rows import Request, masked_texts

    print("ready", flush=True)
    for line in sys.stdin.buffer:
        # Any failure ends the process, and the module then withholds the row. So does a pattern
        # that never finishes.
        faulthandler.dump_traceback_later(_SECONDS_FOR_A_ROW, exit=True)
        request = Request(**json.loads(line))
        texts = masked_texts(request, _CLAUDE_DIR, is_plugin="--plugin" in sys.argv)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps({} if texts == request.texts else {"texts": texts}), flush=True)


if __name__ == "__main__":
    main()
