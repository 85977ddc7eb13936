import json
import random
import shutil

import pytest
from jinja2 import Environment, FileSystemLoader, UndefinedError

from ccsetup.agents.claude import settings_schema
from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.config.standard import Standard
from ccsetup.engine.config.tuning import Tuning
from ccsetup.engine.system.errors import UserError
from ccsetup.org import settings as org_settings
from ccsetup.org.standard import compile_standard
from ccsetup.repo.entries import Entry
from ccsetup.repo.settings import Settings, Wiring
from ccsetup.repo.target import ANSWERS, SETTINGS
from support import CHECKOUT, HOOK_CATALOG, Folder, Repository, secret, without_ours

CATALOG = Catalog(HOOK_CATALOG)
HEAD = 'name = "Platform"\nversion = ""\n'
AWKWARD = "{{ 1 / 0 }} {% x %} 'é😀\": #\\n\n"
FIRST = f"""{HEAD}
[permissions]
deny = ["Read(./.env)", "Read(./keys/**)"]
ask = ["Bash(git push:*)"]

[settings]
model = "sonnet"
allowManagedHooksOnly = true
permissions.defaultMode = "plan"
env = {{ NOTE = {json.dumps(AWKWARD, ensure_ascii=False)}, DAY = "2026-01-01", LEVEL = "1e3" }}
"""
SECOND = f"""{HEAD}
[permissions]
allow = ["Bash(make test)"]

[settings]
env = {{ LEVEL = "no", NOTE = {json.dumps(AWKWARD, ensure_ascii=False)} }}
"""
TEAMS = '{\n "model":  "opus",\n "env": { },\n "permissions": {"deny": ["Read(./.env)"]}\n}'


def compiled(folder, text):
    Folder(folder).write("standard.toml", text)
    shutil.copytree(CHECKOUT / "jinja", folder / "jinja", dirs_exist_ok=True)
    return compile_standard(folder, CATALOG)["standard.json"].data


def test_both_routes_follow_the_standard_and_give_the_file_back(tmp_path, template, repo):
    org = template.clone(tmp_path / "org")
    org.write("standard.json", compiled(org.root, FIRST))
    org.commit().git("tag", "1.0")
    repo.write(SETTINGS, TEAMS)
    repo.new("guard", template=org).commit()
    assert without_ours(repo.settings) == {
        "model": "sonnet",
        "env": {"NOTE": AWKWARD, "DAY": "2026-01-01", "LEVEL": "1e3"},
        "permissions": {
            "deny": ["Read(./.env)", "Read(./keys/**)"],
            "ask": ["Bash(git push:*)"],
            "defaultMode": "plan",
        },
        "hooks": [],
    }

    repo.replace(SETTINGS, '"sonnet"', '"haiku"')
    repo.replace(SETTINGS, "Read(./keys/**)", "Read(./ours)")
    assert repo.run("status", "--check", "--json", status=1).json["breaches"] == [
        "settings.json lacks the deny rule Read(./keys/**)",
        "settings.json lacks the standard's value for model",
    ]
    repo.run("restore")
    repo.run("status", "--check")

    repo.commit().git("clone", "--quiet", ".", tmp_path / "plain")
    plain = Repository(tmp_path / "plain", org)
    org.write("standard.json", compiled(org.root, SECOND))
    org.commit().git("tag", "1.1")
    said = repo.run("update").out
    for line in (
        "Adds `Bash(make test)` to `permissions.allow`.",
        "Takes `Read(./keys/**)` out of `permissions.deny`.",
        "Sets `env.LEVEL` to `no`.",
        "Unsets `env.DAY`.",
        "Leaves the deny rule `Read(./.env)`",
    ):
        assert line in said
    plain.copier("update")
    assert (plain.settings, plain.read(ANSWERS)) == (repo.settings, repo.read(ANSWERS))
    assert without_ours(repo.settings) == {
        "model": "opus",
        "env": {"NOTE": AWKWARD, "LEVEL": "no"},
        "permissions": {"deny": ["Read(./.env)", "Read(./ours)"], "allow": ["Bash(make test)"]},
        "hooks": [],
    }

    repo.run("uninstall")
    left = TEAMS.replace('"Read(./.env)"', '"Read(./.env)", "Read(./ours)"')
    assert repo.read(SETTINGS) == left
    plain.run("update", "--template", template.fix().root)
    assert without_ours(plain.settings) == without_ours(json.loads(left))
    assert "settings_added" not in plain.answers


@pytest.fixture(scope="module")
def merge_entries():
    extensions = ["jinja2_ansible_filters.AnsibleCoreFiltersExtension"]
    jinja = Environment(loader=FileSystemLoader(CHECKOUT / "jinja"), extensions=extensions)
    return jinja.get_template("entries.jinja").module.merge_entries


def random_settings(chance, texts):
    def some(table):
        return {key: value for key, value in table.items() if chance.random() < 0.6}

    def listed():
        return chance.sample("ABC", chance.randint(0, 2))

    return some(
        {
            "model": chance.choice(texts),
            "env": some({key: chance.choice(texts) for key in ("A", "items", "API_KEY")}),
            "permissions": some({"ask": listed(), "allow": listed()}),
            "sandbox": some({"enabled": chance.random() < 0.5, "network": {"deny": listed()}}),
            "attribution": chance.choice([False, {"pr": chance.choice(texts)}]),
        }
    )


def test_jinja_and_python_merge_alike_and_keep_no_secret(tmp_path, merge_entries):
    path = tmp_path / "settings.json"
    secrets = [secret(), "https://me:pw@host", "Bearer x"]
    for seed in range(150):
        chance = random.Random(seed)
        teams = {"theme": "dark", **random_settings(chance, ["a", "b", "", None, *secrets])}
        text = json.dumps(teams, indent=chance.choice([None, 2, "\t"]))
        path.write_text(text)
        had, added, by_jinja = {}, [], {"settings": teams, "added": [], "had": {}}
        for standard in [*(random_settings(chance, ["a", "c"]) for _ in range(3)), {}]:
            entries = json.loads(json.dumps(list(org_settings.entries(standard))))
            wiring = Wiring(entries=list(map(Entry.of, entries)))
            settings = Settings(path, had, added)
            path.write_bytes(settings.wired(wiring))
            had, added = settings.had, settings.added
            assert all("a secret" in breach for breach in settings.lacking(wiring)), seed
            records = [record.fields for record in added]
            assert not any(each in str(records) for each in secrets), seed
            needs = {"deny": [], "entries": entries}
            by_jinja = json.loads(
                merge_entries(by_jinja["settings"], needs, by_jinja["added"], by_jinja["had"])
            )
            assert by_jinja["settings"] == json.loads(path.read_text()), seed
            assert (by_jinja["added"], by_jinja["had"]) == (records, had), seed
        assert path.read_text() == text, seed


def test_neither_route_overwrites_a_value_to_make_a_table(tmp_path, merge_entries):
    entry = {"place": ["sandbox", "enabled"], "value": True}
    path = Folder(tmp_path).write("settings.json", {"sandbox": True})
    with pytest.raises(UserError, match="`sandbox` must be an object"):
        Settings(path, {}).wired(Wiring(entries=[Entry.of(entry)]))
    with pytest.raises(UndefinedError, match=r"sandbox in settings\.json is of the wrong type"):
        merge_entries({"sandbox": True}, {"deny": [], "entries": [entry]}, [], {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[permissions]\nask = ["Bash(ls"]', "permissions.ask has a rule that is not valid"),
        ('[permissions]\nallow = ["bash"]', "starts with a capital"),
        ("[settings]\nenv.A = 1", "settings.env.A must be text"),
        ("[settings]\nnewKey = [2026-01-01]", "is a date"),
        ("[settings]\nnewKey = nan", "too large or too small"),
        ("[settings]\nsandbox.enabeld = true", "did you mean enabled"),
        ('[settings]\npermissions.defaultMode = "yolo"', 'must be "acceptEdits" or'),
        ('[settings]\npermissions.deny = ["Bash"]', "belongs under"),
        ('[settings]\nstatusLine.command = "x"', "statusLine needs type"),
        ('[settings]\nextraKnownMarketplaces.a.source.source = "github"', "needs repo"),
        ('[settings]\nenv.A = "\\u2028"', "invisible character"),
        ("[settings]\nhooks = {}", "cannot be set"),
        ('[options]\nlocked = ["gaurd.*"]', "there is no gaurd"),
    ],
)
def test_a_fault_has_its_line(tmp_path, text, message):
    with pytest.raises(UserError, match=f"standard.toml, line 4: .*{message}"):
        compiled(tmp_path, HEAD + text)


@pytest.mark.parametrize(
    "settings",
    [
        {"cleanupPeriodDays": 0},
        {"sandbox": {"network": {"allowLocalPorts": [70000]}}},
        {"sandbox": {"network": {"allowedDomains": "example.com"}}},
        {"worktree": {"baseRef": "main"}},
        {"newKey": 1, "modle": 1, "attribution": False, "permissions": {"deny": ["bash("]}},
    ],
)
def test_claude_code_voids_the_file_as_the_table_says(repo, settings):
    group = {"hooks": [{"type": "command", "command": "touch loaded"}]}
    repo.write(SETTINGS, {"hooks": {"SessionStart": [group]}, **settings})
    repo.claude().run()
    loads = not settings_schema.fatal_faults(settings)
    assert (repo / "loaded").exists() == loads


def test_a_wildcard_locks_each_rule_as_its_name_does_and_lets_a_team_add_rules(tmp_path):
    text = HEAD + '[options]\nlocked = ["guard.*", "guard.git-clean"]\nguard.git-reset = "auto"'
    tuning = Tuning(CATALOG, Standard(json.loads(compiled(tmp_path, text))))
    rules = [{"id": "ours", "pattern": "deploy"}]
    tuning.apply({"guard": {"enabled": False, "git-reset": "off", "rules": rules}}, "team")
    guard = tuning.values["guard"]
    actions = [guard[rule] for rule in ("delete-work", "git-discard", "git-reset", "git-clean")]
    assert actions == ["off", "deny", "auto", "deny"]
    assert (guard["enabled"], guard["rules"], len(tuning.breaches)) == (True, rules, 2)


def test_a_template_that_would_ignore_the_settings_is_refused(tmp_path):
    Folder(tmp_path).write("standard.toml", SECOND)
    with pytest.raises(UserError, match="ccsetup org upgrade"):
        compile_standard(tmp_path, CATALOG)
