"""Commands that destroy cloud or cluster resources, buckets and hosted databases."""

from __future__ import annotations

from ccsetup.engine.hooks.guard.tools.forms import (
    CLOUD,
    DATABASE,
    HARMLESS,
    PUBLISH,
    VOLUMES,
    Form,
    each,
)
from ccsetup.engine.hooks.guard.tools.statements import sql_wipes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ccsetup.engine.shell.program import Program

# A controller or the next run makes these again.
_SHORT_LIVED = "po|pod|pods|po/*|pod/*|pods/*|job|jobs|job/*|jobs/*|rs|replicaset*|event*|lease*"
# Single items and settings, where the other `delete-` operations take a whole resource.
_SMALL_IN_AWS = (
    "delete-message*|delete-item|delete-object|delete-tags|*-tagging|delete-alarms"
    "|delete-change-set|delete-log-stream"
)
_RECURSIVE = "-r -R --recursive"


def _has_a_wildcard(program: Program) -> bool:
    return any("*" in word for word in program.arguments)


FORMS = {
    # Infrastructure as code.
    **each(
        "terraform tofu terragrunt",
        Form(CLOUD, "destroy|destroy-all"),
        Form(CLOUD, "run|run-all destroy"),
        Form(CLOUD, "... apply", needs="-destroy --destroy -replace"),
        Form(CLOUD, "workspace delete", needs="-force"),
    ),
    **each("pulumi", Form(CLOUD, "destroy|down"), Form(CLOUD, "stack rm", needs="-f --force")),
    **each("cdk cdktf helmfile", Form(CLOUD, "destroy")),
    **each("serverless sls sst", Form(CLOUD, "remove")),
    **each("sam eksctl amplify", Form(CLOUD, "delete")),
    **each("kops", Form(CLOUD, "delete", needs="-y --yes")),
    **each("azd", Form(CLOUD, "down")),
    # Clusters.
    **each(
        "kubectl oc",
        Form(HARMLESS, f"delete {_SHORT_LIVED}", unless="--all -A --all-namespaces"),
        Form(CLOUD, "delete"),
    ),
    **each("helm", Form(CLOUD, "uninstall|delete|del|un"), Form(PUBLISH, "push")),
    **each("minikube kind", Form(CLOUD, "delete")),
    **each("k3d", Form(CLOUD, "cluster delete")),
    **each("argocd", Form(CLOUD, "app|appset|proj delete")),
    **each("kafka-topics kafka-topics.sh", Form(CLOUD, needs="--delete")),
    # The large providers.
    **each(
        "aws",
        Form(CLOUD, "s3 rb"),
        Form(CLOUD, "s3 rm", needs="--recursive"),
        Form(CLOUD, "s3 sync", needs="--delete"),
        Form(HARMLESS, "s3|configure"),
        Form(HARMLESS, f"* {_SMALL_IN_AWS}"),
        Form(CLOUD, "* delete-*|batch-delete-*|terminate-*|purge-*|schedule-key-deletion"),
    ),
    **each(
        "gcloud",
        Form(HARMLESS, "config|auth|components|topic"),
        Form(CLOUD, "storage rm", needs=_RECURSIVE),
        Form(CLOUD, "storage rm", check=_has_a_wildcard),
        Form(CLOUD, "storage rsync", needs="--delete-unmatched-destination-objects"),
        Form(CLOUD, "... delete|destroy"),
    ),
    **each(
        "az",
        Form(HARMLESS, "config|extension|tag|find"),
        Form(HARMLESS, "storage blob|file|message|entity delete"),
        Form(CLOUD, "... delete|delete-batch|purge"),
    ),
    **each("bq", Form(DATABASE, "rm"), Form(DATABASE, "query", check=sql_wipes)),
    **each(
        "doctl hcloud civo exo linode-cli oci openstack runpodctl scw vastai vultr-cli",
        Form(HARMLESS, "auth|context|config"),
        Form(CLOUD, "... delete|rm|remove|destroy|terminate"),
    ),
    **each("modal", Form(VOLUMES, "volume delete")),
    # Buckets. Removing one object is everyday work.
    **each(
        "gsutil",
        Form(CLOUD, "rb"),
        Form(CLOUD, "rm", needs=_RECURSIVE),
        Form(CLOUD, "rm", check=_has_a_wildcard),
        Form(CLOUD, "rsync", needs="-d", unless="-n"),
    ),
    **each("rclone", Form(CLOUD, "purge|delete|sync", unless="-n -i --interactive")),
    **each(
        "mc s3cmd s5cmd b2 azcopy",
        Form(CLOUD, "rb|delete-bucket"),
        Form(CLOUD, "bucket delete"),
        Form(CLOUD, "rm|del|remove", needs=_RECURSIVE),
        Form(CLOUD, "rm|del|remove", check=_has_a_wildcard),
        Form(CLOUD, "mirror|sync", needs="--remove --delete --delete-removed --delete-destination"),
    ),
    # Backups and pools of storage.
    **each("restic", Form(CLOUD, "forget", unless="-n")),
    **each("borg", Form(CLOUD, "delete|prune", unless="-n")),
    **each("velero", Form(CLOUD, "backup delete")),
    **each("zfs zpool", Form(CLOUD, "destroy", unless="-n")),
    # Platforms.
    **each("convex", Form(DATABASE, "import", needs="--replace --replace-all")),
    **each(
        "fly flyctl",
        Form(VOLUMES, "vol|volume|volumes destroy|delete|rm"),
        Form(CLOUD, "destroy"),
        Form(CLOUD, "app|apps|mpg|redis|storage destroy|delete|rm"),
    ),
    **each(
        "heroku",
        Form(DATABASE, "pg:reset|pg:backups:restore"),
        Form(DATABASE, "pg:psql|psql", check=sql_wipes),
        Form(CLOUD, "destroy|*:destroy|apps:delete|addons:remove"),
    ),
    **each("vercel", Form(CLOUD, "rm|remove"), Form(CLOUD, "project|projects|domains rm|remove")),
    **each("netlify", Form(CLOUD, "sites:delete")),
    **each(
        "railway",
        Form(VOLUMES, "volume delete|remove|rm"),
        Form(CLOUD, "delete|down"),
        Form(CLOUD, "environment|project|service delete"),
    ),
    **each(
        "wrangler",
        Form(DATABASE, "d1 execute", check=sql_wipes),
        Form(CLOUD, "delete"),
        Form(CLOUD, "d1|queues|vectorize|kv:namespace|kv:bulk delete"),
        Form(CLOUD, "r2|kv|pages bucket|namespace|bulk|project delete"),
    ),
    **each(
        "firebase",
        Form(DATABASE, "database:remove"),
        Form(DATABASE, "firestore:delete", needs="-r --recursive --all-collections"),
        Form(CLOUD, "functions:delete|hosting:sites:delete|firestore:databases:delete"),
    ),
    **each(
        "turso neonctl pscale",
        Form(DATABASE, "db|database|databases|branch|branches|projects destroy|delete|reset"),
        Form(DATABASE, "db shell", check=sql_wipes),
    ),
}
