"""`ccsetup org`."""

import tempfile
from argparse import Namespace
from importlib import resources
from pathlib import Path
from typing import Any

import tomlkit
from packaging.version import InvalidVersion
from packaging.version import Version as Number

from ccsetup.base import cache, files, git, tomldoc
from ccsetup.base.files import File
from ccsetup.changes import patches, updating
from ccsetup.changes.plan import Plan
from ccsetup.changes.reconcile import Reconciler
from ccsetup.commands.test import problems
from ccsetup.commands.writing import carry_out
from ccsetup.engine.config.catalog import Catalog
from ccsetup.engine.config.standard import Standard
from ccsetup.engine.system.errors import UserError
from ccsetup.engine.system.jsondoc import Document
from ccsetup.engine.system.text import count, utf8_text
from ccsetup.org import draft, upstream
from ccsetup.org.history import all_or_nothing, check_repository, has_changes
from ccsetup.org.standard import COMPILED, HOOKS, MINIMUM, STANDARD, compile_standard
from ccsetup.org.trial import try_template
from ccsetup.repo import unused_files
from ccsetup.templates import changelog
from ccsetup.templates.packing import CHANGELOG, TEMPLATE_PATHS
from ccsetup.templates.source import Source, first_version, given_url, version_tags
from ccsetup.ui.outcome import Outcome, Styled

_UPSTREAM_PATHS = (*TEMPLATE_PATHS, upstream.RECORD, changelog.UPSTREAM, patches.FOLDER)
_RELEASED_PATHS = (*_UPSTREAM_PATHS, STANDARD, COMPILED, HOOKS, CHANGELOG)
_AFTER_INIT = (
    f"Edit {STANDARD}, put hooks of your own in {HOOKS}/, and run `ccsetup org release 1.0`."
)
_AFTER_UPGRADE = "Teams get it with `ccsetup org release VERSION`."


def init(arguments: Namespace) -> Outcome:
    root = Path(arguments.directory, arguments.folder).resolve()
    with cache.lock(root):
        if (root / ".git").exists():
            check_repository(root)
        if _is_template(root) and git.commit_of(root, "HEAD"):
            return Outcome([f"{root} is already an organisation's template."])
        version = first_version(arguments.template, arguments.ref)
        own = _own_files(arguments.name or root.name, version.catalog)
        plan = Plan(root)
        for name, file in (upstream.files_of(version) | own).items():
            plan.put(root / name, file)
        upstream.record(plan, version)
        _check_overwrites_nothing(plan)
        with all_or_nothing(plan) as history:
            outcome = carry_out(plan, arguments, "")
            if arguments.dry_run:
                return outcome
            history.start()
            history.commit(f"Start from ccsetup {version.name}", [*_UPSTREAM_PATHS, *own])
    return Outcome([Styled(f"Made {root}.", "good"), _AFTER_INIT])


def _own_files(organisation: str, catalog: Catalog) -> dict[str, File]:
    """What a new template holds besides ccsetup's files."""
    starters = resources.files("ccsetup.org")
    document = tomlkit.parse((starters / STANDARD).read_text(encoding="utf-8"))
    document["name"] = organisation
    hooks: Any = document["hooks"]
    usual = [name for name, hook in catalog.hooks.items() if hook.is_default]
    hooks["default"] = [name for name in usual if name not in hooks["required"]]
    standard = {STANDARD: File(tomlkit.dumps(document).encode())}
    with tempfile.TemporaryDirectory() as scratch:
        files.write_folder(Path(scratch), standard)
        compiled = compile_standard(Path(scratch), catalog)
    return {
        **standard,
        **compiled,
        "README.md": File((starters / "README.md").read_bytes()),
        ".gitignore": File(b"__pycache__/\n"),
        f"{HOOKS}/.gitkeep": File(b""),
        ".gitattributes": File(b"* text=auto eol=lf\n"),
    }


def _check_overwrites_nothing(plan: Plan) -> None:
    for path, change in plan.changes.items():
        if change.before is not None:
            raise UserError(f"{path} is in the way. Choose an empty folder.")


def release(arguments: Namespace) -> Outcome:
    root = _root(arguments)
    tag = arguments.number
    with cache.lock(root):
        plan = _release_plan(root, tag, arguments.notes)
        if _is_released(plan, tag):
            return Outcome([f"{tag} is already released."])
        _check_number(root, tag)
        _check_minimum(root, tag)
        verdicts = try_template(draft.template_after(plan))
        if failed := [each for each in verdicts if each.problem]:
            refusal = "The sample repository failed; nothing was released."
            return Outcome([*problems(failed), refusal], status=1)
        with all_or_nothing(plan) as history:
            outcome = carry_out(plan, arguments, "")
            if arguments.dry_run:
                return outcome
            history.commit(f"Release {tag}", _RELEASED_PATHS)
            history.tag(tag, f"Release {tag}")
    done = f"Released {tag}; a sample repository passed {count(len(verdicts), 'case')}."
    unused = [Styled(f"{file}.", "warning") for file in unused_files.unused(root / HOOKS)]
    return Outcome([Styled(done, "good"), *unused, *_unused_rules(root), _how_to_publish(root)])


def _unused_rules(root: Path) -> list[Styled]:
    standard = Standard(Document(files.read(root / COMPILED), COMPILED).get())
    if not standard.options.get("policy", {}).get("rules") or "policy" in standard.required:
        return []
    text = "Your rules act only where the policy hook is installed. Add it to `required`."
    return [Styled(text, "warning")]


def _how_to_publish(root: Path) -> str:
    if git.ask(root, "rev-parse", "@{upstream}"):
        return "Publish it with `git push --follow-tags`."
    remotes = git.run(root, "remote").split()
    push = f"git push --follow-tags --set-upstream {remotes[0] if remotes else 'origin'} HEAD"
    if remotes:
        return f"Publish it with `{push}`."
    return f"The template has no remote yet. Run `git remote add origin URL`, then `{push}`."


def _release_plan(root: Path, tag: str, notes: list[str]) -> Plan:
    plan = draft.compiling(root)
    standard = tomldoc.read(root / STANDARD)
    if standard.get("version") != tag:
        standard["version"] = tag
        plan.put(root / STANDARD, tomlkit.dumps(standard).encode())
    _add_notes(plan, tag, notes)
    return plan


def _add_notes(plan: Plan, tag: str, notes: list[str]) -> None:
    path = plan.root / CHANGELOG
    written = "".join(f"{line}\n" for line in utf8_text(files.read(path) or b"", path).splitlines())
    text = changelog.with_release(written, tag, notes)
    if text != written:
        plan.put(path, text.encode())


def _is_released(plan: Plan, tag: str) -> bool:
    if plan.changes or has_changes(plan.root, _RELEASED_PATHS):
        return False
    return git.commit_of(plan.root, f"refs/tags/{tag}") == git.commit_of(plan.root, "HEAD")


def _check_number(root: Path, tag: str) -> None:
    try:
        number = Number(tag)
    except InvalidVersion:
        number = None
    if number is None or git.ask(root, "check-ref-format", f"refs/tags/{tag}") is None:
        raise UserError(f"{tag} is not a version number. Use one like 1.0 or v1.2.3.")
    tags = version_tags(root)
    if tags and number <= max(tags):
        raise UserError(f"{tags[max(tags)]} is already released. Choose a higher version.")


def _check_minimum(root: Path, tag: str) -> None:
    minimum = tomldoc.read(root / STANDARD).get(MINIMUM)
    if minimum and Number(minimum) > Number(tag):
        message = f"{MINIMUM} is above {tag}, so no repository could meet it"
        raise tomldoc.fault(root / STANDARD, (MINIMUM,), message)


def upgrade(arguments: Namespace) -> Outcome:
    root = _root(arguments)
    with cache.lock(root):
        url, commit = upstream.recorded(root)
        source = Source(url, base=root)
        moved_to = Source(given_url(arguments.template)) if arguments.template else None
        old = source.installed(commit, moved_to)
        new = updating.destination(old, moved_to or source, arguments.ref)
        if (new.url, new.commit) == (url, old.commit):
            return Outcome([f"Already on ccsetup {old.name}."])
        compile_standard(root, new.catalog)  # The standard must still hold.
        plan = Plan(root)
        old_files = upstream.files_of(old)
        new_files = upstream.files_of(new)
        Reconciler(plan, root.joinpath, old_files, new_files, arguments.conflict).reconcile()
        upstream.record(plan, new)
        done = f"Upgraded ccsetup from {old.name} to {new.name}."
        with all_or_nothing(plan) as history:
            outcome = carry_out(plan, arguments, done, _AFTER_UPGRADE)
            if not (arguments.dry_run or plan.conflicts):
                history.commit(f"Upgrade ccsetup to {new.name}", _UPSTREAM_PATHS)
        return outcome


def _root(arguments: Namespace) -> Path:
    start = Path(arguments.directory).resolve()
    for folder in (start, *start.parents):
        if _is_template(folder):
            check_repository(folder)
            return folder
    raise UserError(f"{start} is not in an organisation's template. Run `ccsetup org init DIR`.")


def _is_template(folder: Path) -> bool:
    return (folder / STANDARD).exists() and (folder / ".git").exists()
