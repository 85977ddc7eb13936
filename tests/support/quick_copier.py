"""The real Copier, with Jinja compiling each text once and YAML parsing each included file once.

Copier compiles every part of every path anew, which is a third of an update's time. Parsing the
catalog is half of a render's.
"""

import copy
import runpy
import sys

import yaml
from jinja2 import Environment


def remember_compiled_texts():
    compile_anew = Environment.compile
    compiled = {}

    def compile_once(environment, source, name=None, *more, **options):
        key = (type(environment), source, name)
        if key not in compiled:
            compiled[key] = compile_anew(environment, source, name, *more, **options)
        return compiled[key]

    Environment.compile = compile_once


def remember_included_files():
    load_anew = yaml.load_all
    loaded = {}

    def load_once(stream, Loader):
        if not isinstance(stream, bytes):  # Copier gives an included file as bytes.
            return load_anew(stream, Loader)
        if stream not in loaded:
            loaded[stream] = list(load_anew(stream, Loader))
        return copy.deepcopy(loaded[stream])

    yaml.load_all = load_once


if __name__ == "__main__":
    remember_compiled_texts()
    remember_included_files()
    if sys.argv[1] == "--ccsetup":  # The release that PYTHONPATH names.
        del sys.argv[1]
        runpy.run_module("ccsetup", run_name="__main__")
    else:
        runpy.run_module("copier", run_name="__main__")
