"""Loads a hook and calls it."""

from __future__ import annotations

import os
import sys

from ccsetup.engine import api
from ccsetup.engine.api.results import Result
from ccsetup.engine.config.install import function_name
from ccsetup.engine.system import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    from ccsetup.engine.api.event import Event
    from ccsetup.engine.config.install import Install

sys.modules["runtime"] = api  # The name by which hooks import it.


def call_here(hook: str, install: Install | None, event: Event) -> list[Result]:
    """Call a hook of this install, or with no install the script of that name beside us."""
    names = _names_of(hook, install)
    function = function_name(event.name)
    if function not in names:
        raise LookupError(f"its script has no function {function}")
    event.fixed_options = install.tuning.fixed_options(hook) if install else set()
    answer = names[function](event)
    if answer is None:
        return []
    results = answer if isinstance(answer, list) else [answer]
    for result in results:
        _check(result, function)
    return results


def answer_of(hook: str, install: Install | None, event: Event) -> dict[str, Any]:
    """Call a hook for another process. Every release must understand this answer."""
    results = call_here(hook, install, event)
    return {
        "results": [[each.kind, each.value] for each in results],
        # Apart from the results, so that for a release that knows nothing of it they stand.
        "unless_saved": [position for position, each in enumerate(results) if each.unless_saved],
        "log": event.log_fields,
    }


def results_in(answer: dict[str, Any], event: Event) -> list[Result]:
    event.log_fields = answer["log"]
    lapsing = answer.get("unless_saved", [])
    return [
        Result(kind, value, unless_saved=position in lapsing)
        for position, (kind, value) in enumerate(answer["results"])
    ]


def _check(result: object, function: str) -> None:
    if not isinstance(result, Result):
        raise TypeError(f"{function} returned {type(result).__name__}, not a Result or None")
    if result.kind != "replace_response" and not isinstance(result.value, str):
        raise TypeError(f"{result.kind}() takes text, not {type(result.value).__name__}")


def _names_of(hook: str, install: Install | None) -> dict[str, Any]:
    """The names that the hook's script defines."""
    if install is None:
        return vars(__import__(hook))
    path = os.path.join(install.folder, f"{install.catalog.hook(hook).module}.py")
    if hook in install.custom:
        path = install.custom[hook]
        sys.dont_write_bytecode = True  # That of its helpers would show in `git status`.
    sys.path.append(os.path.dirname(path))
    return vars(load_script(path))


def load_script(path: str) -> ModuleType:
    module = type(sys)(f"hook_{os.path.basename(path).removesuffix('.py')}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    exec(fast.compile_script(path), vars(module))
    return module
