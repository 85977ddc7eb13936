"""Run each as a module, from the checkout: python -m benchmarks.NAME --help"""

import ccsetup  # noqa: F401  Puts the hooks on the import path.
