"""Every start-up trick, in one place.

Hooks run on each tool call, and importing `json` or `re` takes as long as starting Python. So on
the path where there is nothing to report:

- JSON is read by the C scanner that `json` itself uses (`loads`);
- regular expressions are compiled once and kept on disk, like bytecode (`Regex`);
- a hook's script is compiled once too, and no bytecode goes into the project (`compile_script`);
- git, which undo asks three times around most commands, starts without `subprocess` (`spawn`);
- the process ends without tearing the interpreter down (`finish`);
- `typing` is imported for the type checker only, and `subprocess` and its like inside the
  function that needs them. A test holds the quiet path to this.

The first two use CPython's private modules, and fall back on the public ones.
"""

from __future__ import annotations

import marshal
import os
import stat
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from re import Match, Pattern
    from types import CodeType
    from typing import IO, Any, NoReturn, TypeVar

    _Value = TypeVar("_Value")


class _ScannerOptions:
    strict = True
    object_hook = None
    array_hook = None  # From Python 3.15.
    parse_int = int
    parse_float = parse_constant = float

    def __init__(self, object_pairs_hook: Any) -> None:
        self.object_pairs_hook = object_pairs_hook


def loads(text: str, object_pairs_hook: Any = None) -> Any:
    """`json.loads`, which is imported only to explain an error."""
    try:
        document = text.strip(" \t\r\n")
        scan = __import__("_json").make_scanner(_ScannerOptions(object_pairs_hook))
        value, end = scan(document, 0)
        if end == len(document):
            return value
    except Exception:
        pass
    import json

    return json.loads(text, object_pairs_hook=object_pairs_hook)


def dumps(value: object) -> str:
    """`json.dumps`, by the C encoder that `json` itself uses."""
    try:
        engine = __import__("_json")
        quote = engine.encode_basestring_ascii
        encode = engine.make_encoder({}, None, quote, None, ": ", ", ", False, False, True)
        return "".join(encode(value, 0))
    except Exception:
        import json

        return json.dumps(value)


def open_regular(path: str) -> IO[bytes]:
    """Raises OSError for anything but a regular file, since a pipe might never end."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise OSError(f"{path} is not a regular file")
    return open(path, "rb")


def read_bytes(path: str, most: int = -1) -> bytes:
    with open_regular(path) as file:
        return file.read(most)


def read_json(path: str, object_pairs_hook: Any = None) -> Any:
    text = read_bytes(path).decode().removeprefix("\ufeff")
    try:
        return loads(text, object_pairs_hook)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


class Regex:
    """A regular expression that costs nothing until used. Write flags inline, as in `(?im)`."""

    def __init__(self, source: str) -> None:
        self.source = source

    @property
    def compiled(self) -> Pattern[str]:
        if self.source not in _compiled:
            _compiled[self.source] = _compile(self.source)
        return _compiled[self.source]

    def is_valid(self) -> bool:
        try:
            self.search("")
        except Exception:  # To name `re.error` would import `re`.
            return False
        return True

    def search(self, text: str, start: int = 0, end: int = sys.maxsize) -> Match[str] | None:
        return self.compiled.search(text, start, end)

    def match(self, text: str, start: int = 0, end: int = sys.maxsize) -> Match[str] | None:
        return self.compiled.match(text, start, end)

    def fullmatch(self, text: str) -> Match[str] | None:
        return self.compiled.fullmatch(text)

    def finditer(self, text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[Match[str]]:
        return self.compiled.finditer(text, start, end)

    def sub(self, replacement: str | Callable[[Match[str]], str], text: str) -> str:
        return self.compiled.sub(replacement, text)


# Beside this module's bytecode, wherever Python keeps that.
_CACHE = os.path.dirname(sys.modules["_frozen_importlib_external"].cache_from_source(__file__))
_PROGRAMS_FILE = os.path.join(_CACHE, f"re-{sys.hexversion:x}")
_CHECKSUM_PRIME = 2**61 - 1
_MOST_PROGRAMS = 2000
_compiled: dict[str, Pattern[str]] = {}
_programs: dict[str, bytes] = {}
_new_programs: dict[str, bytes] = {}


def _compile(source: str) -> Pattern[str]:
    try:
        if not _programs:
            with open(_PROGRAMS_FILE, "rb") as file:
                _programs.update(marshal.loads(file.read()))
        program = marshal.loads(_programs[source])
        pattern: Pattern[str] = __import__("_sre").compile(*program)
    except Exception:
        pattern = _compile_and_record(source)
    return pattern


def _compile_and_record(source: str) -> Pattern[str]:
    """Compile with `re`, and note the program that it hands to the matching engine."""
    import re

    engine: Any = sys.modules["_sre"]
    build = engine.compile

    def record(text: str, flags: int, code: list[int], *groups: Any) -> Any:
        if text == source:
            plain_code = [int(operation) for operation in code]  # Marshal takes no subclass.
            _new_programs[source] = marshal.dumps((text, int(flags), plain_code, *groups))
        return build(text, flags, code, *groups)

    engine.compile = record
    try:
        return re.compile(source)
    finally:
        engine.compile = build


def finish() -> NoReturn:
    """Keep new regular expressions for the next call, and exit at once."""
    if _new_programs:
        _save_programs()
    os._exit(0)


def _save_programs() -> None:
    if len(_programs) >= _MOST_PROGRAMS:
        _programs.clear()
    _programs.update(_new_programs)
    _keep(_PROGRAMS_FILE, _programs)


def compile_script(path: str) -> CodeType:
    source = read_bytes(path)
    folder, name = os.path.split(path)
    slot = checksum(folder)[-2:]  # So that scratch folders cannot fill the cache.
    cached = os.path.join(_CACHE, f"{name}-{slot}-{sys.hexversion:x}")
    try:
        with open(cached, "rb") as file:
            kept: tuple[str, bytes, CodeType] = marshal.loads(file.read())
        if kept[:2] == (path, source):
            return kept[2]
    except Exception:
        pass
    code = compile(source, path, "exec", dont_inherit=True)
    _keep(cached, (path, source, code))
    return code


def checksum(text: str) -> str:
    """For a file's name. `hashlib` takes longer to import than a whole call may."""
    return f"{int.from_bytes(text.encode(errors='replace'), 'big') % _CHECKSUM_PRIME:x}"


def _keep(path: str, value: Any) -> None:
    draft = f"{path}.{os.getpid()}"
    try:
        os.makedirs(_CACHE, exist_ok=True)
        with open(draft, "wb") as file:
            file.write(marshal.dumps(value))
        os.replace(draft, path)
    except OSError:
        pass  # With nowhere to write, a call is slower, and no less correct.


def has_alarm() -> bool:
    return hasattr(__import__("_signal"), "setitimer")  # Windows has none.


def set_alarm(seconds: float, handler: Callable[..., None]) -> None:
    """Call `handler` after `seconds`, or never for 0. `signal` would import `enum`."""
    signals = __import__("_signal")
    if has_alarm():
        signals.signal(signals.SIGALRM, handler)
        signals.setitimer(signals.ITIMER_REAL, seconds)
    else:
        from ccsetup.engine.system.timer import interrupt_after

        signals.signal(signals.SIGINT, handler)
        interrupt_after(seconds)


def within(seconds: float, work: Callable[[], _Value]) -> _Value:
    """Raises TimeoutError once `work` has used that much CPU time. Windows cannot measure that."""
    signals = __import__("_signal")
    if not hasattr(signals, "setitimer"):
        return work()
    signals.signal(signals.SIGVTALRM, _time_out)
    signals.setitimer(signals.ITIMER_VIRTUAL, seconds)
    try:
        return work()
    finally:
        signals.setitimer(signals.ITIMER_VIRTUAL, 0)


def _time_out(*_: object) -> None:
    raise TimeoutError


def can_spawn() -> bool:
    return hasattr(os, "posix_spawnp")  # Windows cannot.


def spawn(words: list[str], env: dict[str, str], seconds: float) -> tuple[int, bytes, bytes]:
    """A program's exit status, output and errors. Raises TimeoutError after `seconds`."""
    from select import select

    (out, out_end), (err, err_end) = os.pipe(), os.pipe()
    printed = {out: bytearray(), err: bytearray()}
    streams = [(os.POSIX_SPAWN_DUP2, out_end, 1), (os.POSIX_SPAWN_DUP2, err_end, 2)]
    with open(out), open(err):
        with open(out_end, "w"), open(err_end, "w"):
            child = os.posix_spawnp(words[0], words, env, file_actions=streams)
        end, waiting = time.monotonic() + seconds, [out, err]
        try:
            while waiting:
                ready = select(waiting, [], [], max(end - time.monotonic(), 0))[0]
                if not ready:
                    raise TimeoutError
                part = os.read(ready[0], 1 << 16)
                printed[ready[0]] += part
                waiting = [each for each in waiting if part or each != ready[0]]
        finally:
            if waiting:
                os.kill(child, __import__("_signal").SIGKILL)
            status = os.waitpid(child, 0)[1]
    return os.waitstatus_to_exitcode(status), bytes(printed[out]), bytes(printed[err])
