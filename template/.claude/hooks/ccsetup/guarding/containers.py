"""Commands that remove container volumes. Containers and images can be made again, and pass."""

from __future__ import annotations

from guarding.forms import PUBLISH, VOLUMES, Form, each

_WITH_VOLUMES = "-v --volumes --volume"

FORMS = {
    **each(
        "docker podman nerdctl",
        Form(VOLUMES, "volume rm|remove|prune"),
        Form(VOLUMES, "system prune", needs="--volumes"),
        Form(VOLUMES, "system reset"),
        Form(VOLUMES, "machine rm|reset"),
        Form(VOLUMES, "compose down", needs=_WITH_VOLUMES),
        Form(PUBLISH, "push"),
        Form(PUBLISH, "image|compose|manifest push"),
        Form(PUBLISH, "... build", needs="--push"),
    ),
    **each("docker-compose podman-compose sail", Form(VOLUMES, "down", needs=_WITH_VOLUMES)),
    **each("colima ddev", Form(VOLUMES, "delete")),
    **each("lando", Form(VOLUMES, "destroy")),
}
