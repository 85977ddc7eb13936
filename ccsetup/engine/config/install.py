"""One installed copy of ccsetup, in a project's `.claude` folder or in the user's."""

from __future__ import annotations

import os

from ccsetup.engine.config.catalog import Catalog, Hook
from ccsetup.engine.config.matcher import matches
from ccsetup.engine.config.standard import Standard
from ccsetup.engine.config.tuning import STANDARD, Problem, Tuning
from ccsetup.engine.system import fast, state
from ccsetup.engine.system.folders import is_same

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OURS = "hooks/ccsetup/"
DESCRIPTION_SUFFIX = ".hook.json"
PERSONAL_SETTINGS = "settings.local.json"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Install:
    def __init__(self, claude_dir: str) -> None:
        self.claude_dir = claude_dir
        self.folder = os.path.join(claude_dir, "hooks", "ccsetup")
        catalog = Catalog(fast.read_json(os.path.join(self.folder, "catalog.json")))
        installed = fast.read_json(os.path.join(self.folder, "installed.json"))
        self.chosen: list[str] = installed["hooks"]
        self.standard = Standard(installed["standard"])
        # The hooks that the repository and the organisation wrote. See `custom_hooks`.
        self.custom_folder = os.path.join(claude_dir, "hooks", "custom")
        self.custom = custom_hooks(self.custom_folder)
        self.custom.update(custom_hooks(os.path.join(self.folder, "org")))
        self.catalog = catalog.beside(self.custom, self.chosen)
        misnamed = [self.custom.pop(name) for name in self.catalog.hooks if name in self.custom]
        self.tuning = self.tuned(Tuning(self.catalog, self.standard, self.custom))
        for path in misnamed:
            self.tuning.problems.append(Problem(f"{path} has a built-in hook's name; rename it"))
        report_unused_lists(self.tuning, self.catalog, self.chosen)

    def tuned(self, tuning: Tuning) -> Tuning:
        """`tuning`, with every file applied that this install follows."""
        return tuning.load(self.claude_dir)

    @property
    def hooks(self) -> list[str]:
        """All that are installed, on or off."""
        return [*self.chosen, *self.custom]

    @property
    def is_copy(self) -> bool:
        """Whether it stands in for an install that a branch switch has removed."""
        return os.path.dirname(self.claude_dir) == os.path.join(state.root(), state.KEPT_INSTALLS)

    def is_command(self, hook: str) -> bool:
        return self.custom.get(hook, "").endswith(DESCRIPTION_SUFFIX)

    def is_on(self, hook: str) -> bool:
        return hook in self.hooks and bool(self.tuning.values[hook]["enabled"])

    def hooks_for(self, event: str, tool: str) -> list[str]:
        """The hooks here that are on and handle this event."""
        built_in = [hook for hook in self.chosen if self.catalog.hook(hook).handles(event, tool)]
        custom = [hook for hook, path in self.custom.items() if events_of(path, [event])]
        if event not in self.catalog.events:  # A Python hook's `setup` is no handler of Setup.
            custom = [hook for hook in custom if self.is_command(hook)]
        return [hook for hook in built_in + custom if self.is_on(hook)]

    def commands_for(self, event: str) -> list[str]:
        """The descriptions of the command hooks here that are on, and are for this event."""
        hooks = [hook for hook in self.custom if self.is_command(hook) and self.is_on(hook)]
        if self.is_copy:  # Their commands may name files that the branch lacks, and would block.
            hooks = [hook for hook in hooks if hook in self.standard.hooks]
        return [self.custom[hook] for hook in hooks if events_of(self.custom[hook], [event])]

    def may_have_idle_files(self) -> bool:
        """False, at little cost, where all the custom files are plainly Python hooks."""
        if not os.path.isdir(self.custom_folder):
            return any(map(self.is_command, self.custom))
        names = [name for name in os.listdir(self.custom_folder) if not name.startswith(("_", "."))]
        paths = [os.path.join(self.custom_folder, name) for name in names]
        code = [path for path in paths if not path.endswith((".samples.json", ".md"))]
        if any(map(self.is_command, self.custom)) or set(code) - set(self.custom.values()):
            return True
        return not all(events_of(path, self.catalog.events) for path in code)


def report_unused_lists(tuning: Tuning, catalog: Catalog, chosen: list[str]) -> None:
    for name, hook in catalog.hooks.items():
        key = f"{name}.{hook.needed_for}"
        for origin, _ in tuning.additions.get(key, []):
            if origin != STANDARD and name not in chosen and tuning.values[name]["enabled"]:
                tuning.report(key, origin, f"does nothing until you run `ccsetup add {name}`", (0,))


def custom_hooks(folder: str) -> dict[str, str]:
    """The hooks in `folder`, by name: each a Python script, or the description of a command.

    A leading underscore marks a helper. A description takes its name from a script, which it may
    well be there to run.
    """
    if not os.path.isdir(folder):
        return {}
    file_names = [name for name in sorted(os.listdir(folder)) if not name.startswith(("_", "."))]
    hooks = {}
    for suffix in (".py", DESCRIPTION_SUFFIX):
        for file_name in file_names:
            if file_name.endswith(suffix) and not _is_special(os.path.join(folder, file_name)):
                hooks[hook_name(file_name)] = os.path.join(folder, file_name)
    return hooks


def _is_special(path: str) -> bool:
    """As a pipe is. A dead link counts as a hook, so that its failure is reported."""
    return not os.path.isfile(path) and os.path.exists(path)


def hook_name(file_name: str) -> str:
    return file_name.removesuffix(".py").removesuffix(DESCRIPTION_SUFFIX).replace("_", "-")


def function_name(event: str) -> str:
    """PreToolUse is handled by pre_tool_use."""
    words = "".join(f"_{char}" if char.isupper() else char for char in event)
    return words.lower().lstrip("_")


def events_of(path: str, events: list[str]) -> list[str]:
    """Those of `events` that the custom hook at `path` handles, without running it."""
    if path.endswith(DESCRIPTION_SUFFIX):
        return _described_events(path, events)
    try:
        source = b"\n" + fast.read_bytes(path).removeprefix(_BYTE_ORDER_MARK)
    except OSError:
        return events  # Loading it fails too, and that is reported.
    return [event for event in events if f"\ndef {function_name(event)}(".encode() in source]


def _described_events(path: str, events: list[str]) -> list[str]:
    try:
        described = fast.read_json(path)["event"]
    except (OSError, ValueError, LookupError, TypeError):
        return []  # The dispatcher reports it.
    return [event for event in events if event == described]


def is_wired(claude_dir: str, event: str, tool: str) -> bool:
    """Whether Claude Code starts the install in `claude_dir` for this event."""
    for name in ("run", "dispatch.py"):
        if not os.path.isfile(f"{claude_dir}/{OURS}{name}"):
            return False
    try:
        settings = fast.read_json(os.path.join(claude_dir, "settings.json"))
        for group in settings["hooks"][event]:
            is_ours = any(OURS in handler.get("command", "") for handler in group["hooks"])
            if is_ours and matches(group.get("matcher", ""), tool):
                return True
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        pass  # Claude Code does not load such settings either.
    return False


def is_wired_personally(root: str) -> bool:
    """Whether the checkout's install starts in subfolders too. See `personal_wiring`."""
    from ccsetup.engine.system.repository import main_checkout

    try:
        path = os.path.join(main_checkout(root), ".claude", PERSONAL_SETTINGS)
        return os.path.exists(os.path.join(root, ".git")) and OURS in str(fast.read_json(path))
    except (OSError, ValueError):
        return False


def is_started_in(folder: str, root: str) -> bool:
    """Whether a session that begins in `folder` gets the wiring of the install in `root`."""
    return is_same(root, folder) or is_wired_personally(root)


def added_up(
    hook: Hook, installs: list[Install], unloaded: Install | None = None
) -> dict[str, Any]:
    """Each list of the hook whole, and as `NAME-by-level` in the parts that a `!` spans.

    So no level can lift what another protects. An `unloaded` install starts no command.
    """
    options = dict(installs[0].tuning.values[hook.name])
    for name, option in hook.options.items():
        if not option.is_additive:
            continue
        lists = [
            option.without_commands(items) if install is unloaded else items
            for install in installs
            for _, items in install.tuning.additions.get(f"{hook.name}.{name}", [])
        ]
        options[name] = [item for items in lists for item in items]
        options[f"{name}-by-level"] = lists
    return options
