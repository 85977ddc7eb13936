"""The docs are held to the product, and their examples are run."""

import json
import re
import shlex

import pytest

from ccsetup.doctor.findings import IDS
from ccsetup.engine.api import __all__ as public_names
from ccsetup.repo.target import CUSTOM
from support import CHECKOUT, HOOK_CATALOG, Folder, needs, release_untried
from support.docs import blocks, page

PAGES = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/**/*.md")]
HOOK_PAGES = sorted(CHECKOUT.glob("docs/hooks/*.md"))


def test_ci_runs_the_readmes_test_command():
    (command,) = (each for each in blocks(page("../README.md"), "sh") if "pytest" in each)
    assert command.strip() in (CHECKOUT / ".ci/run").read_text()


def test_every_hook_option_and_finding_is_documented():
    hooks = HOOK_CATALOG["hooks"]
    listed = re.findall(r"(?m)^\| `([\w-]+\.[\w-]+)` \| `(.*?)` \|", "".join(map(page, HOOK_PAGES)))
    assert {key: json.loads(default) for key, default in listed} == {
        f"{name}.{option}": spec["default"]
        for name, hook in hooks.items()
        for option, spec in hook["options"].items()
    }
    assert all(hook["summary"] in page("hooks.md") for hook in hooks.values())
    assert [id for id in IDS if f"`{id}`" not in page("proving.md")] == []
    api = [*public_names, *HOOK_CATALOG["timeouts"]]
    assert [name for name in api if name not in page("custom-hooks.md")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\((?!https?:)([^#)]*)#?([^)]*)\)", page(path)):
        prose = re.sub(r"(?ms)^```.*?^```", "", page(path.parent / (name or path)))
        headings = [each.lower().replace(" ", "-") for each in re.findall(r"(?m)^#+ (.+)", prose)]
        assert anchor in ("", *(re.sub(r"[^\w-]", "", each) for each in headings)), name


def test_each_hooks_page_shows_an_example_before_its_options():
    for hook in HOOK_CATALOG["hooks"]:
        assert blocks(page(f"hooks/{hook}.md").partition("| Option |")[0], "text"), hook


@pytest.mark.parametrize("name", ["configuration.md", "updating.md", "proving.md"])
def test_the_commands_on_a_page_work(repo, template, name, monkeypatch):
    # Stands in for the template that an installed ccsetup carries.
    bundled = (template.root / ".git", template.root.as_uri())
    monkeypatch.setattr("ccsetup.templates.bundle.unpack", lambda: bundled)
    monkeypatch.chdir(repo.root)
    repo.run("new", "--yes")
    lines = "".join(blocks(page(name), "sh")).splitlines()
    assert lines
    for line in lines:
        repo.commit().run(*shlex.split(line)[1:])


def test_tuning_examples_are_valid(installed):
    for name in (*HOOK_PAGES, "configuration.md", "proving.md"):
        for text in blocks(page(name), "json"):
            assert installed.tune(text).run("config", "list", "--json").json["problems"] == []


def test_the_example_standard_is_valid(tmp_path, stock):
    org = Folder(tmp_path)
    org.run("org", "init", ".", "--template", stock.root)
    org.write("standard.toml", blocks(page("organisations.md"), "toml")[0])
    assert "no-production-deploy" in release_untried(org, "1.0", "--dry-run").out


def test_the_example_hook(repo):
    text = page("custom-hooks.md")
    repo.new("").run("create", "no-pip", "--event", "PreToolUse")
    repo.write(f"{CUSTOM}no_pip.py", *blocks(text, "python"))
    repo.write(f"{CUSTOM}no_pip.samples.json", *blocks(text, "json"))
    assert "All 2 cases passed" in repo.run("test").out
    repo.run("config", "set", "no-pip.tool", "poetry add")
    assert "poetry add" in repo.before_bash("pip install rich").out


@needs("actionlint")
def test_the_workflow_passes_actionlint(repo):
    repo.write(".github/workflows/hooks.yml", *blocks(page("organisations.md"), "yaml"))
    assert repo.spawn("actionlint").said == ""
