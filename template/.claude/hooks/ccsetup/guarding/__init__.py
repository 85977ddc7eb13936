"""The guard's rules for families of tools. A table is loaded only for the programs named here."""

TABLES = {
    "clients": (
        "clickhouse clickhouse-client cockroach cqlsh duckdb keydb-cli litecli mariadb mongo "
        "mongosh mycli mysql mysqlsh pgcli psql redis-cli snowsql sqlcmd sqlite sqlite3 usql "
        "valkey-cli"
    ),
    "databases": (
        "ace alembic artisan atlas console dbmate diesel django django-admin doctrine dotnet "
        "dotnet-ef drizzle-kit dropdb drush flask flyway goose knex liquibase manage.py "
        "mariadb-admin migrate mikro-orm mix mongorestore mysqladmin pg_dropcluster pg_restore "
        "prisma rails rake sea-orm-cli sequelize sequelize-cli sqlx supabase typeorm "
        "typeorm-ts-node-commonjs typeorm-ts-node-esm wp"
    ),
    "containers": "colima ddev docker docker-compose lando nerdctl podman podman-compose sail",
    "cloud": (
        "argocd aws az azcopy azd b2 bq cdk cdktf doctl eksctl firebase fly flyctl gcloud gsutil "
        "hcloud helm helmfile heroku kafka-topics kafka-topics.sh kops kubectl mc neonctl netlify "
        "oc pscale pulumi railway rclone s3cmd s5cmd sam serverless sls sst terraform terragrunt "
        "tofu turso vercel wrangler"
    ),
    "hosting": "curl gh glab hf huggingface-cli",
    "packages": (
        "bun cargo changeset flit gem goreleaser gradle gradlew hatch just lerna make mvn mvnw npm "
        "pdm pnpm poetry semantic-release task twine uv vsce yarn"
    ),
}


def table_for(name: str) -> str:
    """Empty for a program that is in no table."""
    for table, names in TABLES.items():
        if f" {name} " in f" {names} ":
            return table
    return ""
