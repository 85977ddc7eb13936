"""The released versions of this project."""

import os
import shutil
import sys

from ccsetup.templates.packing import TEMPLATE_PATHS
from support import QUICK_COPIER, Template

RELEASES = {
    "format 1": "300018de7720d6b4a091f654746661c53dfcdb4b",
    "format 2": "97d956730bf0096c1b307e05a8ef289d994d5b57",
}


class Release(Template):
    """A checkout of this project at a released commit."""

    def ccsetup(self, folder, *words):
        # The releases have a cache of their own: nothing that today's ccsetup left may help them.
        cache = f"{os.environ['CCSETUP_CACHE_DIR']} of releases"
        env = {"PYTHONPATH": str(self.root), "CCSETUP_CACHE_DIR": cache}
        return folder.spawn(sys.executable, QUICK_COPIER, "--ccsetup", *words, env=env)

    def catch_up(self, stock):
        self.git("rm", "-rq", "--ignore-unmatch", *TEMPLATE_PATHS)
        ignored = shutil.ignore_patterns(".git")
        shutil.copytree(stock.root, self.root, ignore=ignored, dirs_exist_ok=True)
        self.fix("dispatch.py")
