"""What Claude Code accepts in settings.json, and from which file."""

from collections.abc import Sequence

from ccsetup.agents.claude.settings_kinds import Either, Fault, Kind, Table
from ccsetup.agents.claude.settings_table import SETTINGS

# Managed settings can set these, and a repository's cannot.
_MANAGED_ONLY = {
    "allowAllClaudeAiMcps",
    "allowManagedHooksOnly",
    "allowManagedMcpServersOnly",
    "allowManagedPermissionRulesOnly",
    "allowNestedModelAccessUnderForceLogin",
    "allowedMarketplaces",
    "allowedProviders",
    "appendPlugins",
    "attributionProjectPolicy",
    "availableModelsMatch",
    "blockedMarketplaces",
    "claudeMd",
    "deniedModels",
    "desktopMcpServersListScope",
    "disableCommandPluginSources",
    "disableSideloadFlags",
    "disableWindowsBashCommandSplit",
    "downloadsMirrorUrl",
    "footerLinksRegexes",
    "forceLoginGatewayUrl",
    "forceLoginOrgUUID",
    "forceRemoteSettingsRefresh",
    "gatewayInternalNetworks",
    "inferenceIdpOidc",
    "lockedEffortLevel",
    "managedMcpServers",
    "managedSourcesBehavior",
    "modelPricing",
    "parentSettingsBehavior",
    "permissions.webFetchAllowRulesSkipAsk",
    "pluginRedirects",
    "pluginSuggestionMarketplaces",
    "pluginTrustMessage",
    "policyHelper",
    "prependPlugins",
    "requiredMaximumVersion",
    "requiredMinimumVersion",
    "sandbox.allowAppleEvents",
    "sandbox.allowManagedExcludedCommandsOnly",
    "sandbox.allowNestedUserNamespaces",
    "sandbox.allowNewRepositories",
    "sandbox.bwrapPath",
    "sandbox.credentials.allowPlaintextInject",
    "sandbox.credentials.awsPairs",
    "sandbox.credentials.preset",
    "sandbox.credentials.sigv4",
    "sandbox.filesystem.allowManagedReadPathsOnly",
    "sandbox.filesystem.disabled",
    "sandbox.network.allowManagedDomainsOnly",
    "sandbox.network.strictAllowlist",
    "sandbox.ripgrep",
    "sandbox.socatPath",
    "spellcheck",
    "spinnerTipsOverride.tipsFile",
    "strictKnownMarketplaces",
    "strictPluginOnlyCustomization",
    "wslInheritsWindowsSettings",
}


def faults(settings: object) -> list[Fault]:
    """Everything wrong in the value of a settings file, but for what is inside `hooks`."""
    return list(SETTINGS.faults(settings, ()))


def is_managed_only(place: Sequence[str]) -> bool:
    return ".".join(place) in _MANAGED_ONLY


def is_one_value(place: Sequence[str]) -> bool:
    """Whether a part of the table or list here, or a mix of two, could be invalid."""
    kind: Kind | None = SETTINGS
    for key in place:
        kind = kind.keys.get(key, kind.others) if isinstance(kind, Table) else None
    return isinstance(kind, Either) or (isinstance(kind, Table) and bool(kind.required))
