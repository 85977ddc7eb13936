"""What `ccsetup new` adds passes a repository's own checks, with no edit by hand."""

import json
import re
import shutil

import pytest

from ccsetup.agents.claude.model import Use
from ccsetup.repo.target import ENGINE, MODULE
from support import SCRIPTS, SETTINGS, Repository

LIST = 'squeeze.skip=["terraform plan", "make docs*"]'
BLACK_HOOK = "repos:\n  - repo: local\n    hooks:\n      - id: black\n"
BIOME_1 = '{ "$schema": "https://biomejs.dev/schemas/1.9.4/schema.json" }\n'
PRE_COMMIT = ".pre-commit-config.yaml"


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def added(repo):
    return repo.git("ls-files", "--others", "--exclude-standard").splitlines()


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
        ("black --check --line-length 60", r"\.py$"),
        ("isort --check", r"\.py$"),
        ("flake8", r"\.py$"),
        ("bandit --quiet", r"\.py$"),
        ("yamllint --strict", r"\.ya?ml$"),
        ("shellcheck", "/run$"),
        ("check-shebang-scripts-are-executable", ""),
        ("detect-private-key", ""),
    ],
)
def test_a_check_passes_on_the_added_files(everything, command, names):
    program, *flags = command.split()
    texts = set(added(everything)) - {ENGINE}  # As pre-commit chooses them.
    named = [name for name in texts if re.search(names, name)]
    assert named
    everything.spawn(tool(program), *flags, *named)


def test_the_scripts_are_left_out_of_language_statistics(everything):
    scripts = [name for name in added(everything) if name.startswith(SCRIPTS)]
    answers = everything.git("check-attr", "linguist-vendored", "--", *scripts).splitlines()
    assert answers == [f"{name}: linguist-vendored: set" for name in scripts]


@pytest.mark.parametrize(
    ("command", "name", "options"),
    [
        ("prettier --check -u", ".prettierrc", '{"useTabs": true, "singleQuote": true}'),
        ("prettier --check -u", ".prettierrc.yaml", "tabWidth: 4\nprintWidth: 40\n"),
        ("oxfmt --check", ".oxfmtrc.json", '{"useTabs": true, "printWidth": 40}'),
        ("biome check --no-errors-on-unmatched", "biome.json", "{}\n"),
        ("biome-1 check --no-errors-on-unmatched", "biome.json", BIOME_1),
        ("cspell", "cspell.json", "{}"),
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


def test_keys_stay_sorted_where_pre_commit_sorts_them(repo):
    def as_the_hook_wants(value):
        return json.dumps(value, indent=4, sort_keys=True) + "\n"

    repo.write(
        PRE_COMMIT, BLACK_HOOK.replace("black", "pretty-format-json\n        args: [--indent=4]")
    )
    repo.write(SETTINGS, as_the_hook_wants({"permissions": {"deny": ["Read(.env)"]}}))
    before = repo.read(SETTINGS)
    repo.new("squeeze,guard", "--set", LIST, "--set", "guard.publish=ask")
    for name in filter(lambda name: name.endswith(".json"), added(repo)):
        assert repo.read(name) == as_the_hook_wants(json.loads(repo.read(name)))
    repo.run("uninstall")
    assert repo.read(SETTINGS) == before


def test_both_routes_keep_the_layout_that_a_checker_asks_for(repo, template):
    repo.write("biome.json", BIOME_1)
    repo.new("redact", template=template).commit()
    template.change_catalog(lambda catalog: catalog["timeouts"].update(Stop=601))
    repo.copier("update")
    assert '\n\t\t"Stop": 601,\n' in repo.read(f"{SCRIPTS}catalog.json")
    repo.run("status", "--check")


def test_no_configuration_of_the_users_is_touched(repo):
    repo.write(PRE_COMMIT, BLACK_HOOK)
    repo.write("pyproject.toml", "[tool.black]\n[tool.isort]\n")
    repo.write(".flake8", "[flake8]\n")
    repo.write("biome.json", BIOME_1)
    repo.write("cspell.json", "{}")
    before = repo.commit().snapshot()
    assert repo.new("all").git("diff", "--name-only") == ""
    assert "ccsetup" in json.loads(repo.read(".claude/.cspell.json"))["words"]
    repo.run("uninstall")
    assert repo.snapshot() == before


def test_a_default_install_is_small_and_as_in_the_template(repo, stock):
    repo.run("new", "--yes", "--template", stock.root)
    sizes = {name: (repo / name).read_bytes() for name in added(repo)}
    assert len(sizes) <= 32
    assert sum(data.count(b"\n") for name, data in sizes.items() if name != ENGINE) <= 2500
    for name in (f"{SCRIPTS}catalog.json", f"{MODULE}hooks/register.js"):  # Jinja includes these.
        assert repo.read(name) == stock.read(f"template/{name}")


def test_claudes_grep_does_not_see_our_files(installed):
    installed.write("app.py", "import os\nconst = 1\n")
    search = Use("Grep", {"pattern": "import|const"})
    (found,) = installed.commit().claude().run(search).results
    assert found.splitlines()[1:] == ["app.py"]
