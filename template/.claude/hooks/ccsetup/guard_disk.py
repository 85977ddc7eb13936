"""The guard's rule against overwriting a disk."""

from __future__ import annotations

from runtime.arguments import Arguments
from runtime.fast import Regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from runtime.programs import Program

_DISK = Regex(r"/dev/(?:[shv]d[a-z*]|xvd[a-z]|nvme\d|mmcblk\d|r?disk\d|md\d|dm-\d|mapper/|disk/)")
_WRITERS = ("mkfs", "newfs", "mke2fs", "mkswap", "shred", "blkdiscard", "tee")
_ERASING_VERBS = ("erase", "secureerase", "zerodisk", "randomdisk", "partitiondisk", "reformat")
_INSTEAD = "Write to an image file instead, or leave this command to the user."


def dangers(program: Program) -> Iterator[tuple[str, str]]:
    for target in (*program.writes, *_written(program)):
        if _DISK.match(program.scope.resolve(target)):
            yield "disk-overwrite", f"This would lose all that is on the disk {target}. {_INSTEAD}"


def _written(program: Program) -> list[str]:
    name, arguments = program.name, Arguments(program.arguments)
    operands = arguments.operands
    if name == "dd":
        return [word[3:] for word in operands if word.startswith("of=")]
    if name == "cp":
        return operands[-1:]
    if name == "diskutil" and operands and operands[0].lower().startswith(_ERASING_VERBS):
        return [f"/dev/{word.removeprefix('/dev/')}" for word in operands]
    erases = {
        "wipefs": arguments.has("-a", "--all", "-o", "--offset") and not arguments.has("-n"),
        "sgdisk": arguments.has("-z", "-Z", "-o", "-d", "--zap-all", "--clear", "--delete"),
        "parted": bool({"mklabel", "mktable", "rm"} & set(operands)),
        "cryptsetup": bool({"luksFormat", "erase", "luksErase"} & set(operands)),
    }
    family = name.partition(".")[0].partition("_")[0]  # As in mkfs.ext4 and newfs_apfs.
    return operands if family in _WRITERS or erases.get(name) else []
