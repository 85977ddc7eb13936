"""The files that code on a command line writes, where it spells out their paths. None is run."""

from __future__ import annotations

import ast
import posixpath
import re
import warnings
from collections.abc import Iterator

from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.shell.program import Program

_PATH_METHODS = ("write_text", "write_bytes", "touch", "unlink", "rename", "replace")
# For each function, the positions of the paths that it changes.
_FUNCTIONS = {
    **dict.fromkeys(("os.remove", "os.unlink", "os.truncate", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("shutil.copy", "shutil.copy2", "shutil.copyfile"), (1,)),
    **dict.fromkeys(("os.rename", "os.replace", "shutil.move"), (0, 1)),
}
_JOINS = ("Path", "pathlib.Path", "os.path.join", "str")
# JavaScript and Ruby, which the standard library cannot parse.
_WRITING_CALL = re.compile(
    r"\b(?:(?:writeFile|appendFile|unlink|rm)(?:Sync)?|(?:File|Bun)\.(?:write|delete))"
    r"""\(\s*(["'`])([^"'`$\n]+)\1\s*[,)]"""
)


def written_paths(program: Program) -> list[str]:
    arguments = Arguments(program.arguments, "-c -e -p --eval -W -X", stop_at_operand=True)
    reads_input = arguments.operands[:1] in ([], ["-"])
    code = arguments.value("-c", "-e", "-p", "--eval") or (program.stdin if reads_input else "")
    if not program.name.startswith("python"):
        return [call[2] for call in _WRITING_CALL.finditer(code or "")]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _PythonWrites(ast.parse(code or "")).paths
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


class _PythonWrites(ast.NodeVisitor):
    def __init__(self, tree: ast.AST) -> None:
        self.paths: list[str] = []
        self._variables: dict[str, str] = {}
        self.visit(tree)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.generic_visit(node)
        for target in node.targets:
            self._variables[ast.unparse(target)] = self._path(node.value)

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        self.paths += filter(None, map(self._path, _written_by(node)))

    def _path(self, node: ast.expr) -> str:
        """Empty unless the code spells it out."""
        if isinstance(node, ast.Constant):
            return node.value if isinstance(node.value, str) else ""
        if isinstance(node, ast.Name):
            return self._variables.get(node.id, "")
        parts = []
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
            parts = [self._path(node.left), self._path(node.right)]
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(_JOINS):
            parts = [self._path(argument) for argument in node.args]
        return posixpath.join(*parts) if parts and all(parts) else ""


def _written_by(call: ast.Call) -> Iterator[ast.expr]:
    name = ast.unparse(call.func)
    if name in _FUNCTIONS:
        yield from (call.args[at] for at in _FUNCTIONS[name] if at < len(call.args))
    elif name in ("open", "io.open", "codecs.open"):
        yield from call.args[:1] if _opens_to_write(call, call.args[1:2]) else []
    elif isinstance(call.func, ast.Attribute):
        method = call.func.attr
        is_of_a_text = method == "replace" and len(call.args) > 1
        if method == "open" and _opens_to_write(call, call.args[:1]):
            yield call.func.value
        elif method in _PATH_METHODS and not is_of_a_text:
            yield call.func.value
            yield from call.args if method in ("rename", "replace") else []


def _opens_to_write(call: ast.Call, positional: list[ast.expr]) -> bool:
    modes = [*positional, *(each.value for each in call.keywords if each.arg == "mode")]
    texts = [str(mode.value) for mode in modes if isinstance(mode, ast.Constant)]
    return any(letter in text for text in texts for letter in "wax+")
