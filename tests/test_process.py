"""Running a program, from a Python that has no threads, as a hook's has none."""

import sys

from support import CHECKOUT, Folder

PROGRAM = """
import sys
sys.path.insert(0, sys.argv[1])
from ccsetup.engine.system.process import run

done = run(["sh", "-c", "ls; echo oh >&2; exit 3"], "inside", 20)
assert (done.status, done.stdout, done.stderr) == (3, "a\\n", "oh\\n")
assert run("yes | head -n 1", ".", 20).stdout == "y\\n"  # No word of a broken pipe.
assert run("sleep 60 & echo left; wait", ".", 0.2).status is None
try:
    run(["./absent"], ".", 20)
except FileNotFoundError as error:
    print(error.filename, "subprocess" in sys.modules)
"""


def test_a_program_runs_without_subprocess_being_imported(tmp_path):
    folder = Folder(tmp_path)
    folder.write("inside/a", "")
    done = folder.spawn(sys.executable, "-ISB", "-c", PROGRAM, CHECKOUT)
    assert done.out == "./absent False\n"
