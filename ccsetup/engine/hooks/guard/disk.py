"""The guard's rule against overwriting a disk."""

from __future__ import annotations

from ccsetup.engine.shell.arguments import Arguments
from ccsetup.engine.system.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ccsetup.engine.shell.program import Program

_DISK = Regex(r"/dev/(?:[shv]d[a-z*]|xvd[a-z]|nvme\d|mmcblk\d|r?disk\d|md\d|dm-\d|mapper/|disk/)")
_WINDOWS_DISK = Regex(r"(?i)[\\/]{2}\.[\\/](?:PhysicalDrive|Volume|[a-z]:$)")
_ERASING_VERBS = ("erase", "secureerase", "zerodisk", "randomdisk", "partitiondisk", "reformat")
_INSTEAD = "Write to an image file instead, or leave this command to the user."


def dangers(program: Program) -> Iterator[tuple[str, str]]:
    for target in (*program.writes, *_written(program)):
        if _is_disk(target, program):
            yield "disk-overwrite", f"This overwrites the disk {target}. {_INSTEAD}"


def _is_disk(target: str, program: Program) -> bool:
    # As written too, since on Windows resolving puts a drive before Git Bash's /dev.
    spellings = (target, program.scope.resolve(target))
    return bool(_WINDOWS_DISK.match(target)) or any(map(_DISK.match, spellings))


def _written(program: Program) -> list[str]:
    family = program.name.partition(".")[0].partition("_")[0]  # As in mkfs.ext4 and newfs_apfs.
    if family not in _WRITERS:
        return []
    return _WRITERS[family](Arguments(program.arguments))


def _every_operand(arguments: Arguments) -> list[str]:
    return arguments.operands


def _cp(arguments: Arguments) -> list[str]:
    return arguments.operands[-1:]


def _dd(arguments: Arguments) -> list[str]:
    return [word.removeprefix("of=") for word in arguments.operands if word.startswith("of=")]


def _diskutil(arguments: Arguments) -> list[str]:
    operands = arguments.operands
    if not operands or not operands[0].lower().startswith(_ERASING_VERBS):
        return []
    return [f"/dev/{word.removeprefix('/dev/')}" for word in operands]


def _wipefs(arguments: Arguments) -> list[str]:
    erases = arguments.has("-a", "--all", "-o", "--offset") and not arguments.has("-n", "--no-act")
    return arguments.operands if erases else []


def _sgdisk(arguments: Arguments) -> list[str]:
    erases = arguments.has("-z", "-Z", "-o", "-d", "--zap-all", "--clear", "--delete")
    return arguments.operands if erases else []


def _parted(arguments: Arguments) -> list[str]:
    erases = {"mklabel", "mktable", "rm"}.intersection(arguments.operands)
    return arguments.operands if erases else []


def _cryptsetup(arguments: Arguments) -> list[str]:
    erases = {"luksFormat", "erase", "luksErase"}.intersection(arguments.operands)
    return arguments.operands if erases else []


# For each program, the paths that it writes to.
_WRITERS: dict[str, Callable[[Arguments], list[str]]] = {
    # One name is split, or spelling checkers would fault it.
    **dict.fromkeys(("mkfs", "newfs", "mk" + "e2fs", "mkswap"), _every_operand),
    **dict.fromkeys(("shred", "blkdiscard", "tee"), _every_operand),
    "cp": _cp,
    "cryptsetup": _cryptsetup,
    "dd": _dd,
    "diskutil": _diskutil,
    "parted": _parted,
    "sgdisk": _sgdisk,
    "wipefs": _wipefs,
}
