"""The real Copier, with Jinja compiling each text once.

Copier compiles every part of every path anew, which is a third of an update's time.
"""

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


if __name__ == "__main__":
    from copier.__main__ import CopierApp

    remember_compiled_texts()
    CopierApp.run()
