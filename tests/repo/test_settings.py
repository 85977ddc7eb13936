"""Only our handlers change in settings.json, whoever merges it."""

import json
import random

import pytest
from jinja2 import Environment, FileSystemLoader

from ccsetup.engine.system.jsondoc import Document
from ccsetup.repo.settings import Settings, Wiring
from support import CHECKOUT, USERS_HANDLER, USERS_SETTINGS, without_ours

OURS = {"type": "command", "command": "sh .claude/hooks/ccsetup/run", "timeout": 30}
EVENTS = ("PreToolUse", "PostToolUse", "Stop")
WIRING = Wiring({"PreToolUse": {"matcher": "Bash", "hooks": [OURS]}, "Stop": {"hooks": [OURS]}})
PRETTY = json.dumps(USERS_SETTINGS, indent=2) + "\n"


def wired(path, wiring, had=None):
    settings = Settings(path, had or {})
    data = settings.wired(wiring)
    path.unlink() if data is None else path.write_bytes(data)
    return settings.had


@pytest.mark.parametrize(
    "text",
    [
        PRETTY,
        PRETTY.rstrip(),
        "\ufeff" + PRETTY.replace("\n", "\r\n"),
        json.dumps(USERS_SETTINGS, indent="\t"),
        json.dumps(USERS_SETTINGS, separators=(",", ":")),
        '{ "n" : 1e3, "big": 12345678901234567890.10, "s": "\\u00e9 é {{ x }} \\ud83d" }',
        '{"a": 1, "a": 2}',
        "",
        "{ }\n",
        '{"hooks": null}',
        '{\n  "hooks": {\n  }\n}\n',
        '{"hooks": {"Stop": [ ], "Unknown": 3}}',
    ],
)
def test_wiring_and_unwiring_gives_back_the_bytes(tmp_path, text):
    path = tmp_path / "settings.json"
    path.write_bytes(text.encode())
    had = wired(path, WIRING)
    once = path.read_bytes()
    assert Settings(path, had).faults(WIRING) == []
    assert without_ours(json.loads(once)) == without_ours(json.loads(text.encode() or "{}"))
    assert (b"\r\n" in once) == ("\r\n" in text)
    assert once.count(b"\r\n") in (0, once.count(b"\n"))
    had = wired(path, WIRING, had)
    assert path.read_bytes() == once
    wired(path, Wiring(), had)
    assert path.read_bytes() == text.encode()


def test_new_lines_follow_the_files_indentation(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text(json.dumps(USERS_SETTINGS, indent="\t"))
    wired(path, WIRING)
    assert path.read_text() == json.dumps(json.loads(path.read_text()), indent="\t")


def random_settings(chance):
    stale = {**OURS, "command": "python .claude/hooks/ccsetup/old.py"}
    kinds = [USERS_HANDLER, {"type": "http", "url": "x"}, OURS, {**OURS, "timeout": 99}, stale]
    kinds += [{**stale, "timeout": 7}, {**stale, "timeout": 77}]
    kinds += [{**OURS, "timeout": 5}, {"type": "command", "command": OURS["command"]}]

    def group():
        matcher = chance.choice([{}, {"matcher": "Bash"}, {"matcher": "Edit"}])
        return {**matcher, "hooks": chance.sample(kinds, chance.randint(1, 3))}

    events = chance.sample(EVENTS, chance.randint(1, 3))
    hooks = {event: [group() for _ in range(chance.randint(1, 3))] for event in events}
    return {"model": "é", "hooks": hooks, **chance.choice([{}, {"permissions": {"deny": ["a"]}}])}


def test_jinja_and_python_merge_alike(tmp_path):
    extensions = ["jinja2_ansible_filters.AnsibleCoreFiltersExtension"]
    jinja = Environment(loader=FileSystemLoader(CHECKOUT / "jinja"), extensions=extensions)
    merge, path = jinja.get_template("merge.jinja").module.merge, tmp_path / "settings.json"
    for seed in range(300):
        chance = random.Random(seed)
        before = random_settings(chance)
        wiring = Wiring(WIRING.groups, timed=chance.choice([[], ["Stop"]]))
        path.write_text(json.dumps(before, indent=2))
        wired(path, wiring)
        after = json.loads(path.read_bytes())
        assert without_ours(after)["hooks"] == without_ours(before)["hooks"], seed
        assert Settings(path, {}).faults(wiring) == [], seed
        assert json.loads(merge(before, vars(wiring))) == after, seed


def test_document_edits_agree_with_editing_the_value():
    for seed in range(200):
        chance = random.Random(seed)
        value = {"a": {"b": [1, {"c": '}"],'}]}, "d": {}, "e": "\\"}
        text = json.dumps(value, indent=chance.choice([None, 0, 2, "\t"]))
        document = Document(text.encode(), "a.json")
        for _ in range(8):
            key = chance.choice("adefg")
            if key in value and chance.random() < 0.5:
                del value[key]
                document.remove(key)
            else:
                value[key] = chance.choice([[], {"x": [1]}, 'é"\n', None])
                document.put((key,), value[key])
            assert json.loads(document.data) == value, seed
