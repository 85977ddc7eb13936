"""Commands that remove volumes or virtual machines. Containers and images can be made again."""

from __future__ import annotations

from ccsetup.engine.hooks.guard.tools.forms import PUBLISH, VOLUMES, Form, each

_WITH_VOLUMES = "-v --volumes --volume"

FORMS = {
    **each(
        "docker podman nerdctl",
        Form(VOLUMES, "volume rm|remove|prune"),
        Form(VOLUMES, "system prune", needs="--volumes"),
        Form(VOLUMES, "system reset"),
        Form(VOLUMES, "machine rm|reset"),
        Form(VOLUMES, "compose down", needs=_WITH_VOLUMES),
        Form(VOLUMES, "rm", needs=_WITH_VOLUMES),
        Form(VOLUMES, "container|compose rm", needs=_WITH_VOLUMES),
        Form(PUBLISH, "push"),
        Form(PUBLISH, "image|compose|manifest push"),
        Form(PUBLISH, "... build", needs="--push"),
    ),
    **each("docker-compose podman-compose sail", Form(VOLUMES, "down|rm", needs=_WITH_VOLUMES)),
    **each("colima ddev limactl multipass", Form(VOLUMES, "delete")),
    **each("lando vagrant", Form(VOLUMES, "destroy")),
    **each("wsl", Form(VOLUMES, needs="--unregister")),
}
