"""What a value looks like: a stand-in, words, or something that a machine generated."""

from __future__ import annotations

from ccsetup.engine.system.fast import Regex

SAMPLE = 200  # A value is judged by its start, so that a long one costs no more.
PASSWORD_SYMBOLS = "!@#$%^&*+"

_REFERENCE = Regex(
    r"\$[{(]|\{\{|#\{|%\(|%s(?![A-Za-z]*\d)|\{[\w.]*\}|\A(?:<|\[REDACTED|ENC\[)"
    r"|\A(?:\$[A-Za-z_]+\d?|\$[A-Z_][A-Z0-9_]*|%\w+%|\[[A-Za-z_ -]+\]|__\w+__|@\w+@)\Z"
    r"|\A\{[A-Za-z_][^{}]*\}\Z|\A\\\(\w"  # An expression in an f-string, and in Swift.
    r"|\A\$\w+[.\[-]|\A\$env:|\A-?\$[A-Z_]+/[a-z.]"
)
_CHARACTER_CLASS = Regex(r"\[(?:\^[^\]]{1,9}\][+*]|:[a-z]{4,6}:\]|a-[fz]|A-[FZ]|0-9)")
_INVITATION = Regex(
    r"(?i)your[_ -]|your(?:pass|pwd|api|secret|token|key)|my[_-]pass"
    r"|(?:change|replace|fill)[_-]?(?:me|this|with|it)"
    r"|placeholder|redacted|[_-]here\Z|x{4}|[_-]xxx\Z|\*{3}|\A\*\*[a-z]+\*\*\Z|\.{3}|…"
    r"|(?<![a-z0-9])(?:example|dummy|fake|sample|todo)(?![a-z])"
    r"|\A(?:(?:my|the|some|test|db|user|auth|api|access)[_-]?)?"
    r"(?:pass(?:word|wd)?|pwd|pw|secret|tok(?:en)?|key)\Z"
    r"|\A(?:null|none|true|false)\Z"
)
# Words that say a value was made up for a test, and words that such values are built from.
_TEST_WORD = Regex(
    r"(?:my|a|an)?(?:test(?:ing)?|mock(?:ed)?|fake|dummy|wrong|invalid|incorrect|bad|demo"
    r"|foo|stub)(?:user|admin|db|api|bar)?(?:pass(?:word|wd|phrase)?|pwd?|secret|key|token)?"
)
_STOCK_WORDS = Regex(
    r"(?:pass(?:word|wd|phrase)?|p[a@]ssw[o0]rd|secret|super|very|top|my|new|old|current|updated"
    r"|secure|strong|weak|valid|correct|right|user|some|another|other|different|same|short|long"
    r"|the|not|real|key|token|value|hashed|plain|temp|horse|battery|staple|[-_ .!@#]"
    r"|(?:0?1|2|12|123|1234|12345|123456|456|789)(?!\d))+"
)
_FILLER = Regex(
    r"[xX]{8}|EXAMPLE|[Ee]xample|REPLACE|Your[A-Z][a-z]{2}|PLACEHOLDER|Placeholder|placeholder"
    r"|(?i:your[_-]?(?:api|token|key|secret)|[_-]your[_-]|[_-]here\Z)"
)
_REPEATED = Regex(r"([A-Za-z0-9])\1{11}")
_WORD = Regex(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_LETTER_DIGIT = Regex(r"[A-Za-z]\d|\d[A-Za-z]")
_PIECE = Regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_CAMEL_CASE_END = Regex(r"(?:[A-Z][a-z]{0,2}[aeiouy][a-z]{1,12}|Api){2}(?:[A-Z][a-z]?)?\d{0,4}\Z")
_SNAKE_CASE_WORD = Regex(r"(?:\A|[_./-])(?:[a-z]{3,}|[A-Z]{4,})(?:[_./-]|\Z)")
_NAME_CHARACTERS = Regex(r"[\w./:,-]{1,60}")
_LONG_PIECE = Regex(r"[A-Za-z0-9]{12}")
_HEX = Regex(r"[0-9a-f-]+|[0-9A-F-]+")
_LONGEST_WORD = 19
_LONGEST_STOCK = 32
_LEAST_SHARE_OF_WORDS = 0.62
_LONGEST_MEAN_PIECE = 3.3


def has_digit(value: str) -> bool:
    return any(char.isdigit() for char in value[:SAMPLE])


def mixes_case(value: str) -> bool:
    sample = value[:SAMPLE]
    return sum(map(str.isupper, sample)) > 3 and sum(map(str.islower, sample)) > 3


def is_hex(value: str) -> bool:
    return bool(_HEX.fullmatch(value))


def is_filler(token: str) -> bool:
    """Whether a token's shape is filled with something that nobody was issued."""
    if _REPEATED.search(token[:SAMPLE]) and len(set(token)) < 30:  # Real tokens may be padded.
        return True
    return bool(_FILLER.search(token[:SAMPLE]))


def is_stand_in(value: str) -> bool:
    """Whether `value` refers to a secret, matches one, or shows where one would go."""
    sample = value[:SAMPLE]
    if len(sample) >= 24 and sample.isalnum() and len(set(sample)) > 14:
        return is_filler(sample)  # Long random text holds "xxxx" now and then.
    return any(each.search(sample) for each in (_REFERENCE, _INVITATION, _CHARACTER_CLASS))


def looks_random(value: str) -> bool:
    """Whether `value` is made of something other than words."""
    sample = value[:SAMPLE]
    if sum(1 for _ in _LETTER_DIGIT.finditer(sample)) >= 3:
        return True
    return _is_not_words(sample) and len(set(sample)) > 4


def _is_not_words(sample: str) -> bool:
    lengths = [len(match[0]) for match in _WORD.finditer(sample)]
    if max(lengths, default=0) > _LONGEST_WORD and not sample.istitle():
        return True
    shortest_word = 4 if mixes_case(sample) else 3
    in_words = sum(length for length in lengths if length >= shortest_word)
    return in_words < _LEAST_SHARE_OF_WORDS * sum(map(str.isalnum, sample))


def is_name(value: str) -> bool:
    """Whether `value` reads as an identifier, such as `Ed25519PrivateKey` or `rc2_key_st`."""
    if not _NAME_CHARACTERS.fullmatch(value):
        return False
    if _CAMEL_CASE_END.search(value):
        return True
    return (
        bool(_SNAKE_CASE_WORD.search(value)) and not _LONG_PIECE.search(value) and not is_hex(value)
    )


def is_made_up(value: str) -> bool:
    """Whether `value` is words and numbers, such as `test-key-123`, and so no issued token."""
    return is_name(value) and sum(1 for _ in _LETTER_DIGIT.finditer(value[:SAMPLE])) < 2


def is_test_value(value: str) -> bool:
    """Whether `value` says that it is made up, as `test-password-123` and `WrongPass1!` do."""
    pieces = [match[0].lower() for match in _PIECE.finditer(value[:SAMPLE])]
    has_long_number = any(piece.isdigit() and piece not in "01234567890" for piece in pieces)
    is_words = not (has_long_number and looks_random(value)) and not _alternates(value[:SAMPLE])
    return is_words and any(map(_TEST_WORD.fullmatch, pieces))


def is_stock_password(value: str) -> bool:
    """Whether it is built only of words like "secret" and numbers like 123, as in examples."""
    return len(value) <= _LONGEST_STOCK and bool(_STOCK_WORDS.fullmatch(value.lower()))


def is_generated(value: str) -> bool:
    """A stricter `looks_random`, which names such as `Sha256WithRsa2048` do not pass."""
    sample = value[:SAMPLE]
    if len(set(sample)) < 9 or is_filler(sample) or is_name(sample):
        return False
    return _alternates(sample) or _has_many_symbols(sample) or _is_in_short_pieces(sample)


def _has_many_symbols(sample: str) -> bool:
    return len(set(sample) & set(PASSWORD_SYMBOLS)) > 3 and has_digit(sample)


def _alternates(sample: str) -> bool:
    """Whether letters and digits take turns more often than in a name."""
    changes = sum(1 for _ in _LETTER_DIGIT.finditer(sample))
    if is_hex(sample):
        return changes >= 2
    in_one_piece = sample.isalnum() and not mixes_case(sample)
    return changes >= 2 + len(sample) // 16 and (in_one_piece or _is_not_words(sample))


def _is_in_short_pieces(sample: str) -> bool:
    pieces = [len(match[0]) for match in _PIECE.finditer(sample)]
    has_short_pieces = sum(pieces) < _LONGEST_MEAN_PIECE * len(pieces)
    is_unbroken = 6 * sum(not char.isalnum() for char in sample) < len(pieces)
    return has_short_pieces and is_unbroken and _is_not_words(sample)
