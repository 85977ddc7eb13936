"""The options that a replay runs under."""

from dataclasses import dataclass
from typing import Any

from ccsetup.engine.config.standard import NO_STANDARD
from ccsetup.engine.config.tuning import Tuning
from ccsetup.engine.secrets.masking import mask
from ccsetup.repo.target import Target
from ccsetup.repo.tuning_file import Options
from ccsetup.templates import bundle

REPLAYED_HOOKS = ("squeeze", "guard", "redact", "context-watch")
COUNTED_HOOKS = (*REPLAYED_HOOKS, "policy")  # Its rules are matched, and its script never runs.
_LONGEST_LINE = 400

Values = dict[str, dict[str, Any]]  # By hook, then by option.


def options_for(target: Target) -> Options:
    """This program's own hooks run, so its own catalog applies, whatever version is installed."""
    catalog = bundle.catalog()
    if not target.is_set_up:
        return Options(catalog, NO_STANDARD, [])
    install = target.install()
    catalog = catalog.beside(install.custom, install.chosen)
    return Options(catalog, install.standard, list(install.custom))


def tuning_of(target: Target, options: Options) -> Tuning:
    return _untuned(options).load(str(target.claude_dir))


def with_changes(values: Values, changes: dict[str, Any], options: Options) -> Values:
    """As with `config set`, a list takes the place of the repository's and adds to a standard's."""
    changed = {hook: dict(section) for hook, section in values.items()}
    tuning = _untuned(options)
    for key, value in changes.items():
        hook, _, option = key.partition(".")
        if hook in COUNTED_HOOKS:
            tuning.apply({hook: {option: value}}, "--set")
            changed[hook][option] = tuning.values[hook][option]
    return changed


def _untuned(options: Options) -> Tuning:
    return Tuning(options.catalog, options.standard, options.custom_hooks)


@dataclass(frozen=True)
class Masker:
    """For what a replay prints. It allows nothing, so that trying an option shows no secret."""

    patterns: list[str]

    def whole(self, text: str) -> str:
        return mask(text, self.patterns)

    def line(self, text: str) -> str:
        return " ".join(self.whole(text).split())[:_LONGEST_LINE]
