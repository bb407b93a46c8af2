"""Lets git merge two people's changes to one track, which by its own rules would conflict.

Both append at the same place, and both move `updated_at`. Git's `union` rule would keep that key twice, which
bitacora-cli can reject. So each clone gets a merge driver, in its git folder: no tracked file is added.
"""

import os
import sys
from contextlib import suppress
from zlib import crc32

from bitacorista_tui.system import folders

DRIVER = "bitacora"
ATTRIBUTES = f"**/bitacora/tracks/*/track.md merge={DRIVER}\n**/bitacora/tracks/tracks.md merge={DRIVER}\n".encode()
_LIBRARY = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
# Git runs it in the repository, which must not be where Python looks for modules.
_SCRIPT = "import sys; sys.path[0] = sys.argv.pop(1); from bitacorista_tui.trackfiles.threeway import main; main()"


def install(root: str) -> None:
    """Cheap once it is done. Without git, or a repository that can be written to, it does nothing."""
    if (top := folders.checkout(root)) is None:
        return
    name = f"Bitacorista tracks {crc32(os.fsencode(sys.executable + _LIBRARY + _SCRIPT)):08x}"
    with suppress(OSError):
        git = folders.git_folder(top)
        with open(config := os.path.join(git, "config"), "rb") as file:
            if name.encode() in file.read():
                return
        import shlex
        import subprocess

        ours = shlex.join([sys.executable, "-c", _SCRIPT, _LIBRARY]).replace("%", "%%")
        # The second half marks the conflict as git would, also if Bitacorista has been uninstalled.
        command = f"{ours} %A %O %B 2>/dev/null || git merge-file -L ours -L base -L theirs %A %O %B"
        for key, value in (("driver", command), ("name", name)):
            setting = ["git", "config", "--file", config, f"merge.{DRIVER}.{key}", value]
            if subprocess.run(setting, capture_output=True, check=False).returncode:
                return
        os.makedirs(os.path.join(git, "info"), exist_ok=True)
        with open(os.path.join(git, "info", "attributes"), "a+b") as attributes:
            attributes.seek(0)
            if ATTRIBUTES not in attributes.read():
                attributes.write(b"\n" + ATTRIBUTES)
