"""The guard's tables of tools. Commands here are only classified, and never run."""

import importlib
import random

import pytest

from ccsetup.engine.hooks.guard.tools import TABLES, families, table_for
from ccsetup.engine.shell.walk import programs

BROKEN = {
    "database-wipe": [
        "psql -h db -U me -c 'DROP TABLE users'",
        "psql --command='select 1; truncate users cascade'",
        "mysql shop -e'delete from orders'",
        "sqlite3 app.db 'DELETE FROM a WHERE 1=1;'",
        'psql -c "DELETE FROM $table"',
        "psql <<'END'\n\\c shop\n-- start again\nDROP SCHEMA public CASCADE;\nEND",
        "psql -c \"$(cat <<'END'\nALTER TABLE a\n DROP COLUMN b\nEND\n)\"",
        "echo 'drop database shop' | docker compose exec -T db mysql",
        "kubectl exec db-0 -- sh -c 'dropdb shop'",
        "ssh host 'redis-cli -n 2 FLUSHDB'",
        "mongosh shop --eval 'db.users.deleteMany({})'",
        "npx prisma@6 migrate reset --force",
        "pnpm prisma db push --accept-data-loss",
        "prisma migrate diff --shadow-database-url $DATABASE_URL",
        "bunx drizzle-kit push --force",
        "RAILS_ENV=production bundle exec rake db:create db:drop",
        "bin/rails runner 'User.delete_all'",
        "uv run python manage.py flush --noinput",
        "python -m alembic -c a.ini downgrade base",
        "php artisan migrate:fresh --seed",
        "dotnet ef database drop -f",
        "supabase db reset --linked",
        "./mvnw clean flyway:clean",
        "npm run db:reset",
        "npm run db:push -- --force",
        "make drop-database",
        "./scripts/reset-db.sh",
        "python scripts/drop_database.py",
        "npx tsx src/db/reset.ts",
        "./gradlew dropAll",
        "ddev artisan migrate:fresh",
        "psql -c \"UPDATE users SET role = 'admin'\"",
        "redis-cli keys '*' | xargs redis-cli del",
        "curl -X DELETE localhost:9200/products",
        "uv run python -c \"db.execute(text('DROP TABLE a'))\"",
        "node -e 'await prisma.user.deleteMany()'",
    ],
    "volume-remove": [
        "docker compose -f a.yml down -v",
        "docker-compose down --volumes --remove-orphans",
        "docker volume ls -q | xargs docker volume rm",
        "docker rm -fv db",
        "vagrant destroy -f",
        "podman system prune -af --volumes",
    ],
    "cloud-destroy": [
        "terraform -chdir=infra destroy -auto-approve",
        "tofu apply -destroy",
        "terraform apply -replace=aws_db_instance.main",
        "npx cdk destroy --all",
        "kubectl --context prod -n shop delete pvc data",
        "kubectl delete pods --all",
        "kubectl delete ns shop --dry-run=none",
        "helm uninstall shop",
        "kind delete cluster",
        "gem yank a",
        "aws --profile prod rds delete-db-instance --db-instance-identifier a",
        "aws s3 rm s3://a --recursive",
        "gcloud sql instances delete a",
        "gsutil -m rm 'gs://a/**'",
        "az group delete -n a",
        "rclone purge remote:a",
        "fly apps destroy a",
        "linode-cli linodes delete 1",
        "curl -X DELETE https://api.example.com/v2/servers/$id",
        "gh repo delete me/a --yes",
        "gh api -X DELETE repos/me/a",
        "curl -sX DELETE https://api.github.com/repos/me/a",
    ],
    "publish": [
        "pnpm -r publish",
        "python -m twine upload dist/*",
        "gh release create v1",
        "mvn deploy",
        "gem push a",
        "semantic-release",
    ],
    "pull-request-merge": ["gh pr merge 1 --squash", "gh api -X PUT repos/a/b/pulls/1/merge"],
}
PASSED = [
    "psql -c 'select * from users' truncate",
    "psql -c \"insert into log values ('a; DROP TABLE b')\"",
    "psql -c \"DELETE FROM a WHERE name = 'b'\"",
    'psql -c "DELETE FROM a $condition"',
    "psql -c 'BEGIN; TRUNCATE a; ROLLBACK;'",
    "psql -c 'EXPLAIN DELETE FROM a' -c 'DROP INDEX b'",
    "sqlite3 :memory: 'create table a(b); drop table a'",
    "mongosh --eval 'db.a.deleteMany({b: 1})'",
    "redis-cli get flushall",
    "python -c \"connect(':memory:').execute('DROP TABLE a')\"",
    "node -e \"db.query('DELETE FROM a' + condition); db.query('select 1')\"",
    "python - <<'END'\npath.write_text(\"db.execute('DROP TABLE a')\")\nEND",
    "curl -X DELETE https://api.example.com/v2/servers/1/tags/a",
    "echo 'DROP TABLE a' > down.sql",
    "git commit -m 'terraform destroy'",
    "dropdb --help",
    "npx prisma migrate dev --name reset",
    "npx prisma db push --force",
    "rails db:migrate db:test:prepare",
    "alembic downgrade -1",
    "php artisan migrate:reset --pretend",
    "npm run test:db:reset",
    "make -n db-reset",
    "cat scripts/reset-db.sh; bash -n scripts/reset-db.sh; pnpm eslint src/db/reset.ts",
    "psql -c 'UPDATE a SET b = 1 WHERE c = 2'",
    "curl -X DELETE localhost:9200/products/_doc/1",
    "docker compose down",
    "docker compose run -v a:/b app echo down",
    "docker system prune -f",
    "terraform plan -destroy",
    "terraform destroy -h",
    "pulumi destroy --preview-only",
    "kubectl -n shop delete pod web-1",
    "kubectl delete ns shop --dry-run=client",
    "kubectl auth can-i delete namespaces",
    "aws s3 rm s3://a/b.txt",
    "aws s3 rm s3://a --recursive --dryrun",
    "aws sqs delete-message --queue-url a",
    "aws ec2 terminate-instances help",
    "gcloud config configurations delete a",
    "rclone sync -n a remote:a",
    "gh pr create --title 'repo delete'",
    "gh api -X DELETE repos/a/b/issues/comments/1",
    "curl -X DELETE http://localhost:3000/users/1",
    "npm publish --dry-run",
]


def rules_broken_by(command):
    return [
        rule
        for program in programs(command, "/work", through_runners=True)
        if (table := table_for(program))
        for rule in families.broken_rules(program, table)
    ]


@pytest.mark.parametrize("rule", BROKEN)
def test_each_rule(rule):
    assert [each for each in BROKEN[rule] if set(rules_broken_by(each)) != {rule}] == []


def test_reads_rehearsals_and_everyday_work_pass():
    assert [command for command in PASSED if rules_broken_by(command)] == []


@pytest.mark.parametrize("table", TABLES)
def test_the_names_that_load_a_table_are_the_names_in_it(table):
    forms = importlib.import_module(f"ccsetup.engine.hooks.guard.tools.{table}").FORMS
    assert set(forms) == set(TABLES[table].split())
    assert {table_for(programs(f"{name} publish.exec", "/")[0]) for name in forms} == {table}


def test_fuzzing_finds_no_crash():
    commands = [*PASSED, *(command for each in BROKEN.values() for command in each)]
    words = [word for command in commands for word in command.split()] + ["--", "-", "''", "$a"]
    chance = random.Random(0)
    for _ in range(3000):
        start = chance.choice(commands).split()[: chance.randrange(1, 4)]
        command = " ".join(start + chance.choices(words, k=chance.randrange(4)))
        assert set(rules_broken_by(command)) <= set(BROKEN), command


def test_an_install_asks_by_default_and_can_be_tuned(installed):
    def decision(command):
        done = installed.before_bash(command)
        return done.out and done.specific["permissionDecision"]

    assert [decision("npx prisma migrate reset"), decision("npm publish")] == ["ask", ""]
    installed.tune({"guard": {"database-wipe": "deny", "publish": "ask"}})
    assert [decision("npx prisma migrate reset"), decision("npm publish")] == ["deny", "ask"]
