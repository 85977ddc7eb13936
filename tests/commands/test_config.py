import json

import jsonschema
import pytest

from ccsetup.repo.target import SCRIPTS, TUNING
from support import DESTRUCTIVE, HOOK_CATALOG


def test_set_get_list_and_unset(installed):
    installed.run("config", "set", "squeeze.limit", "5000")
    assert installed.run("config", "get", "squeeze.limit").out == "5000\n"
    listed = {e["key"]: e for e in installed.run("config", "list", "--json").json["options"]}
    assert (listed["squeeze.limit"]["value"], listed["squeeze.limit"]["default"]) == (5000, None)
    assert all(each["description"] for each in listed.values())
    installed.refuses("config", "set", "squeeze.limit", "5000", status=0)
    installed.run("config", "unset", "squeeze.limit")
    assert not (installed / TUNING).exists()


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("guard.enabled", "False", False),
        ("stop-check.command", "true", "true"),
        ("stop-check.command", '{{ a }} "$b" \\', '{{ a }} "$b" \\'),
        ("squeeze.skip", "make a,b", ["make a,b"]),
        ("redact.patterns", "[a-f]{8}", ["[a-f]{8}"]),
        ("redact.patterns", '["a", "b"]', ["a", "b"]),
        ("format-check.formatters", "ruff, shfmt", ["ruff", "shfmt"]),
        ("guard.rules", '{"id": "a", "pattern": "b"}', [{"id": "a", "pattern": "b"}]),
    ],
)
def test_values_are_typed_and_fit_the_schema(installed, key, typed, value):
    installed.run("config", "set", key, typed)
    assert installed.run("config", "get", key, "--json").json["value"] == value
    schema = json.loads(installed.read(f"{SCRIPTS}schema.json"))
    jsonschema.validate(json.loads(installed.read(TUNING)), schema)


def test_the_schema_takes_the_defaults_and_refuses_a_typo(installed):
    schema = json.loads(installed.read(f"{SCRIPTS}schema.json"))
    defaults = {
        name: {key: spec["default"] for key, spec in hook["options"].items()}
        for name, hook in HOOK_CATALOG["hooks"].items()
    }
    jsonschema.validate(defaults, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"squeeze": {"limt": 5000}}, schema)


def test_bad_values_are_refused(installed):
    for key, typed, message in [
        ("squeeze.limt", "5000", "did you mean squeeze.limit?"),
        ("squeeze.limit", "8,000", "digits only"),
        ("squeeze.limit", "5", "from 500 to"),
        ("stop-check.git", "sometimes", "one of cloud, always, never"),
        ("redact.patterns", "(", "bad regular expression"),
        ("redact.patterns", "a*", "matches empty text"),
        ("guard.rules", '{"id": "a"}', 'without "pattern"'),
    ]:
        assert message in installed.refuses("config", "set", key, typed)


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff{\r\n\t"squeeze": {"limit": 1000}\r\n}\r\n',
        '{"squeeze": {"limit": " 1000"}}',
        '{"squeeze": {"limit": 1e3}}',
    ],
)
def test_a_hand_edit_as_people_save_it_takes_effect_at_once(installed, text):
    output = "".join(f"line {n}\n" for n in range(200))
    assert installed.after_bash(output).out == ""
    installed.write(TUNING, text)
    assert list(installed.after_bash(output).json) == ["hookSpecificOutput"]
    installed.run("config", "set", "squeeze.budget", "900")
    assert installed.read(TUNING).replace(', "budget": 900', "") == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"squeeze": {"limit": "1.000"}}', "digits only"),
        ('{"squeeze": {"limit": 1000, "limit": 2000}}', "limit twice"),
        ('{"squeeze": {"limit": 1000,}}', "line 1 column"),
        ('{"squeeze": {"limit": 1000}}'.encode("utf-16"), "UTF-8"),
    ],
)
def test_anything_ambiguous_is_named(installed, text, cause):
    installed.write(TUNING, text)
    assert cause in installed.before_bash("ls").json["systemMessage"]
    assert cause in installed.run("config", "get", "squeeze.limit", status=2).err
    assert cause in installed.run("status", "--check", status=1).out


def test_one_person_turns_a_hook_off_without_touching_a_committed_file(installed):
    installed.commit()
    assert installed.before_bash(DESTRUCTIVE, env={"CCSETUP_DISABLE": "guard"}).out == ""
    assert installed.before_bash(DESTRUCTIVE).out
    installed.run("config", "set", "guard.enabled", "false", "--local")
    assert installed.before_bash(DESTRUCTIVE).out == ""
    assert installed.git("status", "--porcelain") == ""
