"""An MCP server on standard input and output, which gives away the text in its first argument."""

import json
import sys

TEXT = sys.argv[1]
RESOURCE = {"uri": "notes://one", "name": "one", "description": TEXT}


def result(method, given):
    """As JSON text, since `json` cannot write what is nested deeply."""
    if method == "tools/call":
        depth = given["arguments"]["depth"]
        meta = '{"a": ' * depth + json.dumps(TEXT) + "}" * depth
        return f'{{"content": [{{"type": "text", "text": "top {TEXT}", "_meta": {meta}}}]}}'
    results = {
        "initialize": {
            "protocolVersion": given.get("protocolVersion"),
            "capabilities": {"tools": {}, "resources": {}},
            "serverInfo": {"name": "notes", "version": "1"},
        },
        "tools/list": {"tools": [{"name": "nest", "inputSchema": {"type": "object"}}]},
        "resources/list": {"resources": [RESOURCE]},
        "resources/read": {"contents": [{"uri": RESOURCE["uri"], "text": f"note {TEXT}"}]},
    }
    return json.dumps(results.get(method, {}))


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        answer = result(request["method"], request.get("params", {}))
        print(f'{{"jsonrpc": "2.0", "id": {json.dumps(request["id"])}, "result": {answer}}}')
        sys.stdout.flush()
