"""The hooks' readers of pre-commit's and prek's configuration, beside real libraries."""

import pytest
import tomlkit
import yaml

from ccsetup.engine.toolchain import pre_commit, small_toml, small_yaml

CONFIG = r"""---
# A comment.
exclude: ^vendor/  # Not ours.
ci: {skip: [a, b], "message": 'it''s: here'}
repos:
-   repo: https://example.com/black
    rev: "24.1"
    hooks:
    -   id: black
        args: [--line-length=100, -S, "--x=a,b", '-l', 79]  # Why.
        exclude: &generated |
            (?x)^(
                gen/.*|  # Made.
                a\.py
            )$
    # Between.
    - &second
      id: ruff-format
      args:
        - --config
        # Inside.
        - "line-length = 9"
      files: "^src/.*\\.py$"
-
  repo: local
  hooks:
    - {id: shfmt, args: [-i, "2"], entry: shfmt -w}
    - <<: *second
      id: other
      exclude: *generated
      args:
        [
          "a",  # First.
          b c,
        ]
      entry: >-
        uv run
        black
      name: one
        two
"""


def merged(value):
    """BaseLoader keeps every scalar as text, but does not merge."""
    if isinstance(value, list):
        return [merged(item) for item in value]
    if isinstance(value, dict):
        entries = {key: merged(item) for key, item in value.items()}
        return {**entries.pop("<<", {}), **entries}
    return value


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_it_reads_what_a_yaml_library_reads(line_end):
    text = CONFIG.replace("\n", line_end)
    assert small_yaml.parse(text) == merged(yaml.load(text, yaml.BaseLoader))


def test_a_hook_covers_what_its_own_and_the_whole_files_patterns_allow(tmp_path):
    (tmp_path / ".pre-commit-config.yaml").write_text("\ufeff" + CONFIG, encoding="utf-8")
    black, ruff, *_ = pre_commit.hooks_in(str(tmp_path))
    paths = ["a.py", "b.py", "gen/b.py", "src/b.py", "vendor/b.py"]
    assert list(filter(black.covers, paths)) == ["b.py", "src/b.py"]
    assert list(filter(ruff.covers, paths)) == ["src/b.py"]
    assert ruff.args == ["--config", "line-length = 9"]


@pytest.mark.parametrize(
    "text", ["", "repos: [", "repos: *a", "- a", "repos: [{hooks: [{id: a, files: '('}]}]"]
)
def test_a_broken_configuration_has_no_hooks(tmp_path, text):
    (tmp_path / ".pre-commit-config.yaml").write_text(text)
    assert pre_commit.hooks_in(str(tmp_path)) == []


PREK = r"""#:schema prek.json
exclude = { glob = ["vendor/**", "**/*_pb2.{py,pyi}"] }
ci."the message" = "it's \"here\" # \u00e9"

[[repos]]
repo = "https://example.com/black"
hooks = [
  { id = "black", args = ["--line-length=100", '-S'] },  # Why.
]

[[ repos ]]
repo = 'local'

[[repos.hooks]]
id = "ruff-format"
files = '''
(?x)^src/.*\.py$
'''

[repos.hooks.env]
EMPTY = ""
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_it_reads_what_a_toml_library_reads(line_end):
    assert small_toml.parse(PREK.replace("\n", line_end)) == tomlkit.parse(PREK).unwrap()


def test_preks_own_file_comes_first_with_its_globs_and_multi_line_tables(tmp_path):
    (tmp_path / ".pre-commit-config.yaml").write_text(CONFIG)
    (tmp_path / "prek.toml").write_text(PREK.replace('"black", args', '"black",\n args'))
    black, ruff = pre_commit.hooks_in(str(tmp_path))
    paths = ["a.py", "a_pb2.py", "src/b.py", "src/b_pb2.py", "vendor/c/b.py"]
    assert list(filter(black.covers, paths)) == ["a.py", "src/b.py"]
    assert list(filter(ruff.covers, paths)) == ["src/b.py"]
    assert black.args == ["--line-length=100", "-S"]


@pytest.mark.parametrize("text", ["repos = [", "[[repos]", "a = 1\n[a.b]", "= 1", 'a = "\\q"'])
def test_a_broken_toml_configuration_has_no_hooks(tmp_path, text):
    (tmp_path / "prek.toml").write_text(text)
    assert pre_commit.hooks_in(str(tmp_path)) == []
