"""What `ccsetup new` adds passes a repository's own checks, with no edit by hand."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from ccsetup.changes import exclusions
from ccsetup.changes.plan import Plan
from support import SCRIPTS, SETTINGS, TUNING, Folder, Repository

TOOLS = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
LIST = 'squeeze.skip=["terraform plan", "make docs*"]'
BLACK_HOOK = "repos:\n  - repo: local\n    hooks:\n      - id: black\n"
PRE_COMMIT = ".pre-commit-config.yaml"


def tool(name):
    return shutil.which(name, path=TOOLS) or pytest.skip(f"{name} is not installed")


def added(repo):
    return repo.git("ls-files", "--others", "--exclude-standard").splitlines()


def edited(folder, change):
    plan = Plan(folder.root)
    change(plan)
    plan.apply()


@pytest.fixture(scope="module")
def everything(tmp_path_factory, stock):
    repo = Repository(tmp_path_factory.mktemp("everything"), stock).init()
    return repo.new("all", "--set", LIST)


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("typos", ""),
        ("codespell", ""),
        ("ruff check --no-cache", r"\.py$"),
        ("ruff format --no-cache --check --force-exclude", r"\.py$"),
        ("yamllint --strict", r"\.ya?ml$"),
        ("shellcheck", "/run$"),
        ("check-shebang-scripts-are-executable", ""),
        ("detect-private-key", ""),
    ],
)
def test_a_check_passes_on_the_added_files(everything, command, names):
    program, *flags = command.split()
    named = [name for name in added(everything) if re.search(names, name)]
    assert named
    everything.spawn(tool(program), *flags, *named)


def test_the_scripts_are_left_out_of_language_statistics(everything):
    scripts = [name for name in added(everything) if "/ccsetup/" in name]
    answers = everything.git("check-attr", "linguist-vendored", "--", *scripts).splitlines()
    assert answers == [f"{name}: linguist-vendored: set" for name in scripts]


@pytest.mark.parametrize(
    ("command", "name", "options"),
    [
        ("prettier --check -u", ".prettierrc", '{"useTabs": true, "singleQuote": true}'),
        ("prettier --check -u", ".prettierrc.yaml", "tabWidth: 4\nprintWidth: 40\n"),
        ("oxfmt --check", ".oxfmtrc.json", '{"useTabs": true, "printWidth": 40}'),
        ("biome check --no-errors-on-unmatched", "biome.json", "{}\n"),
    ],
)
def test_a_formatter_accepts_the_added_files(repo, command, name, options):
    program, *flags = command.split()
    program = tool(program)
    repo.write(name, options)
    repo.commit().new("all", "--set", LIST)
    repo.spawn(program, *flags, *added(repo))


@pytest.mark.parametrize(
    ("name", "options", "indent"),
    [
        (".editorconfig", "[*]\r\nindent_style = tab\r\n[*.md]\r\nindent_style = space\r\n", "\t"),
        (".editorconfig", "[*]\nindent_size = 4\n[*.{js,json}]\nindent_size = 3\n", "   "),
        (
            "prettier.config.js",
            "export default {tabWidth: 4, overrides: [{useTabs: true}]}",
            "    ",
        ),
        ("biome.json", "{}", "\t"),
    ],
)
def test_new_json_files_are_laid_out_as_the_repository_asks(repo, name, options, indent):
    repo.write(name, options)
    repo.new("squeeze", "--set", LIST)
    assert repo.read(".claude/settings.json").startswith(f'{{\n{indent}"hooks"')
    skip = f'\n{indent * 2}"skip": ["terraform plan", "make docs*"]\n'
    assert skip in repo.read(".claude/ccsetup.json")


@pytest.mark.parametrize(
    "text",
    [
        BLACK_HOOK,
        BLACK_HOOK.rstrip(),
        "\ufeff" + BLACK_HOOK.replace("\n", "\r\n"),
        f"exclude: ^gen/ # Made.\n{BLACK_HOOK}",
        f"\ufeffexclude: '^gen/'\n{BLACK_HOOK}",
        f'{BLACK_HOOK}exclude: "^gen/"\n',
        f"exclude: |\n  (?x)^(\n    gen/\n  )\n\n{BLACK_HOOK}",
    ],
)
def test_pre_commit_skips_our_folders_and_what_it_skipped_before(tmp_path, text):
    folder = Folder(tmp_path)
    folder.write(PRE_COMMIT, text)
    edited(folder, exclusions.add)
    pattern = yaml.safe_load(folder.read(PRE_COMMIT))["exclude"]
    assert re.search(pattern, f"{SCRIPTS}guard.py")
    assert not re.search(pattern, "src/a.py")
    assert bool(re.search(pattern, "gen/a.py")) == ("gen/" in text)
    edited(folder, exclusions.remove)
    assert folder.read(PRE_COMMIT) == text


@pytest.mark.parametrize(
    ("program", "name", "text"),
    [
        ("black --check", "pyproject.toml", "[tool.black]"),
        ("black --check", "pyproject.toml", "[tool.black]\nforce-exclude = '''\n/gen/\n'''\n"),
        ("isort --check", "pyproject.toml", '[tool.isort]\r\nextend_skip = ["gen"]\r\n'),
        ("isort --check", ".isort.cfg", "[settings]\nprofile = black\n"),
        ("flake8", "setup.cfg", "[flake8]\nextend-exclude =\n  gen\n[other]\n"),
        ("flake8", ".flake8", "[flake8]\n"),
    ],
)
def test_a_python_checker_skips_our_folder(repo, program, name, text):
    repo.write(name, text)
    repo.write(f"{SCRIPTS}untidy.py", "import sys,os\n")
    edited(repo, exclusions.add)
    assert "ccsetup" in repo.read(name)
    program, *flags = program.split()
    if found := shutil.which(program, path=TOOLS):
        repo.spawn(found, *flags, ".")
    edited(repo, exclusions.remove)
    assert repo.read(name) == text


OURS = '".claude/*/ccsetup*"'
LONG = f'"{"a" * 50}"'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{}\n", f'{{ "files": {{ "ignore": [{OURS}] }} }}\n'),
        (
            '// Ours.\r\n{\r\n\t"vcs": {}\r\n}',
            f'// Ours.\r\n{{\r\n\t"files": {{ "ignore": [{OURS}] }},\r\n\t"vcs": {{}}\r\n}}',
        ),
        (
            '{ "files": { "include": ["*.{a,b}"], "ignore": [] } }',
            f'{{ "files": {{ "include": ["*.{{a,b}}"], "ignore": [{OURS}] }} }}',
        ),
        (
            '{ "files": { "maxSize": 1 }, "linter": { "ignore": [] } }',
            f'{{ "files": {{ "ignore": [{OURS}], "maxSize": 1 }}, "linter": {{ "ignore": [] }} }}',
        ),
        (
            f'{{\n\t"files": {{\n\t\t"ignore": [{LONG}]\n\t}}\n}}',
            f'{{\n\t"files": {{\n\t\t"ignore": [\n\t\t\t{OURS},\n\t\t\t{LONG}\n\t\t]\n\t}}\n}}',
        ),
    ],
)
def test_biome_1_ignores_our_folders(tmp_path, before, after):
    folder = Folder(tmp_path)
    folder.write("package.json", {"devDependencies": {"@biomejs/biome": "^1.9.4"}})
    folder.write("biome.jsonc", before)
    edited(folder, exclusions.add)
    assert folder.read("biome.jsonc") == after
    edited(folder, exclusions.remove)
    assert folder.read("biome.jsonc") == before


def test_cspell_is_given_our_words(tmp_path):
    folder = Folder(tmp_path)
    folder.write("cspell.config.yaml", "")
    before = folder.snapshot()
    edited(folder, exclusions.add)
    assert "ccsetup" in json.loads(folder.read(".claude/.cspell.json"))["words"]
    edited(folder, exclusions.remove)
    assert folder.snapshot() == before


def test_keys_stay_sorted_where_pre_commit_sorts_them(repo):
    def as_the_hook_wants(value):
        return json.dumps(value, indent=4, sort_keys=True) + "\n"

    repo.write(
        PRE_COMMIT, BLACK_HOOK.replace("black", "pretty-format-json\n        args: [--indent=4]")
    )
    repo.write(SETTINGS, as_the_hook_wants({"permissions": {"deny": ["Read(.env)"]}}))
    before = repo.read(SETTINGS)
    repo.new("squeeze,guard", "--set", LIST, "--set", "guard.publish=ask")
    for name in (SETTINGS, TUNING):
        assert repo.read(name) == as_the_hook_wants(json.loads(repo.read(name)))
    repo.run("uninstall")
    assert repo.read(SETTINGS) == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("biome.json", '{"$schema": "https://biomejs.dev/schemas/2.1.0/schema.json"}'),
        (PRE_COMMIT, BLACK_HOOK.replace("black", "ruff")),
        (PRE_COMMIT, f"{BLACK_HOOK}]["),
        ("pyproject.toml", "[tool.ruff]\n"),
        ("pyproject.toml", "[tool.black]\nforce-exclude = '''(?x)gen'''\n"),
        ("tox.ini", "[flake8]\n  ignore = E501\n"),
    ],
)
def test_a_file_that_needs_no_exclusion_or_cannot_take_one_is_left(tmp_path, name, text):
    folder = Folder(tmp_path)
    folder.write(name, text)
    before = folder.snapshot()
    edited(folder, exclusions.add)
    assert folder.snapshot() == before


def test_an_exclusion_is_shown_and_goes_with_the_install(repo):
    repo.write(PRE_COMMIT, BLACK_HOOK)
    before = repo.snapshot()
    said = repo.run("new", "--hooks", "guard", "--template", repo.template.root).said
    assert f"changed {PRE_COMMIT}" in said
    repo.run("uninstall")
    assert repo.snapshot() == before


def test_an_update_adds_the_exclusion_once(repo, template):
    template.git("rm", f"template/{SCRIPTS}.editorconfig")
    template.commit()
    repo.write(PRE_COMMIT, BLACK_HOOK)
    repo.new("guard", template=template)
    template.git("revert", "--no-edit", "HEAD")
    repo.run("update")
    assert "ccsetup" in repo.read(PRE_COMMIT)
    repo.write(PRE_COMMIT, BLACK_HOOK)
    template.fix()
    repo.run("update")
    assert repo.read(PRE_COMMIT) == BLACK_HOOK
