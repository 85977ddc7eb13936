"""The library that the hooks' scripts call, and the dispatcher that runs them.

A repository gets this package as `engine.zip`, so it uses only the standard library of Python 3.9.
After a change here, run `python -m ccsetup.templates.engine_zip`.
"""
