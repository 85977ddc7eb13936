"""Judges a program by the table of its family: databases, volumes, the cloud and releases."""

from __future__ import annotations

from ccsetup.engine.hooks.guard.tools.forms import (
    CLOUD,
    DATABASE,
    MERGE,
    PUBLISH,
    VOLUMES,
    flags_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ccsetup.engine.shell.programs import Program

REASONS = {
    DATABASE: "This can delete or overwrite data in a database, and git has no copy of it. Check "
    "which database it reaches, and dump it first.",
    VOLUMES: "This can delete volumes or a virtual machine's disk, with any database in them. "
    "Stopping the containers or the machine keeps them.",
    CLOUD: "This can delete hosted resources or data, and nothing here could bring them back. "
    "Check the account and the target, with a plan or a dry run if the tool has one.",
    PUBLISH: "This would publish a package or a release, which cannot be fully taken back.",
    MERGE: "This would merge a pull request into a branch that others use.",
}

_REHEARSAL_FLAGS = {
    *("--help", "-help", "--dry-run", "--dryrun", "-dry-run", "--dry_run", "--pretend"),
    *("--what-if", "--preview-only", "--generate-cli-skeleton", "--dump-sql"),
}


def dangers(program: Program, table: str) -> Iterator[tuple[str, str]]:
    """The id and reason of the rule that `program` breaks, if any."""
    flags = flags_of(program)
    if flags & _REHEARSAL_FLAGS or _asks_for_help(program.arguments):
        return
    module = __import__(f"{__package__}.{table}", fromlist=["FORMS"])
    for form in module.FORMS.get(program.name) or module.FORMS_OF_A_SCRIPT:
        if form.fits(program, flags):
            if form.rule:
                yield form.rule, REASONS[form.rule]
            return


def _asks_for_help(arguments: list[str]) -> bool:
    """Before another word, `-h` often names a host."""
    return arguments[:1] == ["help"] or arguments[-1:] in (["-h"], ["help"])
