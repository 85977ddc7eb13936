"""An MCP server on standard input and output. Its one tool fails, quoting the file given."""

import json
import sys
from pathlib import Path


def _answer(method: str, version: str) -> dict[str, object]:
    if method == "initialize":
        server = {"name": "probe", "version": "1"}
        offered = {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": server}
        return {"result": offered}
    if method == "tools/list":
        return {"result": {"tools": [{"name": "fail", "inputSchema": {"type": "object"}}]}}
    if method == "tools/call":
        text = Path(sys.argv[1]).read_text(encoding="utf-8")
        return {"result": {"isError": True, "content": [{"type": "text", "text": text}]}}
    return {"result": {}}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            answer = _answer(request["method"], request.get("params", {}).get("protocolVersion"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
