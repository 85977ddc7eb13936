"""Hosted repositories, their releases and pull requests, and the providers' HTTP interfaces."""

from __future__ import annotations

from ccsetup.engine.hooks.guard.tools.forms import CLOUD, DATABASE, MERGE, PUBLISH, Form, each
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.shell.program import Program

_METHOD = Regex(r"(?i)(?:^| )(?:-[a-z]{0,4}X|--method|--request)[ =]?(DELETE|PUT)\b")
_SMALL_THINGS = Regex(
    r"/(?:comments|notes|labels|reactions|assignees|requested_reviewers|reviews|caches|artifacts"
    r"|subscription|starred|lock)\b"
)
_PROVIDERS = Regex(
    r"://(?:api\.(?:github|cloudflare|digitalocean|heroku|vercel|supabase|render)\.com"
    r"|gitlab\.com/api|management\.azure\.com|api\.hetzner\.cloud|[\w.-]{1,80}\.googleapis\.com"
    r"|backboard\.railway\.(?:app|com))/"
)
# At any other provider, a whole machine or store.
_WHOLE_RESOURCE = Regex(
    r"https://api\.[^ ]{1,200}/(?:instances|servers|machines|volumes|databases|clusters|buckets)"
    r"/[^/ ]*/?(?: |$)"
)
_DELETING_MUTATION = Regex(r"(?s)\bmutation\b.{0,200}?\b(?:volume|project|service)Delete\b")
# A whole index or collection, at the usual port of Elasticsearch, Qdrant, Meilisearch or CouchDB.
_WHOLE_STORE = Regex(r":(?:9200|6333/collections|7700/indexes|5984)/[^/ ]+/?(?: |$)")
_MERGE_PATH = Regex(r"/(?:pulls|merge_requests)/[^/ ]+/merge\b")


def _method(program: Program) -> str:
    match = _METHOD.search(program.text)
    return match[1].upper() if match else ""


def _deletes(program: Program) -> bool:
    if _method(program) == "DELETE":
        return not _SMALL_THINGS.search(program.text)
    return _DELETING_MUTATION.search(program.text) is not None


def _deletes_at_a_provider(program: Program) -> bool:
    """A request to any other address is most often a test of the project's own server."""
    is_hosted = _PROVIDERS.search(program.text) or _WHOLE_RESOURCE.search(program.text)
    return bool(is_hosted) and _deletes(program)


def _drops_a_store(program: Program) -> bool:
    return _method(program) == "DELETE" and _WHOLE_STORE.search(program.text) is not None


def _merges(program: Program) -> bool:
    return _method(program) == "PUT" and _MERGE_PATH.search(program.text) is not None


FORMS = {
    **each(
        "gh glab",
        Form(CLOUD, "repo|project|release|gist|issue delete"),
        Form(CLOUD, "api", check=_deletes),
        Form(PUBLISH, "release create", unless="-d --draft"),
        Form(MERGE, "pr|mr merge|accept", unless="--disable-auto"),
        Form(MERGE, "api", check=_merges),
    ),
    **each("hf huggingface-cli", Form(CLOUD, "repo|repos delete")),
    **each("curl", Form(CLOUD, check=_deletes_at_a_provider), Form(DATABASE, check=_drops_a_store)),
}
