"""The reasons why a handler has to stay in settings.json."""

import json
from collections.abc import Iterator

from ccsetup.agents.claude import host
from ccsetup.doctor import matchers, shape
from ccsetup.doctor.findings import SettingsFile
from ccsetup.engine.config.matcher import listed_names
from ccsetup.engine.config.wiring import Handler, handlers
from ccsetup.engine.system.jsondoc import Document

_NEVER_RUNS = "Claude Code never runs it"
_FIELDS_OF_THE_HOST = {
    "async": "it runs in the background",
    "asyncRewake": "it runs in the background",
    "once": "only Claude Code can run it `once`",
    "onFailure": "only Claude Code can honour its `onFailure`",
}
_WHAT_MAKES_A_COMMAND = ("command", "args", "if")
_OLD_TOOL_NAMES = {"Task": "Agent"}


def in_file(file: SettingsFile) -> str | None:
    """What keeps all of its handlers from running."""
    for finding in shape.check(file):
        if finding.voids_file:
            return f"{_NEVER_RUNS}: a fault on line {finding.line} makes it ignore the whole file"
    if file.value.get("disableAllHooks"):
        return f"{_NEVER_RUNS}: disableAllHooks is set"
    return None


def is_malformed(file: SettingsFile) -> bool:
    return any(finding.id in ("bad-shape", "unknown-event") for finding in shape.check(file))


def in_handler(handler: Handler, file: SettingsFile, loaded: list[SettingsFile]) -> str | None:
    """`loaded` is every settings file that Claude Code reads with `file`, itself included."""
    if handler.event not in host.EVENTS:
        return f"{_NEVER_RUNS}: there is no event {handler.event}"
    if _is_in_malformed_entry(handler, file):
        return "its entry is malformed; `ccsetup doctor` says how"
    if handler.fields["type"] != "command":
        return f"only Claude Code can run a handler of type {handler.fields['type']}"
    for field, reason in _FIELDS_OF_THE_HOST.items():
        if handler.fields.get(field):
            return reason
    return next(_in_its_place(handler, file, loaded), None)


def _in_its_place(
    handler: Handler, file: SettingsFile, loaded: list[SettingsFile]
) -> Iterator[str]:
    if "if" in handler.fields and handler.event not in host.TOOL_EVENTS:
        yield f"{_NEVER_RUNS}: `if` works only on tool events"
    if _never_matches(handler.event, handler.matcher):
        yield f"{_NEVER_RUNS}: `{handler.matcher}` matches nothing"
    if _hides_another(handler, file.document):
        yield "a key is written twice, and taking this one out would switch on the other"
    for other_file in loaded:
        for other in handlers(other_file.value):
            is_itself = other_file is file and other.place == handler.place
            if not is_itself and _run_as_one(handler, other):
                line = other_file.document.line(*other.place)
                where = f"{other_file.path.name} ({other_file.scope}), line {line}"
                yield f"the same command is in {where}, and the two run as one; remove one first"


def _is_in_malformed_entry(handler: Handler, file: SettingsFile) -> bool:
    alone = {"hooks": {handler.event: [file.document.get(*handler.group_place)]}}
    document = Document(json.dumps(alone).encode(), file.path)
    return is_malformed(SettingsFile(file.path, file.scope, document, alone))


def _never_matches(event: str, matcher: str) -> bool:
    if event not in host.MATCHED_VALUES or not matchers.flaw_in(event, matcher):
        return False
    tools_of_servers = [name for name in listed_names(matcher) or [] if name.count("__") > 1]
    values = [*host.MATCHED_VALUES[event], *tools_of_servers]
    return not any(host.matches(event, matcher, value) for value in values)


def _hides_another(handler: Handler, document: Document) -> bool:
    place = handler.place
    return any(document.keys(*place[:depth]).count(key) > 1 for depth, key in enumerate(place))


def _run_as_one(one: Handler, other: Handler) -> bool:
    """Of identical commands that fire together, Claude Code runs one."""
    if one.event != other.event:
        return False
    if any(one.fields.get(key) != other.fields.get(key) for key in _WHAT_MAKES_A_COMMAND):
        return False
    first, second = _names_matched(one), _names_matched(other)
    return not first or not second or not first.isdisjoint(second)


def _names_matched(handler: Handler) -> set[str]:
    """Empty where it may match any."""
    if handler.event in host.EVENTS_WITHOUT_MATCHER:
        return set()
    names = listed_names(str(handler.matcher)) or []
    return {_OLD_TOOL_NAMES.get(name, name) for name in names}
