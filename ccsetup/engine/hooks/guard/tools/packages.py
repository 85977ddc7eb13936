"""Package managers and task runners: what they publish, and tasks named for wiping a database."""

from __future__ import annotations

from ccsetup.engine.hooks.guard.tools.forms import CLOUD, DATABASE, HARMLESS, PUBLISH, Form, each

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.shell.program import Program

_DATABASE_WORDS = {"db", "database", "schema", "migrate", "prisma", "supabase"}
_WIPING_WORDS = {"reset", "drop", "wipe", "nuke", "fresh", "truncate", "destroy", "recreate"}
_TEST_WORDS = {"test", "tests", "e2e", "spec"}
_SEPARATORS = str.maketrans(":_./", "----")


def _names_a_wipe(name: str) -> bool:
    """As `db:reset` and `scripts/drop_database.sh` do."""
    last_parts = "/".join(name.split("/")[-2:])
    words = set(last_parts.translate(_SEPARATORS).split("-"))
    if " " in name or name.startswith("-") or words & _TEST_WORDS:
        return False
    return bool(words & _DATABASE_WORDS and words & _WIPING_WORDS)


def _runs_a_wiping_task(program: Program) -> bool:
    """A file among its arguments may only be linted or built."""
    return any(_names_a_wipe(word) for word in program.arguments if "." not in word)


def _runs_a_wiping_script(program: Program) -> bool:
    operands = [word for word in program.arguments if word[:1] != "-" and word != "run"]
    return any(map(_names_a_wipe, operands[:1]))


_WIPING_TASK = Form(DATABASE, check=_runs_a_wiping_task)
_WIPING_SCRIPT = Form(DATABASE, unless="-n", check=_runs_a_wiping_script)

FORMS_OF_A_SCRIPT = (Form(DATABASE, check=lambda program: _names_a_wipe(program.path)),)

FORMS = {
    **each(
        "npm pnpm yarn bun",
        Form(HARMLESS, "add|install|i|remove|uninstall|view|info|test|exec"),
        Form(PUBLISH, "publish"),
        Form(PUBLISH, "npm publish"),
        Form(CLOUD, "unpublish"),
        Form(DATABASE, "... db:push", needs="--force --force-reset --accept-data-loss"),
        _WIPING_TASK,
    ),
    **each("bash sh tsx ts-node deno", _WIPING_SCRIPT),
    **each(
        "make just task composer mise nx turbo",
        Form(HARMLESS, needs="-n --dry --show --summary"),
        _WIPING_TASK,
    ),
    **each("uv poetry pdm hatch flit lerna changeset vsce", Form(PUBLISH, "publish")),
    **each(
        "cargo",
        Form(PUBLISH, "publish", unless="-n"),
        Form(DATABASE, "sqlx database|db drop|reset"),
    ),
    **each("twine", Form(PUBLISH, "upload")),
    **each("gem", Form(PUBLISH, "push"), Form(CLOUD, "yank")),
    **each("goreleaser", Form(PUBLISH, "release", unless="--snapshot")),
    **each("semantic-release", Form(PUBLISH, unless="-d --noop --version")),
    **each(
        "mvn mvnw",
        Form(DATABASE, "... flyway:clean|liquibase:dropAll"),
        Form(PUBLISH, "... deploy|release:perform"),
    ),
    **each(
        "gradle gradlew",
        Form(DATABASE, "... *flywayClean|dropAll", unless="-m"),
        Form(PUBLISH, "... publish|*:publish", unless="-m"),
    ),
}
