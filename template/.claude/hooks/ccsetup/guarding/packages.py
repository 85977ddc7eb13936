"""Package managers and task runners: what they publish, and tasks named for wiping a database."""

from __future__ import annotations

from guarding.forms import CLOUD, DATABASE, HARMLESS, PUBLISH, Form, each

TYPE_CHECKING = False
if TYPE_CHECKING:
    from runtime.programs import Program

_DATABASE_WORDS = {"db", "database", "schema", "migrate", "prisma", "supabase"}
_WIPING_WORDS = {"reset", "drop", "wipe", "nuke", "fresh", "truncate", "destroy"}
_TEST_WORDS = {"test", "tests", "e2e"}


def _names_a_wipe(program: Program) -> bool:
    """As `db:reset` and `drop-database` do."""
    for task in program.arguments:
        words = set(task.replace(":", "-").replace("_", "-").split("-"))
        if words & _DATABASE_WORDS and words & _WIPING_WORDS and not words & _TEST_WORDS:
            return not task.startswith("-")
    return False


_WIPING_TASK = Form(DATABASE, check=_names_a_wipe)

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
    **each("make just task", Form(HARMLESS, needs="-n --dry --show --summary"), _WIPING_TASK),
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
