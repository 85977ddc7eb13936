"""Finds, without running it, why an edited script cannot run beside a new engine."""

import ast
import symtable
from collections.abc import Iterator, Mapping

from pyflakes.checker import Checker
from pyflakes.messages import UndefinedLocal, UndefinedName

from ccsetup.base.files import File
from ccsetup.repo.target import ENGINE, SCRIPTS
from ccsetup.templates.engine_zip import members_of

Modules = Mapping[str, bytes]  # Each one's source, by its dotted name.


def modules_in(rendered: Mapping[str, File]) -> Modules:
    """What a script of this install can import from it."""
    sources = {name.removeprefix(SCRIPTS): file.data for name, file in rendered.items()}
    if ENGINE in rendered:
        sources |= members_of(rendered[ENGINE].data)
        sources["runtime.py"] = sources.get("ccsetup/engine/api/__init__.py", b"")
    return {
        name.removesuffix(".py").removesuffix("/__init__").replace("/", "."): source
        for name, source in sources.items()
        if name.endswith(".py")
    }


def faults(source: bytes, old: Modules, new: Modules) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError) as error:
        yield f"it is not valid Python: {error}"
        return
    for line, module, name in _imports(tree):
        is_ours = module.partition(".")[0] in {*old, *new}
        if is_ours and not _has(new, module, name):
            wanted = f"{name} from {module}" if name else module
            yield f"line {line} imports {wanted}, which this version does not have"
    for message in Checker(tree).messages:
        if isinstance(message, UndefinedName | UndefinedLocal):
            yield f"line {message.lineno}: {message.message % message.message_args}"


def _imports(tree: ast.Module) -> Iterator[tuple[int, str, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name, "") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from ((node.lineno, node.module, alias.name) for alias in node.names)


def _has(modules: Modules, module: str, name: str) -> bool:
    if module not in modules:
        return False
    if name in ("", "*") or f"{module}.{name}" in modules:
        return True
    source = modules[module].decode(errors="replace")
    return name in symtable.symtable(source, module, "exec").get_identifiers()
