"""Judges a program by the table of its family: databases, volumes, the cloud and releases."""

from __future__ import annotations

from ccsetup.engine.hooks.guard.tools.forms import (
    flags_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.shell.program import Program


_REHEARSAL_FLAGS = {
    *("--help", "-help", "--dry-run", "--dryrun", "-dry-run", "--dry_run", "--pretend"),
    *("--what-if", "--preview-only", "--generate-cli-skeleton", "--dump-sql"),
}


def broken_rules(program: Program, table: str) -> Iterator[str]:
    """The id of the rule that `program` breaks, if any."""
    flags = flags_of(program)
    if flags & _REHEARSAL_FLAGS or _asks_for_help(program.arguments):
        return
    module = __import__(f"{__package__}.{table}", fromlist=["FORMS"])
    for form in module.FORMS.get(program.name) or module.FORMS_OF_A_SCRIPT:
        if form.fits(program, flags):
            if form.rule:
                yield form.rule
            return


def _asks_for_help(arguments: list[str]) -> bool:
    """Before another word, `-h` often names a host."""
    return arguments[:1] == ["help"] or arguments[-1:] in (["-h"], ["help"])
