"""`ccsetup adopt`: brings the handlers of settings.json under ccsetup."""

from argparse import Namespace
from dataclasses import asdict, dataclass

from ccsetup.adopt import descriptions
from ccsetup.adopt.survey import Candidate, Survey, survey
from ccsetup.adopt.take_over import plan_adoption
from ccsetup.changes.staging import Installed
from ccsetup.commands.writing import carry_out, exclusive
from ccsetup.engine.config.options import suggestion
from ccsetup.engine.secrets.masking import mask
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.text import count
from ccsetup.repo.target import Target
from ccsetup.templates import bundle
from ccsetup.ui import wizard
from ccsetup.ui.outcome import Block, Outcome, Styled, Table, one_line

_COMMAND_WIDTH = 60
_GAINS = (
    "An adopted hook also runs when Claude Code starts in a subfolder. Secrets in what it says are "
    "masked, its failures show in `ccsetup logs`, and each person can turn it off."
)


@dataclass(frozen=True)
class _Row:
    name: str
    event: str
    matcher: object
    command: str | None
    adoptable: bool
    adopted: bool  # By this run.
    reason: str | None


@exclusive
def run(target: Target, arguments: Namespace) -> Outcome:
    if arguments.all and arguments.names:
        raise UserError("Give names or --all, not both.")
    found = survey(target, _built_in_names(target))
    if arguments.all:
        return _adopt(target, found, found.adoptable, arguments)
    if arguments.names:
        return _adopt(target, found, _named(arguments.names, found, target), arguments)
    if found.adoptable and target.is_set_up and wizard.has_terminal() and not arguments.json:
        return _adopt(target, found, _asked_for(found), arguments)
    return Outcome(_listing(found, target), _data(found, []))


def _built_in_names(target: Target) -> list[str]:
    """With those that an update will bring."""
    names = list(bundle.catalog().hooks)
    if target.is_set_up:
        names += target.install().catalog.hooks
    return names


def _named(typed: list[str], found: Survey, target: Target) -> list[Candidate]:
    names = " ".join(typed).replace(",", " ").split()
    if not names:
        raise UserError("Give the names of handlers, or --all.")
    by_name = {each.name: each for each in found.candidates}
    adopted = descriptions.adopted_in(target)
    for name in names:
        if name in by_name:
            if reason := by_name[name].reason:
                raise UserError(f"{name} has to stay in settings.json: {reason}.")
        elif name not in adopted:
            hint = suggestion(name, by_name) or f". {target.command('adopt')} lists them"
            raise UserError(f"There is no handler called {name}{hint}.")
    return [each for each in found.adoptable if each.name in names]


def _asked_for(found: Survey) -> list[Candidate]:
    titles = {each.name: f"{each.name} ({each.handler.event})" for each in found.adoptable}
    names = wizard.choose_several("Adopt which handlers?", titles)
    return [each for each in found.adoptable if each.name in names]


def _adopt(target: Target, found: Survey, chosen: list[Candidate], arguments: Namespace) -> Outcome:
    installed = Installed.at(target)
    if not installed.runs_commands:
        raise UserError(
            f"The installed version cannot adopt handlers. Run {target.command('update')}."
        )
    plan = plan_adoption(installed, chosen)  # With none chosen, it finishes a run that was killed.
    done = f"Adopted {count(len(chosen), 'handler')}." if chosen else "There is nothing to adopt."
    outcome = carry_out(plan, arguments, done)
    notes = [*_differences(chosen), *_left_alone(found)]
    is_done = not arguments.dry_run and not outcome.status
    data = _data(found, chosen if is_done else [])
    return Outcome([*outcome.blocks, *notes], data, outcome.status)


def _differences(chosen: list[Candidate]) -> list[Block]:
    notes: list[Block] = [_GAINS] if chosen else []
    for each in chosen:
        fields = each.handler.fields
        if each.description and each.description.values["command"] != fields["command"]:
            notes.append(f"{each.name} now finds its script after `cd` too.")
    return notes


def _left_alone(found: Survey) -> list[Block]:
    staying = [each for each in found.candidates if each.reason]
    notes = [f"{each.name} stays in settings.json: {each.reason}." for each in staying]
    if found.is_malformed:
        notes.append("Claude Code cannot read all of settings.json. `ccsetup doctor` says why.")
    if found.personal:
        handlers = count(found.personal, "handler")
        notes.append(f"settings.local.json is personal, so it keeps its {handlers}.")
    return [Styled(note, "warning") for note in notes]


def _listing(found: Survey, target: Target) -> list[Block]:
    if not found.candidates:
        return ["There is no handler to adopt in settings.json.", *_left_alone(found)]
    rows = [
        (each.name, each.handler.event, _verdict(each), _shown(_command(each) or ""))
        for each in found.candidates
    ]
    blocks = [Table(("Name", "Event", "Adoptable", "Command"), rows), *_left_alone(found)]
    if found.adoptable:
        first = "" if target.is_set_up else f"{target.command('new')}, then "
        blocks.append(_GAINS)
        blocks.append(f"Run {first}{target.command('adopt --all')}, or give names.")
    return blocks


def _verdict(candidate: Candidate) -> Styled:
    return Styled("no", "warning") if candidate.reason else Styled("yes", "good")


def _command(candidate: Candidate) -> str | None:
    command = candidate.handler.fields.get("command")
    return mask(command) if isinstance(command, str) else None


def _shown(command: str) -> str:
    line = one_line(command)
    return line if len(line) <= _COMMAND_WIDTH else f"{line[:_COMMAND_WIDTH]}..."


def _data(found: Survey, adopted: list[Candidate]) -> dict[str, object]:
    rows = [
        _Row(
            name=each.name,
            event=each.handler.event,
            matcher=each.handler.matcher,
            command=_command(each),
            adoptable=not each.reason,
            adopted=each in adopted,
            reason=each.reason,
        )
        for each in found.candidates
    ]
    return {"handlers": [asdict(row) for row in rows], "personal_handlers": found.personal}
