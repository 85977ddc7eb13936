"""`ccsetup status` and `diff`."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from ccsetup.base import files
from ccsetup.changes import plan, updating
from ccsetup.changes.drift import Drift, find_drift
from ccsetup.changes.lost_edits import LostEdit, lost_edits
from ccsetup.changes.staging import Installed
from ccsetup.engine.system.errors import UserError
from ccsetup.org.membership import Departure, departure
from ccsetup.repo import ignoring, unused_files
from ccsetup.repo.target import CUSTOM, Target
from ccsetup.templates.source import Source, Version, given_url
from ccsetup.ui.outcome import Block, Outcome, Styled, Table, Verbatim

_FETCH_SECONDS = 10


def run(arguments: Namespace) -> Outcome:
    target = Target.around(arguments)
    if arguments.template is None:
        return _report(Installed.at(target), arguments)
    if not arguments.template:  # As from a variable that CI has not set.
        raise UserError("--template is empty. Give a template's git URL or path.")
    template = Source(given_url(arguments.template))
    if left := departure(target, template):
        blocks: list[Block] = [Styled(left.message, "bad"), left.fix]
        return Outcome(blocks, _departure_data(left), status=int(arguments.check))
    return _report(Installed.at(target, template), arguments)


def _report(installed: Installed, arguments: Namespace) -> Outcome:
    if not arguments.offline:
        with suppress(UserError):
            installed.source.fetch(_FETCH_SECONDS)
    # Offline, as in a git hook, the result must not depend on what was last fetched.
    drift = find_drift(installed, with_minimum=bool(arguments.template) or not arguments.offline)
    newer = updating.waiting(installed)
    unused = unused_files.unused(installed.target.path(CUSTOM))
    lost = lost_edits(installed)
    rows = [
        *_facts(installed),
        ("Update", _update_note(installed, newer)),
        *_drift_rows(drift),
        *(("Lost edit", Styled(_lost_note(edit), "warning")) for edit in lost),
        *(("Unused", Styled(str(file), "warning")) for file in unused),
    ]
    warnings = ignoring.warnings(installed.target, drift.sharing)
    blocks = [Table(("", ""), rows), *_advice(installed.target, drift)]
    blocks += [Styled(text, "warning") for text in warnings]
    fails_check = arguments.check and bool(drift)
    data = _data(installed, newer, drift)
    data.update(unused=list(map(str, unused)), lost_edits=list(map(asdict, lost)), departure=None)
    data["ignored"] = drift.sharing.ignored
    return Outcome(blocks, data, status=int(fails_check))


def _facts(installed: Installed) -> list[tuple[str, str]]:
    recorded = installed.answers
    rows = [("Version", installed.version.title), ("Template", recorded.url)]
    if installed.version.standard.name:
        rows.append(("Standard", installed.version.standard.name))
    rows.append(("Hooks", ", ".join(recorded.hooks) or "none"))
    return rows


def _lost_note(edit: LostEdit) -> str:
    return (
        f"{edit.file} was deleted by the last update, with your edit. "
        f"`git show {edit.commit}:./{edit.file}` has it."
    )


def _update_note(installed: Installed, newer: Version | None) -> str | Styled:
    if newer:
        command = installed.target.command("update")
        return Styled(f"{newer.name} is waiting. Run {command}.", "warning")
    if installed.source.fetched:
        return "none"
    return "none known (the template was not reached)"


def _drift_rows(drift: Drift) -> list[tuple[str, Styled]]:
    rows = [("Edited", Styled(name, "warning")) for name in drift.edited]
    rows += [("Accepted", Styled(name, "faint")) for name in drift.accepted]
    faults = {
        "Missing": drift.missing,
        "Broken": drift.broken + drift.descriptions,
        "Wiring": drift.wiring,
        "Tuning": drift.tuning,
        "Breach": drift.breaches,
    }
    for label, texts in faults.items():
        rows += [(label, Styled(text, "bad")) for text in texts]
    return rows


def _advice(target: Target, drift: Drift) -> list[Block]:
    advice: list[Block] = []
    if not drift:
        advice.append(Styled("No drift.", "good"))
    if drift.edited:
        advice.append(f"{target.command('diff')} shows the edits, and updates keep them.")
        advice.append(f"If they are meant, {target.command('accept')} records that.")
    if drift.is_restorable:
        advice.append(f"{target.command('restore')} puts back files and wiring.")
    if target.is_user:
        advice.append(Styled("Cloud sessions ignore user-level hooks.", "faint"))
    return advice


def _data(installed: Installed, newer: Version | None, drift: Drift) -> dict[str, Any]:
    return {
        "version": installed.answers.commit,
        "ccsetup_version": installed.version.catalog.version,
        "template": installed.answers.url,
        "standard": installed.version.standard.name or None,
        "hooks": installed.answers.hooks,
        "update": newer and newer.name,
        "update_checked": installed.source.fetched,
        "drift": bool(drift),
        "edited": drift.edited,
        "accepted": drift.accepted,
        "missing": drift.missing,
        "broken": drift.broken + drift.descriptions,
        "wiring": drift.wiring,
        "tuning": drift.tuning,
        "breaches": drift.breaches,
    }


def _departure_data(left: Departure) -> dict[str, Any]:
    """The usual keys, though no file was compared."""
    data: dict[str, Any] = {
        "version": None,
        "ccsetup_version": None,
        "template": None,
        "standard": None,
        "hooks": [],
        "update": None,
        "update_checked": False,
        "drift": True,
        "edited": [],
        "accepted": [],
        "missing": [],
        "broken": [],
        "wiring": [],
        "tuning": [],
        "breaches": [left.message.removesuffix(".")],
        "ignored": [],
        "unused": [],
        "lost_edits": [],
        "departure": {"state": left.state, "message": left.message, "fix": left.fix},
    }
    if recorded := left.recorded:
        data.update(version=recorded.commit, template=recorded.url, hooks=recorded.hooks)
    return data


def diff(arguments: Namespace) -> Outcome:
    installed = Installed.at(Target.around(arguments))
    all_diffs = {name: _diff_of(installed, name) for name in installed.pristine.files}
    diffs = {name: text for name, text in all_diffs.items() if text}
    shown: list[Block] = [Verbatim(text, is_diff=True) for text in diffs.values()]
    edits = [{"file": name, "diff": text} for name, text in diffs.items()]
    return Outcome(shown or ["No local edits."], {"edits": edits})


def _diff_of(installed: Installed, name: str) -> str:
    pristine = files.plain(installed.pristine.files[name].data)
    found = files.read(installed.target.path(name))
    return plan.diff(name, pristine, found and files.plain(found))
