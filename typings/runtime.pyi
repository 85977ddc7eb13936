# For the type checker: the dispatcher gives hooks the API under the name `runtime`.
from ccsetup.engine.api import *  # noqa: F403
