"""Gives adopted handlers back to settings.json."""

from dataclasses import dataclass

from ccsetup.adopt import descriptions, removal, survey
from ccsetup.adopt.descriptions import Description
from ccsetup.changes.plan import Plan
from ccsetup.doctor.findings import SettingsFile
from ccsetup.engine.config.tuning import PERSONAL_FILE, SHARED_FILE
from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.target import SETTINGS, Target


@dataclass(frozen=True)
class Returned:
    names: list[str]
    left_off: list[str]  # Turned off for everyone, so they are not given back.
    back_on: list[str]  # Turned off only for this person, which settings.json cannot say.


def give_back(plan: Plan, target: Target) -> Returned:
    """Add to a plan that uninstalls. A description goes only once its handler is back."""
    adopted = descriptions.adopted_in(target)
    off = descriptions.turned_off(target.claude_dir / SHARED_FILE) & adopted.keys()
    returning = {name: each for name, each in adopted.items() if name not in off}
    if returning:
        path = target.path(SETTINGS)
        rest = [other for other in plan.changes if other != path]
        unwired = Document(plan.content(path), path)
        plan.put(path, _with_handlers(unwired, list(returning.values()), target))
        for description in returning.values():
            plan.put(description.path, None)
        plan.move_to_end(*rest)
    back_on = descriptions.turned_off(target.claude_dir / PERSONAL_FILE) & returning.keys()
    return Returned(list(returning), sorted(off), sorted(back_on))


def _with_handlers(document: Document, returning: list[Description], target: Target) -> bytes:
    text = removal.text_of(document)
    while fitting := _last_cut(text, returning):
        description, text = fitting
        returning.remove(description)
    if text:
        document = Document(text.encode(), document.path)
    for description in returning:
        if not _is_back(description, document, target):
            event = ("hooks", description.values["event"])
            document.expect(event[:1], dict)
            document.expect(event, list)
            document.append(event, description.entry)
    return document.data


def _last_cut(text: str, returning: list[Description]) -> tuple[Description, str] | None:
    """The description whose cut left `text`, and the text before it."""
    for each in returning:
        if each.cut and (whole := each.cut.undone(text, each.values)):
            return each, whole
    return None


def _is_back(description: Description, document: Document, target: Target) -> bool:
    """As it is after a run that was killed."""
    file = SettingsFile(target.path(SETTINGS), description.scope, document, document.get())
    calls = [call for call in survey.calls_in(file, target) if survey.has_command(call.handler)]
    return any(map(description.describes, calls))
