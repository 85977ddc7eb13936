"""The one program that Claude Code starts. Python compiles it on every call, so it stays small."""

import os
import sys

sys.path.append(os.path.dirname(os.path.abspath(__file__)))

from runtime.main import main

main(sys.argv[1:])
