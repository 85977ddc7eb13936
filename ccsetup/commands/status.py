"""`ccsetup status` and `diff`."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import asdict

from ccsetup.base import files
from ccsetup.base.errors import UserError
from ccsetup.changes import plan, updating
from ccsetup.changes.drift import Drift, find_drift
from ccsetup.changes.staging import Installed
from ccsetup.repo import ignoring
from ccsetup.repo.target import Target
from ccsetup.ui.outcome import Block, Outcome, Styled, Table, Verbatim

_FETCH_SECONDS = 10
_LABELS = {"edited": "Edited", "missing": "Missing", "broken": "Broken", "wiring": "Wiring",
           "tuning": "Tuning", "breaches": "Breach"}  # fmt: skip


def run(arguments: Namespace) -> Outcome:
    target = Target.around(arguments)
    installed = Installed.at(target)
    recorded, standard = installed.answers, installed.version.standard.name or None
    if not arguments.offline:
        with suppress(UserError):
            installed.source.fetch(_FETCH_SECONDS)
    drift, newer = find_drift(installed), updating.waiting(installed)
    checked = installed.source.fetched
    waiting: str | Styled = "none" if checked else "none known (the template was not reached)"
    if newer:
        waiting = Styled(f"{newer.name} is waiting. Run {target.command('update')}.", "warning")
    facts = {"Version": recorded.commit, "Template": recorded.url, "Standard": standard}
    rows: list[tuple[str, str | Styled]] = [(label, fact) for label, fact in facts.items() if fact]
    rows += [("Hooks", ", ".join(recorded.hooks) or "none"), ("Update", waiting)]
    for kind, items in asdict(drift).items():
        rows += [
            (_LABELS[kind], Styled(i, "warning" if kind == "edited" else "bad")) for i in items
        ]
    data = {
        "version": recorded.commit,
        "template": recorded.url,
        "standard": standard,
        "hooks": recorded.hooks,
        "update": newer and newer.name,
        "update_checked": checked,
        "drift": bool(drift),
        **asdict(drift),
    }
    status = int(arguments.check and bool(drift))
    return Outcome([Table(("", ""), rows), *_advice(target, drift)], data, status)


def _advice(target: Target, drift: Drift) -> list[Block]:
    advice: list[Block] = [] if drift else [Styled("No drift.", "good")]
    if drift.edited:
        advice.append(f"{target.command('diff')} shows the edits, and updates keep them.")
    if drift.missing or drift.broken or drift.wiring or any("deny" in b for b in drift.breaches):
        advice.append(f"{target.command('restore')} puts back files and wiring.")
    advice += [Styled(text, "warning") for text in ignoring.update_warnings(target)]
    if target.is_user:
        advice.append(Styled("Cloud sessions ignore user-level hooks.", "faint"))
    return advice


def diff(arguments: Namespace) -> Outcome:
    installed = Installed.at(Target.around(arguments))
    drift, changes = find_drift(installed), []
    for name in sorted(drift.edited + drift.missing):
        found = files.read(installed.target.path(name))
        before = files.plain(installed.pristine.files[name].data)
        changes.append(
            {"file": name, "diff": plan.diff(name, before, found and files.plain(found))}
        )
    shown: list[Block] = [Verbatim(change["diff"], is_diff=True) for change in changes]
    return Outcome(shown or ["No local edits."], {"edits": changes})
