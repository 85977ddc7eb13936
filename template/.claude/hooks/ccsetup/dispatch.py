"""The one program that Claude Code starts. Python compiles it on every call, so it stays small."""

import gc
import os
import sys

gc.disable()  # The process ends long before a collection would pay.
sys.path.append(os.path.dirname(os.path.abspath(__file__)))

from loading import Loader

sys.meta_path.insert(0, Loader)

from runtime.main import main

main(sys.argv[1:])
