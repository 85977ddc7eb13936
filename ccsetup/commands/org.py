"""`ccsetup org`."""

import tempfile
from argparse import Namespace
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

import tomlkit
from packaging.version import InvalidVersion
from packaging.version import Version as Number

from ccsetup.base import cache, files, git, tomldoc
from ccsetup.base.errors import UserError
from ccsetup.base.files import File
from ccsetup.base.jsondoc import Document
from ccsetup.changes import updating
from ccsetup.changes.plan import Plan
from ccsetup.changes.reconcile import reconcile
from ccsetup.commands.test import problems
from ccsetup.commands.writing import carry_out
from ccsetup.org import upstream
from ccsetup.org.standard import COMPILED, COMPILED_HOOKS, HOOKS, STANDARD, compile_standard
from ccsetup.org.trial import try_template
from ccsetup.templates.packing import TEMPLATE_PATHS
from ccsetup.templates.source import CATALOG, Source, first_version, given_url, version_tags
from ccsetup.ui.outcome import Outcome, Styled, count
from runtime.catalog import Catalog

_IGNORED = b"__pycache__/\n"


def init(arguments: Namespace) -> Outcome:
    root = Path(arguments.directory, arguments.folder).resolve()
    with cache.lock(root):
        if (root / STANDARD).exists() and git.commit_of(root, "HEAD") and (root / ".git").exists():
            return Outcome([f"{root} is already an organisation's template."])
        version = first_version(arguments.template, arguments.ref)
        ours = resources.files("ccsetup.org")
        standard = tomlkit.parse((ours / STANDARD).read_text(encoding="utf-8"))
        standard["name"] = arguments.name or root.name
        own = {STANDARD: File(tomlkit.dumps(standard).encode())}
        with tempfile.TemporaryDirectory() as scratch:
            files.write_folder(Path(scratch), own)
            own |= compile_standard(Path(scratch), version.catalog)
        own |= {"README.md": File((ours / "README.md").read_bytes()), ".gitignore": File(_IGNORED)}
        own |= {f"{HOOKS}/.gitkeep": File(b""), ".gitattributes": File(b"* text=auto eol=lf\n")}
        plan = Plan(root)
        for name, file in (upstream.files_of(version) | own).items():
            plan.put(root / name, file)
        upstream.record(plan, version)
        for path, change in plan.changes.items():
            if change.before is not None:
                raise UserError(f"{path} is in the way. Choose an empty folder.")
        outcome = carry_out(plan, arguments, "")
        if arguments.dry_run:
            return outcome
        if not (root / ".git").exists():
            git.run(root, "init", "--quiet", "--initial-branch=main")
        paths = [*TEMPLATE_PATHS, *own, upstream.RECORD]
        _commit(root, f"Start from ccsetup {version.name}", paths)
    advice = (
        f"Edit {STANDARD}, put hooks of your own in {HOOKS}/, and run `ccsetup org release 1.0`."
    )
    return Outcome([Styled(f"Made {root}.", "good"), advice])


def release(arguments: Namespace) -> Outcome:
    root, tag = _root(arguments), arguments.number
    with cache.lock(root):
        plan = _release_plan(root, tag)
        paths = [*TEMPLATE_PATHS, STANDARD, COMPILED, HOOKS, upstream.RECORD]
        is_changed = plan.changes or git.run(root, "status", "--porcelain", "--", *paths)
        tagged = git.commit_of(root, f"refs/tags/{tag}")
        if not is_changed and tagged == git.commit_of(root, "HEAD"):
            return Outcome([f"{tag} is already released."])
        _check_number(root, tag)
        verdicts = try_template(_template_after(plan))
        if failed := [each for each in verdicts if each.problem]:
            return Outcome(
                [*problems(failed), "The sample repository failed; nothing was released."], status=1
            )
        outcome = carry_out(plan, arguments, "")
        if arguments.dry_run:
            return outcome
        _commit(root, f"Release {tag}", paths)
        git.run(
            root, "tag", "--annotate", "--message", f"Release {tag}", tag, env=git.authorship(root)
        )
    done = f"Released {tag}; a sample repository passed {count(len(verdicts), 'case')}."
    return Outcome([Styled(done, "good"), "Publish it with `git push --follow-tags`."])


def _release_plan(root: Path, tag: str) -> Plan:
    plan = Plan(root)
    catalog = Catalog(Document(files.read(root / CATALOG), root / CATALOG).get())
    compiled = compile_standard(root, catalog)
    for name in {**files.read_folder(root / COMPILED_HOOKS, COMPILED_HOOKS), **compiled}:
        plan.put(root / name, compiled.get(name))
    standard = tomldoc.read(root / STANDARD)
    if standard.get("version") != tag:
        standard["version"] = tag
        plan.put(root / STANDARD, tomlkit.dumps(standard).encode())
    return plan


def _template_after(plan: Plan) -> dict[str, File]:
    found = {name: File(files.read(plan.root / name) or b"") for name in ("copier.yml", COMPILED)}
    for folder in ("jinja", "template"):
        found |= files.read_folder(plan.root / folder, f"{folder}/")
    after = found | {plan.name(path): change.after for path, change in plan.changes.items()}
    return {name: file for name, file in after.items() if file}


def _check_number(root: Path, tag: str) -> None:
    try:
        number = Number(tag)
    except InvalidVersion:
        number = None
    if number is None or git.ask(root, "check-ref-format", f"refs/tags/{tag}") is None:
        raise UserError(f"{tag} is no version that Copier follows. Use one like 1.0 or v1.2.3.")
    tags = version_tags(root)
    if tags and number <= max(tags):
        raise UserError(f"{tags[max(tags)]} is already released. Choose a higher version.")


def upgrade(arguments: Namespace) -> Outcome:
    root = _root(arguments)
    with cache.lock(root):
        url, commit = upstream.recorded(root)
        source = Source(url)
        old = source.installed(commit)
        source = Source(given_url(arguments.template)) if arguments.template else source
        new = updating.destination(old, source, arguments.ref)
        if (new.url, new.commit) == (old.url, old.commit):
            return Outcome([f"Already on ccsetup {old.name}."])
        plan, sides = Plan(root), (upstream.files_of(old), upstream.files_of(new))
        compile_standard(root, new.catalog)  # The standard must still hold.
        reconcile(plan, root.joinpath, *sides, arguments.conflict)
        upstream.record(plan, new)
        done = f"Upgraded ccsetup from {old.name} to {new.name}."
        outcome = carry_out(
            plan, arguments, done, "Teams get it with `ccsetup org release VERSION`."
        )
        if not (arguments.dry_run or outcome.status):
            _commit(root, f"Upgrade ccsetup to {new.name}", [*TEMPLATE_PATHS, upstream.RECORD])
        return outcome


def _root(arguments: Namespace) -> Path:
    start = Path(arguments.directory).resolve()
    for folder in (start, *start.parents):
        if (folder / STANDARD).exists() and (folder / ".git").exists():
            return folder
    raise UserError(f"{start} is not in an organisation's template. Run `ccsetup org init DIR`.")


def _commit(root: Path, message: str, paths: Iterable[str]) -> None:
    """These paths and no others, whatever a global ignore file says of `.claude`."""
    named = [*(path for path in paths if (root / path).exists()), ":!*.pyc"]
    git.run(root, "add", "--all", "--force", "--", *named)
    command = ("commit", "--quiet", "--allow-empty", "--message", message, "--", *named)
    git.run(root, *command, env=git.authorship(root))
