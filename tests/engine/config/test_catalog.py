"""The catalog says which hooks there are, and in which order they run."""

import re

import pytest
import tomlkit

from ccsetup.engine.config.catalog import CUSTOM_ORDER, Catalog
from ccsetup.repo.target import SCRIPTS
from support import CHECKOUT, HOOK_CATALOG, Repository

CATALOG = Catalog(HOOK_CATALOG)


def top_names(repo):
    return {path.name for path in (repo / SCRIPTS).iterdir()}


def test_with_no_hook_only_the_engine_is_installed(repo):
    code = {name for name in top_names(repo.new("")) if name.endswith((".py", ".zip"))}
    assert code == {"dispatch.py", "engine.zip"}
    assert not any(path.is_dir() for path in (repo / SCRIPTS).iterdir())


@pytest.mark.parametrize("hook", CATALOG.hooks)
def test_each_hook_works_with_only_its_own_files(repo, hook):
    assert repo.new(hook).run("test", "--json").json["ok"]


def test_redaction_comes_first_and_squeezing_last():
    orders = {name: hook.order for name, hook in CATALOG.hooks.items()} | {"custom": CUSTOM_ORDER}
    in_order = sorted(orders, key=orders.get)
    assert (in_order[0], in_order[-1]) == ("redact", "squeeze")
    assert len(set(orders.values())) == len(orders)


def test_ccsetup_renders_the_files_and_modes_that_plain_copier_does(repo, template, tmp_path):
    template.write(f"template/{SCRIPTS}tool", "#!/bin/sh\n").chmod(0o755)
    template.write(f"template/{SCRIPTS}motto.txt", "Included.")
    template.write("template/motto.jinja", f'{{% include "template/{SCRIPTS}motto.txt" %}}')
    template.commit()
    plain = Repository(tmp_path / "plain", template).init()
    plain.copier("copy", "--data", 'hooks=["redact", "handoff"]', template.root, ".")
    assert repo.new("redact,handoff", template=template).shared_files() == plain.snapshot()
    assert repo.read("motto") == "Included."


def test_the_version_is_the_same_everywhere():
    project = tomlkit.parse((CHECKOUT / "pyproject.toml").read_text())["project"]
    newest = re.search(r"(?m)^## (.+)", (CHECKOUT / "CHANGELOG.md").read_text())[1]
    assert HOOK_CATALOG["version"] == project["version"] == newest
