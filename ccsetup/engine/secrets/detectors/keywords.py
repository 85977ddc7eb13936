"""A generated value just after a word for a secret or a provider's name, in any syntax."""

from __future__ import annotations

from ccsetup.engine.secrets.detectors.randomness import (
    SAMPLE,
    has_digit,
    is_generated,
    is_hex,
    is_stand_in,
    is_test_value,
    mixes_case,
)
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.secrets.detectors.span import Span

_REACH = 80
_MOST_WORDS_BETWEEN = 3
_SHORTEST = 16
_BARE = Regex(
    rf"(?a)(?:\\[nrt]|%[0-9A-F]{{2}}|(?<![\w+/~-]))(?=[\w+/~.-]{{{_SHORTEST}}})"
    r"(?P<value>[\w+/~-]+(?:\.\w[\w+/~-]*)*={0,2})"
)
_QUOTED = Regex(
    r"""(?a)["'`](?![\w.-]{1,60}=[^="'])"""
    r"""(?P<value>[\w!#-&(-+./=?@^|~-]{16,})(?=\\?["'`])"""
)
_TAIL = Regex(r"(?a)(?:[!#$%*^|]*[\w+/=~-])*")
_WORD = Regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SECRET_WORD = Regex(
    r"[a-z]*(?:password|passwd|passphrase|secret|token|credential|apikey)s?"
    r"|authorization|bearer"
)
# These say as much only as the end of a name that is given a value.
_WEAK_WORDS = "pass pw pwd cred creds auth oauth authentication pat psk api pepper"
_FILE_NAME = Regex(r"[\w/-]{1,80}\.(?:py|[jt]sx?|go|rs|rb|java|php|md|json|ya?ml|sh|c|h|cs)\b")
# A call that signs or encrypts, and a list of keys.
_TAKES_A_KEY = Regex(
    r"""(?i)(?:jwt\.(?:sign|verify|encode|decode)\([^()]*,|fernet\(|hmac(?:\.new)?\((?:[^()]*,)?"""
    r"""|(?:api|access|secret)[_-]?keys["']? ?[:=] ?\[?) ?b?["']?\Z"""
)
_BEFORE_A_HASH = ("@", "#", "h1:", "sha256=")
_KEY_WORD = Regex(r"[a-z]*(?<!mon)(?<!hot)(?<!pub)(?<!public)(?<!host)key")
# A value alone on its line, or under `value:`, belongs to the name on the line above.
_CONTINUES = Regex(r"""(?i)[\s\d→:+-]*(?:<?["']?(?:value|default|string)["']?\s*[:=>]\s*)?["']?""")
_OPENS = Regex(r"""(?i)(?:[:=(\[,>]|\b(?:name|key)["']?\s?[:=]\s?["']?[\w.-]+["']?|\{)\s*\Z""")
_ASSIGNS = Regex(r"""(?:[:=>]\s*|\\?["'`])\Z""")
_PART_OF_A_PATH = Regex(r"\.[a-z]{2,5}(?:\Z|/)|/[a-z]{4,}/")
_PATH_OR_NAME = Regex(
    r"[.~]|/[A-Za-z][a-z]{2}|sha\d|0x.{40}\Z|v?\d+\.\d|\d{4}-\d\d-|(?i:fk|idx|uniq)_"
)
_PUBLIC_KEY_STARTS = ("MIGfMA0GCSqG", "MIIBIjANBgkq", "MIICIjANBgkq", "MFkwEwYHKoZI")  # RSA, P-256.
_PLAIN_NAME = Regex(r"[a-z_./-]+|[A-Z_./-]+")
_IN_URL_PATH = Regex(r"/(?:token|key|apikey|secret)/([\w-]{20,})")
_PREFIXED = Regex(r"((?:[a-z][a-z0-9]{1,9}[_-]){1,3})[A-Za-z0-9]{32,}")

_NOT_SECRET = """id ids uuid guid sid hash hashed sha md digest checksum commit fingerprint etag
    integrity thumbprint version rev revision ref name file path url uri public publishable pub
    cache primary foreign sort partition idempotency gpg pgp object page next continuation cursor
    pagination sync cancel cancellation address contract session request trace nonce salt site
    host ssh rsa recv signature cert certificate alphabet chars characters row dedup test msg
    values resp call toolu srvtoolu chatcmpl req pk cs"""
_PROVIDERS = """adafruit airtable algolia amplitude anthropic asana bitbucket bitly braintree
    bugsnag buildkite circleci clarifai cloudflare cloudinary codecov cohere coinbase confluent
    contentful coveralls databricks datadog deepgram deepseek digitalocean discord dropbox
    dynatrace elevenlabs facebook fastly figma firebase freshdesk gemini github gitlab grafana
    heroku honeycomb hubspot huggingface infura intercom jenkins jfrog jira launchdarkly linkedin
    linode mailchimp mailgun mailjet mandrill mapbox mistral mixpanel netlify newrelic ngrok okta
    openai openweather openweathermap opsgenie owm pagerduty paypal pinecone plaid postmark pusher
    rollbar sendgrid sentry shodan shopify slack snyk sonar splunk spotify stripe supabase
    telegram telnyx travis trello twilio twitch twitter vercel virustotal vonage wandb zendesk"""
_HARMLESS = frozenset(_NOT_SECRET.split())
# `session_token` and `ssh_password` are secrets, though `token_session` is not.
_HARMLESS_BEFORE = frozenset(
    [
        "public",
        "publishable",
        "page",
        "next",
        "continuation",
        "pagination",
        "sync",
        "cancel",
        "cancellation",
        "hashed",
    ]
)
_PREPOSITIONS = ("for", "of", "in", "at", "from", "by", "on", "user")  # An id or a commit follows.
_NAME_ENDS = frozenset(_PROVIDERS.split() + _WEAK_WORDS.split())


def find(text: str) -> Iterator[Span]:
    for candidates in (_BARE, _QUOTED):
        at = 0
        while match := candidates.search(text, at):
            start, at = match.span("value")
            if _is_secret(text, match["value"], start):
                at = (_TAIL.match(text, at) or match).end()
                yield start, at, "secret"
    for match in _IN_URL_PATH.finditer(text):
        if is_generated(match[1]) and mixes_case(match[1]):
            yield (*match.span(1), "secret")


def _is_secret(text: str, value: str, start: int) -> bool:
    if len(value.rstrip("=")) < _SHORTEST or _is_path_or_name(value):
        return False
    if value.startswith(_PUBLIC_KEY_STARTS):
        return False
    is_field_name = value.isalpha() and text.startswith('":', start + len(value))
    if is_field_name or text.endswith(_BEFORE_A_HASH, 0, start):
        return False
    if not (_has_token_shape(value) or _is_named_secret(_lead(text, start), value)):
        return False
    return is_generated(value) and not (is_stand_in(value) or is_test_value(value))


def _is_path_or_name(value: str) -> bool:
    sample = value[:SAMPLE]
    is_path = _PART_OF_A_PATH.search(sample) or _PATH_OR_NAME.match(sample)
    return bool(is_path or _PLAIN_NAME.fullmatch(value))


def _has_token_shape(value: str) -> bool:
    """Most providers issue a short prefix and a long random part. Ids are shorter."""
    match = _PREFIXED.fullmatch(value)
    if not match or _HARMLESS.intersection(_words(match[1])[:1]):
        return False
    body = value[match.end(1) :]
    return has_digit(body) and mixes_case(body) and is_generated(body)


def _lead(text: str, start: int) -> str:
    """The text before a value that may name it."""
    above, _, line = text[max(0, start - 2 * _REACH) : start].rpartition("\n")
    previous = above.rpartition("\n")[2]
    in_list_of_names = previous.endswith(",") and not line.endswith(("'", '"'))
    if _CONTINUES.fullmatch(line) and _OPENS.search(previous) and not in_list_of_names:
        return previous[-_REACH:] + line
    return line[-_REACH:]


def _words(text: str) -> list[str]:
    return [match[0].lower() for match in _WORD.finditer(text)]


def _is_named_secret(lead: str, value: str) -> bool:
    if _TAKES_A_KEY.search(lead):
        return True
    if lead.endswith("PASS: "):  # A test runner names a test.
        return False
    words = _words(_FILE_NAME.sub(" ", lead))
    if _names_no_secret(words):
        return False
    if _NAME_ENDS.intersection(words[-1:]) and _ASSIGNS.search(lead):
        return not _HARMLESS.intersection(words[-2:])
    return _follows_secret_word(words, value)


def _names_no_secret(words: list[str]) -> bool:
    """As a .NET assembly's `PublicKeyToken`, or "Cache restored from key" in a CI log."""
    is_cache_key = "cache" in words and words[-2:] in (["from", "key"], ["with", "key"])
    return is_cache_key or words[-3:] == ["public", "key", "token"]


def _follows_secret_word(words: list[str], value: str) -> bool:
    for index in reversed(range(len(words))[-_MOST_WORDS_BETWEEN - 1 :]):
        word, before = words[index], words[max(0, index - 1) : index]
        if word in _HARMLESS or (word in _PREPOSITIONS and is_hex(value)):
            return False
        if _KEY_WORD.fullmatch(word):
            return _is_secret_key(word, before, value)
        if _SECRET_WORD.fullmatch(word):
            return not _HARMLESS_BEFORE.intersection(before)
    return False


def _is_secret_key(word: str, before: list[str], value: str) -> bool:
    """A key with no more said of it is as often a map's or a cache's, which are hashes and ids."""
    if _HARMLESS.intersection(before):
        return False
    return word != "key" or bool(before) or not is_hex(value)
