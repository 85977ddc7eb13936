"""Migration and administration tools that drop, empty or reset a database."""

from __future__ import annotations

from ccsetup.engine.hooks.guard.tools.forms import CLOUD, DATABASE, HARMLESS, PUBLISH, Form, each
from ccsetup.engine.hooks.guard.tools.statements import code_wipes, sql_wipes

_RAILS_TASKS = (
    "db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:schema:load*"
    "|db:structure:load|db:seed:replant|db:setup"
)

FORMS = {
    # The databases' own tools.
    **each("dropdb pg_dropcluster", Form(DATABASE, "*")),
    **each("pg_restore", Form(DATABASE, needs="-c --clean", unless="-l --list -f --file")),
    **each("mysqladmin mariadb-admin", Form(DATABASE, "drop")),
    **each("mongoimport", Form(DATABASE, needs="--drop")),
    **each("mongorestore", Form(DATABASE, needs="--drop", unless="--dryRun")),
    **each(
        "supabase",
        Form(DATABASE, "db reset"),
        Form(DATABASE, "migration down"),  # It resets, and then migrates up again.
        Form(DATABASE, "stop", needs="--no-backup"),
        Form(DATABASE, "db query", check=sql_wipes),
        Form(CLOUD, "projects|branches|functions delete"),
        Form(CLOUD, "storage rm", needs="-r --recursive"),
    ),
    # JavaScript.
    **each(
        "prisma",
        Form(DATABASE, "migrate reset"),
        Form(DATABASE, "db push", needs="--force-reset --accept-data-loss"),
        Form(DATABASE, "migrate diff", needs="--shadow-database-url"),  # It resets that one.
        Form(DATABASE, "db execute", check=sql_wipes),
    ),
    **each("drizzle-kit", Form(DATABASE, "push*", needs="--force")),
    **each("knex", Form(DATABASE, "migrate:rollback", needs="--all")),
    **each("sequelize sequelize-cli", Form(DATABASE, "db:drop|db:migrate:undo:all")),
    **each(
        "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm",
        Form(DATABASE, "schema:drop"),
        Form(DATABASE, "query", check=sql_wipes),
    ),
    **each(
        "mikro-orm",
        Form(DATABASE, "schema:drop|schema:fresh", needs="-r --run"),
        Form(DATABASE, "migration:fresh"),
    ),
    **each(
        "ace",
        Form(DATABASE, "migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate"),
    ),
    # Python.
    **each(
        "manage.py django-admin django",
        Form(DATABASE, "flush|reset_db|reset_schema"),
        Form(DATABASE, "migrate * zero", unless="--plan --fake"),
        Form(DATABASE, "shell|shell_plus", check=code_wipes),
        Form(DATABASE, "dbshell", check=sql_wipes),
    ),
    **each("alembic", Form(DATABASE, "downgrade base", unless="--sql")),
    **each(
        "flask",
        Form(DATABASE, "db downgrade base", unless="--sql"),
        Form(DATABASE, "shell", check=code_wipes),
    ),
    # Ruby, PHP and Elixir.
    **each(
        "rails rake",
        Form(DATABASE, f"... {_RAILS_TASKS}"),
        Form(DATABASE, "db:migrate ... VERSION=0"),
        Form(DATABASE, "runner|r|console|c", check=code_wipes, unless="--sandbox"),
        Form(PUBLISH, "release"),
    ),
    **each(
        "artisan",
        Form(DATABASE, "migrate:fresh|migrate:reset|migrate:refresh|db:wipe"),
        Form(DATABASE, "tinker", check=code_wipes),
    ),
    **each(
        "console doctrine",
        Form(DATABASE, "*:database:drop|*:schema:drop|*:schema-tool:drop|d:d:d"),
        Form(DATABASE, "doctrine:fixtures:load", unless="--append"),
    ),
    **each(
        "wp",
        Form(DATABASE, "db drop|reset|clean"),
        Form(DATABASE, "site empty"),
        Form(DATABASE, "db query", check=sql_wipes),
    ),
    **each("drush", Form(DATABASE, "sql-drop|sql:drop|site-install|site:install")),
    **each(
        "mix",
        Form(DATABASE, "... ecto.drop*|ecto.reset*|ash.reset"),
        Form(DATABASE, "ecto.rollback", needs="--all"),
        Form(PUBLISH, "hex.publish"),
    ),
    # The JVM and .NET.
    **each("flyway", Form(DATABASE, "... clean")),
    **each("liquibase", Form(DATABASE, "drop-all|dropAll")),
    **each(
        "dotnet",
        Form(DATABASE, "ef database drop"),
        Form(DATABASE, "ef database update 0"),
        Form(PUBLISH, "nuget push"),
    ),
    **each("dotnet-ef", Form(DATABASE, "database drop"), Form(DATABASE, "database update 0")),
    # Rust and Go.
    **each(
        "diesel sqlx",
        Form(DATABASE, "database|db drop|reset"),
        Form(DATABASE, "migration revert|redo", needs="-a --all"),
    ),
    **each("sea-orm-cli", Form(DATABASE, "migrate fresh|refresh|reset")),
    **each(
        "goose",
        Form(HARMLESS, "... create"),
        Form(DATABASE, "... reset"),
        Form(DATABASE, "... down-to 0"),
    ),
    **each("migrate", Form(DATABASE, "drop"), Form(DATABASE, "down", needs="-all --all")),
    **each("dbmate", Form(DATABASE, "drop")),
    **each("atlas", Form(DATABASE, "schema clean"), Form(CLOUD, "clusters|projects delete")),
}
