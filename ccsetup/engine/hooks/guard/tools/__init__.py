"""The guard's rules for families of tools. A table is loaded only for the programs named here."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.shell.program import Program

TABLES = {
    "clients": (
        "clickhouse clickhouse-client cockroach cqlsh duckdb invoke-sqlcmd keydb-cli litecli "
        "mariadb mongo mongosh mycli mysql mysqlsh pgcli psql redis-cli snowsql sqlcmd sqlite "
        "sqlite3 usql valkey-cli"
    ),
    "interpreters": "node python python3",
    "databases": (
        "ace alembic artisan atlas console dbmate diesel django django-admin doctrine dotnet "
        "dotnet-ef drizzle-kit dropdb drush flask flyway goose knex liquibase manage.py "
        "mariadb-admin migrate mikro-orm mix mongoimport mongorestore mysqladmin pg_dropcluster "
        "pg_restore prisma rails rake sea-orm-cli sequelize sequelize-cli sqlx supabase typeorm "
        "typeorm-ts-node-commonjs typeorm-ts-node-esm wp"
    ),
    "containers": (
        "colima ddev docker docker-compose lando limactl multipass nerdctl podman podman-compose "
        "sail vagrant wsl"
    ),
    "cloud": (
        "amplify argocd aws az azcopy azd b2 borg bq cdk cdktf civo convex doctl eksctl exo "
        "firebase fly flyctl gcloud gsutil hcloud helm helmfile heroku k3d kafka-topics "
        "kafka-topics.sh kind kops kubectl linode-cli mc minikube modal neonctl netlify oc oci "
        "openstack pscale pulumi railway rclone restic runpodctl s3cmd s5cmd sam scw serverless "
        "sls sst terraform terragrunt tofu turso vastai velero vercel vultr-cli wrangler zfs zpool"
    ),
    "hosting": "curl gh glab hf huggingface-cli",
    "packages": (
        "bash bun cargo changeset composer deno flit gem goreleaser gradle gradlew hatch just "
        "lerna make mise mvn mvnw npm nx pdm pnpm poetry semantic-release sh task ts-node tsx "
        "turbo twine uv vsce yarn"
    ),
}

# Most calls of those in "packages" build or test. Every form in that table has one of these.
_SIGNS_OF_PACKAGES = (
    *("db", "database", "schema", "migrate", "prisma", "supabase", "flyway", "dropAll"),
    *("publish", "release", "deploy", "upload", "push", "yank"),
)
_SIGNS_OF_CODE = (".exec", ".query(", ".drop", ".deleteMany(")


def table_for(program: Program) -> str:
    """Empty for a program that no table can have anything against."""
    table = next((each for each in TABLES if f" {program.name} " in f" {TABLES[each]} "), "")
    if table == "interpreters" and not any(sign in program.text for sign in _SIGNS_OF_CODE):
        return ""
    if table not in ("", "packages"):
        return table
    # One that is in no table may be a script of the project's own, such as `reset-db.sh`.
    text = program.text if table else program.path
    return "packages" if any(sign in text for sign in _SIGNS_OF_PACKAGES) else ""
