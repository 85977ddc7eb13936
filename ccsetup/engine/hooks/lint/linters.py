"""The parts of the lint hook. Here, since every edit reads them: the linters that it knows."""

from __future__ import annotations

HELD_KEY = "lint held"  # In the session's store.


class Linter:
    """Each list is given as one text, with spaces between its items."""

    def __init__(
        self, name: str, *, suffixes: str, configs: str, hook_ids: str = "", flags: str = ""
    ) -> None:
        self.name = name
        self.suffixes = tuple(suffixes.split())
        self.configs = configs.split()  # Wildcards for the files that configure it alone.
        self.hook_ids = hook_ids.split()  # Its pre-commit hooks.
        # The arguments of such a hook that choose rules or files. Others may fix or write.
        self.flags = flags.split()


_SCRIPTS = ".js .jsx .mjs .cjs .ts .tsx .mts .cts"

KNOWN = [
    Linter(
        "ruff",
        suffixes=".py .pyi",
        configs="ruff.toml .ruff.toml",
        hook_ids="ruff ruff-check",
        flags="--config --select --extend-select --ignore --extend-ignore --per-file-ignores "
        "--exclude --extend-exclude --line-length --target-version --preview",
    ),
    Linter(
        "eslint",
        suffixes=f"{_SCRIPTS} .vue .svelte .astro",
        configs="eslint.config.* .eslintrc*",
        hook_ids="eslint",
        flags="-c --config --rule --ignore-path --ignore-pattern --quiet",
    ),
    Linter(
        "biome",
        suffixes=f"{_SCRIPTS} .css .graphql .json .jsonc",
        configs="biome.json biome.jsonc .biome.json .biome.jsonc",
        hook_ids="biome-lint biome-check biome-ci",
        flags="--config-path --only --skip",
    ),
    Linter(
        "shellcheck",
        suffixes=".sh .bash .bats .ksh",
        configs=".shellcheckrc shellcheckrc",
        hook_ids="shellcheck",
        flags="-e --exclude -i --include -o --enable -s --shell -S --severity "
        "-x --external-sources -P --source-path --rcfile --norc",
    ),
    Linter("go-vet", suffixes=".go", configs="go.mod"),
]
