"""A program in a real pseudo-terminal of 80 columns."""

import os
import time

import pexpect
import pyte
import pytest

ENTER, SPACE, DOWN, CTRL_C = "\r", " ", "\x1b[B", "\x03"
_PATIENCE = 60


class Terminal:
    def __init__(self, words, cwd, rows=100, **env):
        if os.name == "nt":
            pytest.skip("Windows has no pseudo-terminal for pexpect")
        self.screen = pyte.Screen(80, rows)
        self.raw = b""
        self._stream = pyte.ByteStream(self.screen)
        program, *arguments = map(str, words)
        env = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "80", **env}
        self._child = pexpect.spawn(program, arguments, cwd=cwd, env=env, dimensions=(rows, 80))
        self.screen.write_process_input = self._child.send  # Answers "where is the cursor?".

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._child.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def _read_until(self, is_enough):
        """False if the program ended first."""
        deadline = time.monotonic() + _PATIENCE
        while not is_enough():
            try:
                data = self._child.read_nonblocking(65536, max(deadline - time.monotonic(), 0))
            except pexpect.EOF:
                return False
            except pexpect.TIMEOUT:
                self._child.close(force=True)
                raise AssertionError(f"Stuck at:\n{self.text}") from None
            self.raw += data
            self._stream.feed(data)
        return True

    def at(self, text, *keys):
        """Wait for `text`, then type."""
        assert self._read_until(lambda: text in self.text), self.text
        for key in keys:
            self._child.send(key)
        return self

    def finish(self):
        self._read_until(lambda: False)
        self._child.close()
        return self._child.exitstatus
