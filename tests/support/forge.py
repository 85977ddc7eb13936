"""As much of GitHub's and GitLab's API as the real gh and glab need.

It listens on 127.0.0.1 as their proxy, so it gets their requests for any host, and no host does.
"""

import json
import re
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from support import Folder

GITHUB, GITLAB, OTHER = "github.test", "gitlab.test:8443", "forge.test"
TOKEN = "made-up"


class Forge(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = Folder(folder)
        self.pulls = {}  # By the last part of the repository's path.
        self.requests = []
        self.failures = []  # (text in the request, status, message), each answered once.
        names = ",".join(f"DNS:{host.partition(':')[0]}" for host in (GITHUB, GITLAB, OTHER))
        folder.mkdir()
        self.folder.spawn(
            *("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
            *("-nodes", "-keyout", "key", "-out", "certificate", "-subj", "/CN=forge"),
            *("-addext", f"subjectAltName={names}"),
        )
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(folder / "certificate", folder / "key")
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        """A tool may hang up, as when it asks for a host that is not in the certificate."""

    @property
    def environment(self):
        proxy = f"http://127.0.0.1:{self.server_port}"
        return {
            **dict.fromkeys(("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"), proxy),
            **dict.fromkeys(("NO_PROXY", "no_proxy"), ""),
            **dict.fromkeys(("GLAB_CHECK_UPDATE", "GLAB_SEND_TELEMETRY", "GH_TELEMETRY"), "false"),
            "SSL_CERT_FILE": str(self.folder / "certificate"),
            "GH_CONFIG_DIR": str(self.folder / "gh"),
            "GLAB_CONFIG_DIR": str(self.folder / "glab"),
        }

    def sign_in(self, token=TOKEN):
        """At GitHub, the person also has an account whose token has expired."""
        users = {"me": {"oauth_token": token}, "former": {"oauth_token": "expired"}}
        self.folder.write("gh/config.yml", 'version: "1"\n')
        self.folder.write(
            "gh/hosts.yml", {GITHUB: {"user": "me", "oauth_token": token, "users": users}}
        )
        hosts = {GITLAB: {"token": token, "api_protocol": "https", "git_protocol": "https"}}
        self.folder.write("glab/config.yml", {"hosts": hosts}).chmod(0o600)

    def add_pull(self, repository, **fields):
        pulls = self.pulls.setdefault(repository, [])
        number = len(pulls) + 1
        pulls.append({"number": number, "state": "open", **fields})
        return pulls[-1]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        with self.server.tls.wrap_socket(self.connection, server_side=True) as inner:
            _Handler(inner, self.client_address, self.server)
        self.close_connection = True

    def do_GET(self):
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = f"{self.command} {self.headers['Host']}{self.path} {text}"
        self.server.requests.append(request)
        status, answer = self._answer(request, json.loads(text or "{}"))
        data = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_PUT = do_PATCH = do_GET

    def _answer(self, request, given):
        forge = self.server
        if TOKEN not in str(self.headers):
            return 401, {"message": "Bad credentials"}
        if failure := next((each for each in forge.failures if each[0] in request), None):
            forge.failures.remove(failure)
            return failure[1], {"message": failure[2], "errors": [{"message": failure[2]}]}
        url = urlsplit(self.path)
        api = {GITHUB: _github, GITLAB: _gitlab}.get(self.headers["Host"])
        answer = api and api(forge, self.command, url.path, given | dict(parse_qsl(url.query)))
        return (404, {"message": "Not Found"}) if answer is None else (200, answer)


def _github(forge, method, path, given):
    if path == "/api/graphql":
        if "projectCards" in given["query"]:
            return {"errors": [{"message": "Projects (classic) is being deprecated."}]}
        return {"data": _graphql(forge, given["query"], given.get("variables") or {})}
    if method == "PATCH" and (found := re.fullmatch(r"/api/v3/repos/shop/(.+)/pulls/(\d+)", path)):
        forge.pulls[found[1]][int(found[2]) - 1].update(given)
        return {}
    return {"login": "me"} if path in ("/api/v3/", "/api/v3/user", "/api/v3/meta") else None


def _graphql(forge, query, variables):
    given = variables.get("input", {})
    name = variables.get("name") or variables.get("repo") or given.get("repositoryId")

    def shown(pull):
        return {
            **{key: pull[key] for key in ("number", "body")},
            "id": f"{name} {pull['number']}",
            "url": f"https://{GITHUB}/shop/{name}/pull/{pull['number']}",
            "state": pull["state"].upper(),
            "headRefName": pull["branch"],
            "baseRefName": pull["base"],
        }

    if "createPullRequest" in query:
        names = {"branch": "headRefName", "base": "baseRefName", "title": "title", "body": "body"}
        fields = {ours: given[theirs] for ours, theirs in names.items()}
        pull = forge.add_pull(name, draft=given.get("draft", False), **fields)
        return {"createPullRequest": {"pullRequest": shown(pull)}}
    if "pullRequestId" in given:
        name, number = given["pullRequestId"].split()
        pull = forge.pulls[name][int(number) - 1]
        pull.setdefault("labels", []).extend(given.get("labelIds", []))
        pull.setdefault("reviewers", []).extend(given.get("userIds") or given.get("userLogins", []))
        return {}
    if "pullRequests" in query:
        states = variables.get("state") or variables.get("states") or ["OPEN"]
        nodes = [shown(each) for each in forge.pulls.get(name, [])]
        return {
            "repository": {"pullRequests": {"nodes": [n for n in nodes if n["state"] in states]}}
        }
    if "RepositoryResolveMetadataIDs" in query:
        label = {"l000": {"id": "hooks", "name": "hooks"}}
        return {"u000": {"id": "reviewer", "login": "reviewer"}, "repository": label}
    if "RepositoryLabelList" in query:
        return {"repository": {"labels": {"nodes": [{"id": "hooks", "name": "hooks"}]}}}
    if "RepositoryAssignableUsers" in query:
        users = [{"id": "reviewer", "login": "reviewer"}]
        return {"repository": {"assignableUsers": {"nodes": users}}}
    if "RepositoryInfo" in query:
        repository = {"id": name, "name": name, "owner": {"login": "shop"}}
        return {"repository": {**repository, "defaultBranchRef": {"name": "main"}}}
    return {"viewer": {"login": "me"}} if "viewer" in query else {}


def _gitlab(forge, method, path, given):
    if path in ("/api/v4/user", "/api/v4/users"):
        return [{"id": 2, "username": "reviewer"}] if path.endswith("s") else {"username": "me"}
    found = re.fullmatch(r"/api/v4/projects/([^/]+)/merge_requests(?:/(\d+))?", path)
    if not found:
        return None
    project = unquote(found[1])
    name = project.rpartition("/")[2]

    def shown(pull):
        return {
            "iid": pull["number"],
            "web_url": f"https://{GITLAB}/{project}/-/merge_requests/{pull['number']}",
            "state": pull["state"].replace("open", "opened"),
            "title": pull["title"],
            "draft": pull["title"].startswith("Draft:"),
            "description": pull["body"],
        }

    text = {"title": given.get("title"), "body": given.get("description")}
    if method == "PUT":
        pull = forge.pulls[name][int(found[2]) - 1]
        pull.update(text)
        return shown(pull)
    if method == "POST":
        branches = {"branch": given["source_branch"], "base": given["target_branch"]}
        people = {"labels": given.get("labels"), "reviewers": given.get("reviewer_ids")}
        return shown(forge.add_pull(name, **branches, **text, **people))
    return [shown(each) for each in forge.pulls.get(name, [])]
