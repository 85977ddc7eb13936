"""Loads a hook and calls it."""

from __future__ import annotations

import os
import sys

from runtime.install import function_name
from runtime.results import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from runtime.event import Event
    from runtime.install import Install


def call_here(hook: str, install: Install | None, event: Event) -> list[Result]:
    """Call a hook of this install, or with no install the runtime's own redaction."""
    names = _load(hook, install)
    function = function_name(event.name)
    if function not in names:
        raise LookupError(f"its script has no function {function}")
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


def _load(hook: str, install: Install | None) -> dict[str, Any]:
    """The names that the hook's module defines."""
    if install is None:
        return _import("runtime.redaction")
    if hook in install.custom:
        return _run_script(install.custom[hook])
    return _import(install.catalog.hook(hook).module)


def _import(module: str) -> dict[str, Any]:
    __import__(module)  # importlib takes a while to import itself.
    return vars(sys.modules[module])


def _run_script(path: str) -> dict[str, Any]:
    # Bytecode beside the repository's own hooks would show in `git status`.
    sys.dont_write_bytecode = True
    sys.path.append(os.path.dirname(path))
    module = type(sys)(f"own_hook_{os.path.basename(path).removesuffix('.py')}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec", dont_inherit=True), vars(module))
    return vars(module)
