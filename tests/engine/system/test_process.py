"""Running a program under a time limit."""

import pytest

from ccsetup.engine.system.process import run


def test_a_list_is_run_directly_with_its_streams_apart(tmp_path):
    done = run(["sh", "-c", "cat; ls; echo oh >&2; exit 3"], str(tmp_path), 20, b"in\n")
    assert done == (3, "in\nhome\n", "oh\n")


def test_a_closed_pipe_ends_a_program_without_a_word():
    assert run("yes | head -n 1", ".", 20).stdout == "y\n"


def test_a_command_that_takes_too_long_is_ended_with_its_children():
    assert run("sleep 60 & echo left; wait", ".", 0.2).status is None


def test_a_missing_program_is_named():
    with pytest.raises(FileNotFoundError, match="absent"):
        run(["./absent"], ".", 20)
