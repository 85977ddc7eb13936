"""What Copier makes of one version of the template and one set of answers."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ccsetup.base import cache, git
from ccsetup.base.files import File
from ccsetup.engine.config.options import suggestion
from ccsetup.engine.system.errors import UserError
from ccsetup.repo.entries import Entry
from ccsetup.repo.settings import Wiring
from ccsetup.repo.target import ANSWERS, SETTINGS
from ccsetup.templates import copying
from ccsetup.templates.packing import TEMPLATE_PATHS
from ccsetup.templates.source import Version

_CAUSE_CHARACTERS = 400


@dataclass(frozen=True)
class Rendering:
    version: Version
    choices: dict[str, Any]
    files: dict[str, File]  # All but the answers file and settings.json.
    answers: str
    wiring: Wiring


def render(version: Version, choices: dict[str, Any]) -> Rendering:
    # Equal states get equal keys, whatever their spelling.
    canonical = {key: value for key, value in choices.items() if value}
    canonical["hooks"] = _in_catalog_order(choices["hooks"], version)
    return _render(version, json.dumps(canonical, sort_keys=True, default=str))


def _in_catalog_order(hooks: list[Any], version: Version) -> list[str]:
    known = version.catalog.hooks
    for hook in map(str, hooks):
        if hook not in known:
            offered = suggestion(hook, known) or f"; there are {', '.join(known)}"
            raise UserError(f"There is no hook called {hook}{offered}.")
    return [hook for hook in known if hook in hooks]


@lru_cache(maxsize=64)
def _render(version: Version, choices_json: str) -> Rendering:
    choices = json.loads(choices_json)
    key = (version.commit, choices_json)
    made = cache.remembered_render(key, lambda: _copy(version, choices))
    settings = json.loads(made.pop(SETTINGS).data)
    groups = {event: listed[0] for event, listed in settings.get("hooks", {}).items()}
    wiring = Wiring(groups, deny=settings.get("permissions", {}).get("deny", []))
    wiring.entries.extend(map(Entry.of, version.standard.entries))
    usual = version.catalog.timeouts
    wiring.timed.extend(event for event in groups if wiring.timeout(event) > usual.get(event, 0))
    answers = made.pop(ANSWERS).data.decode()
    if choices.get("user_dir"):
        made = {name: file for name, file in made.items() if name.startswith(".claude/")}
    return Rendering(version, choices, made, answers, wiring)


def _copy(version: Version, choices: dict[str, Any]) -> dict[str, File]:
    tree = git.read_tree(version.repository, version.commit, *TEMPLATE_PATHS, "standard.json")
    try:
        return copying.copy(tree, choices)
    except OSError:
        raise
    except Exception as error:  # Copier lets the errors of Jinja and YAML through.
        cause = " ".join(str(error).split())[:_CAUSE_CHARACTERS]
        raise UserError(f"Copier cannot render {version.url} at {version.name}: {cause}") from None
