"""Database clients, which are judged by the statements that they are given."""

from __future__ import annotations

from ccsetup.engine.hooks.guard.tools.forms import DATABASE, HARMLESS, Form, each
from ccsetup.engine.hooks.guard.tools.statements import code_wipes, input_flushes, sql_wipes

_SQL = Form(DATABASE, check=sql_wipes)

FORMS = {
    **each("psql pgcli mysql mariadb mycli mysqlsh sqlcmd usql snowsql", _SQL),
    **each("clickhouse clickhouse-client cockroach cqlsh invoke-sqlcmd", _SQL),
    **each("sqlite sqlite3 litecli duckdb", Form(HARMLESS, ":memory:|/tmp/*"), _SQL),
    **each("mongo mongosh", Form(DATABASE, check=code_wipes)),
    **each(
        "redis-cli valkey-cli keydb-cli",
        Form(DATABASE, "FLUSHALL|FLUSHDB|flushall|flushdb"),
        Form(DATABASE, "DEL|UNLINK|del|unlink", check=lambda program: program.via_xargs),
        Form(DATABASE, check=input_flushes),
    ),
}
