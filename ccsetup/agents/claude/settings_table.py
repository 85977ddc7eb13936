"""The keys of settings.json and their kinds, as of Claude Code 2.1.358."""

from ccsetup.agents.claude.settings_kinds import (
    ANY,
    COUNT,
    FLAG,
    NUMBER,
    PATH,
    PORT,
    RULES,
    SHARE,
    SOME_SHARE,
    SOME_TEXTS,
    TEXT,
    TEXTS,
    VARIABLE,
    WHOLE,
    Either,
    ListOf,
    OneOf,
    Table,
    map_of,
)

_PERMISSIONS = Table(
    {
        "allow": RULES,
        "deny": RULES,
        "ask": RULES,
        "defaultMode": OneOf(
            "acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"
        ),
        "disableBypassPermissionsMode": OneOf("disable"),
        "blockReadsOutsideWorkingDirectories": FLAG,
        "blockWritesOutsideWorkingDirectories": FLAG,
        "blockReadsExemptPaths": TEXTS,
        "workingDirectoriesAsGiven": TEXTS,
        "workingDirectoriesExclude": TEXTS,
        "disableAutoMode": OneOf("disable"),
        "denyInsteadOfPrompting": FLAG,
        "webFetchAllowRulesSkipAsk": FLAG,
        "additionalDirectories": TEXTS,
    }
)

_MCP_SERVER = Table({"serverName": TEXT, "serverCommand": SOME_TEXTS, "serverUrl": TEXT})

_PLUGIN_SOURCE = Either(
    TEXT,
    Table(
        {"source": OneOf("npm"), "package": TEXT, "version": TEXT, "registry": TEXT},
        required=("source", "package"),
    ),
    Table(
        {"source": OneOf("url"), "url": TEXT, "ref": TEXT, "sha": TEXT}, required=("source", "url")
    ),
    Table(
        {"source": OneOf("github"), "repo": TEXT, "ref": TEXT, "sha": TEXT},
        required=("source", "repo"),
    ),
    Table(
        {"source": OneOf("git-subdir"), "url": TEXT, "path": TEXT, "ref": TEXT, "sha": TEXT},
        required=("source", "url", "path"),
    ),
    Table({"source": OneOf("archive"), "url": TEXT, "sha256": TEXT}, required=("source", "url")),
    Table(
        {
            "source": OneOf("command"),
            "command": TEXT,
            "timeout": NUMBER,
            "mode": OneOf("copy", "link"),
        },
        required=("source", "command"),
    ),
    Table({"source": OneOf("unsupported"), "error": TEXT}, required=("source",)),
)

_MARKETPLACE_SOURCE = Either(
    Table(
        {"source": OneOf("url"), "url": TEXT, "headers": map_of(TEXT), "headersHelper": TEXT},
        required=("source", "url"),
    ),
    Table(
        {
            "source": OneOf("github"),
            "repo": TEXT,
            "ref": TEXT,
            "path": TEXT,
            "sparsePaths": TEXTS,
            "skipLfs": FLAG,
        },
        required=("source", "repo"),
    ),
    Table(
        {
            "source": OneOf("git"),
            "url": TEXT,
            "ref": TEXT,
            "path": TEXT,
            "sparsePaths": TEXTS,
            "skipLfs": FLAG,
        },
        required=("source", "url"),
    ),
    Table(
        {"source": OneOf("npm"), "package": TEXT, "version": TEXT, "registry": TEXT},
        required=("source", "package"),
    ),
    Table({"source": OneOf("file"), "path": TEXT}, required=("source", "path")),
    Table({"source": OneOf("directory"), "path": TEXT}, required=("source", "path")),
    Table({"source": OneOf("skills-dir")}, required=("source",)),
    Table(
        {"source": OneOf("hostPattern"), "hostPattern": TEXT}, required=("source", "hostPattern")
    ),
    Table(
        {"source": OneOf("pathPattern"), "pathPattern": TEXT}, required=("source", "pathPattern")
    ),
    Table(
        {
            "source": OneOf("settings"),
            "name": TEXT,
            "plugins": ListOf(
                Table(
                    {
                        "name": TEXT,
                        "source": _PLUGIN_SOURCE,
                        "description": TEXT,
                        "version": TEXT,
                        "strict": FLAG,
                        "engines": map_of(ANY),
                        "headers": map_of(TEXT),
                        "headersHelper": TEXT,
                    },
                    required=("name", "source"),
                )
            ),
            "owner": Table({"name": TEXT, "email": TEXT, "url": TEXT}, required=("name",)),
        },
        required=("source", "name", "plugins"),
    ),
)

_MARKETPLACE = Table(
    {
        "source": _MARKETPLACE_SOURCE,
        "installLocation": TEXT,
        "autoUpdate": FLAG,
        "pluginDigests": map_of(TEXTS),
    },
    required=("source",),
)

_ONE_OR_MORE = Either(TEXT, SOME_TEXTS)

_NETWORK_RULE = Table(
    {
        "domain": _ONE_OR_MORE,
        "access": OneOf("write"),
        "path": _ONE_OR_MORE,
        "when": TEXT,
        "unless": ListOf(
            Either(
                TEXT,
                Table(
                    {"domain": _ONE_OR_MORE, "path": _ONE_OR_MORE, "when": TEXT, "mutations": TEXTS}
                ),
            )
        ),
        "reason": TEXT,
        "yesLasts": OneOf("request", "session"),
        "yesCovers": _ONE_OR_MORE,
    },
    required=("domain",),
)

_NETWORK = Table(
    {
        "covers": OneOf("commands", "everything"),
        "allowedDomains": TEXTS,
        "deniedDomains": TEXTS,
        "allow": ListOf(
            Either(
                TEXT,
                Table(
                    {
                        "domain": _ONE_OR_MORE,
                        "access": OneOf("read"),
                        "path": _ONE_OR_MORE,
                        "when": TEXT,
                    },
                    required=("domain",),
                ),
            )
        ),
        "ask": ListOf(Either(TEXT, _NETWORK_RULE)),
        "deny": ListOf(Either(TEXT, _NETWORK_RULE)),
        "trustGitOverSsh": TEXTS,
        "strictAllowlist": FLAG,
        "allowManagedDomainsOnly": FLAG,
        "allowUnixSockets": TEXTS,
        "allowAllUnixSockets": FLAG,
        "allowLocalBinding": FLAG,
        "allowLocalPorts": ListOf(PORT),
        "allowMachLookup": TEXTS,
        "httpProxyPort": NUMBER,
        "socksProxyPort": NUMBER,
        "tlsTerminate": Table(
            {
                "caCertPath": PATH,
                "caKeyPath": PATH,
                "excludeDomains": TEXTS,
                "onlyWhereNeeded": FLAG,
                "extraCaCertPaths": ListOf(PATH),
            }
        ),
    }
)

_FILESYSTEM = Table(
    {
        "allowWrite": TEXTS,
        "denyWrite": TEXTS,
        "denyRead": TEXTS,
        "allowRead": TEXTS,
        "allowManagedReadPathsOnly": FLAG,
        "allow": ListOf(Either(TEXT, Table({"path": _ONE_OR_MORE}, required=("path",)))),
        "deny": ListOf(
            Either(
                TEXT, Table({"path": _ONE_OR_MORE, "access": OneOf("write")}, required=("path",))
            )
        ),
        "ask": ListOf(
            Either(
                TEXT,
                Table(
                    {
                        "path": _ONE_OR_MORE,
                        "access": OneOf("write"),
                        "reason": TEXT,
                        "yesLasts": OneOf("session"),
                    },
                    required=("path",),
                ),
            )
        ),
        "disabled": FLAG,
    }
)

_CREDENTIALS = Table(
    {
        "preset": OneOf("standard", "none"),
        "files": ListOf(
            Table(
                {
                    "path": PATH,
                    "mode": OneOf("deny", "mask"),
                    "extract": TEXT,
                    "onExtractNoMatch": OneOf("warn", "deny", "error"),
                    "decode": OneOf("jwt"),
                    "maskClaims": TEXTS,
                    "maskDuplicates": FLAG,
                    "injectHosts": TEXTS,
                },
                required=("path", "mode"),
            )
        ),
        "envVars": ListOf(
            Table(
                {
                    "name": VARIABLE,
                    "mode": OneOf("deny", "mask"),
                    "extract": TEXT,
                    "onExtractNoMatch": OneOf("warn", "deny", "error"),
                    "decode": OneOf("jwt"),
                    "maskClaims": TEXTS,
                    "injectHosts": TEXTS,
                },
                required=("name", "mode"),
            )
        ),
        "allowPlaintextInject": FLAG,
        "awsPairs": ListOf(
            Table(
                {
                    "accessKeyIdVar": VARIABLE,
                    "secretAccessKeyVar": VARIABLE,
                    "sessionTokenVar": VARIABLE,
                },
                required=("accessKeyIdVar", "secretAccessKeyVar"),
            )
        ),
        "sigv4": Table(
            {
                "streaming": OneOf("deny", "passthrough"),
                "presigned": OneOf("deny", "passthrough"),
                "sigv4a": OneOf("deny", "passthrough"),
            }
        ),
    }
)

_SANDBOX = Table(
    {
        "enabled": FLAG,
        "failIfUnavailable": FLAG,
        "autoAllowBashIfSandboxed": FLAG,
        "allowUnsandboxedCommands": FLAG,
        "network": _NETWORK,
        "filesystem": _FILESYSTEM,
        "credentials": _CREDENTIALS,
        "ignoreViolations": map_of(TEXTS),
        "enableWeakerNestedSandbox": FLAG,
        "allowNestedUserNamespaces": FLAG,
        "allowNewRepositories": FLAG,
        "enableWeakerNetworkIsolation": FLAG,
        "allowAppleEvents": FLAG,
        "limits": OneOf("all", "network"),
        "excludedCommands": TEXTS,
        "allowManagedExcludedCommandsOnly": FLAG,
        "ripgrep": Table({"command": TEXT, "args": TEXTS}, required=("command",)),
        "bwrapPath": TEXT,
        "socatPath": TEXT,
    }
)

SETTINGS = Table(
    {
        "$schema": TEXT,
        "apiKeyHelper": TEXT,
        "customHeadersHelper": TEXT,
        "proxyAuthHelper": TEXT,
        "awsCredentialExport": TEXT,
        "awsAuthRefresh": TEXT,
        "gcpAuthRefresh": TEXT,
        "processWrapper": TEXT,
        "policyHelper": Table(
            {"path": TEXT, "timeoutMs": COUNT, "refreshIntervalMs": WHOLE}, required=("path",)
        ),
        "fileSuggestion": Table(
            {"type": OneOf("command"), "command": TEXT}, required=("type", "command")
        ),
        "respectGitignore": FLAG,
        "cleanupPeriodDays": COUNT,
        "desktopSessionCleanupPeriodDays": WHOLE,
        "syncClaudeAiSkills": FLAG,
        "syncClaudeAiPlugins": FLAG,
        "skillListingMaxDescChars": COUNT,
        "skillListingBudgetFraction": SOME_SHARE,
        "wslInheritsWindowsSettings": FLAG,
        "env": map_of(TEXT),
        "attribution": Either(FLAG, Table({"commit": TEXT, "pr": TEXT, "sessionUrl": FLAG})),
        "attributionProject": TEXT,
        "attributionProjectPolicy": Table({"default": TEXT}),
        "includeCoAuthoredBy": FLAG,
        "includeGitInstructions": FLAG,
        "permissions": _PERMISSIONS,
        "model": TEXT,
        "fallbackModel": TEXTS,
        "availableModels": TEXTS,
        "enforceAvailableModels": FLAG,
        "availableModelsMatch": OneOf("prefix", "exact"),
        "deniedModels": TEXTS,
        "modelOverrides": map_of(TEXT),
        "modelPicker": Table(
            {
                "options": ListOf(
                    Table(
                        {"model": TEXT, "label": TEXT, "description": TEXT, "behavesAs": TEXT},
                        required=("model",),
                    )
                ),
                "replaceBuiltInOptions": FLAG,
            },
            required=("options",),
        ),
        "modelPricing": Table(
            {
                "multiplier": NUMBER,
                "overrides": map_of(
                    Table(
                        {
                            "input": NUMBER,
                            "output": NUMBER,
                            "cacheRead": NUMBER,
                            "cacheWrite5m": NUMBER,
                            "cacheWrite1h": NUMBER,
                            "cacheWrite": NUMBER,
                            "longPrompt": Table(
                                {
                                    "input": NUMBER,
                                    "output": NUMBER,
                                    "cacheRead": NUMBER,
                                    "abovePromptTokens": NUMBER,
                                    "cacheWrite5m": NUMBER,
                                    "cacheWrite1h": NUMBER,
                                },
                                required=(
                                    "input",
                                    "output",
                                    "cacheRead",
                                    "abovePromptTokens",
                                    "cacheWrite5m",
                                    "cacheWrite1h",
                                ),
                            ),
                        },
                        required=("input", "output", "cacheRead"),
                    )
                ),
            }
        ),
        "enableAllProjectMcpServers": FLAG,
        "enabledMcpjsonServers": TEXTS,
        "disabledMcpjsonServers": TEXTS,
        "disableClaudeAiConnectors": FLAG,
        "skillOverrides": map_of(OneOf("on", "name-only", "user-invocable-only", "off")),
        "disableBundledSkills": FLAG,
        "managedMcpServers": map_of(map_of(ANY)),
        "allowedMcpServers": ListOf(_MCP_SERVER),
        "deniedMcpServers": ListOf(_MCP_SERVER),
        "hooks": map_of(ANY),
        "worktree": Table(
            {
                "symlinkDirectories": TEXTS,
                "sparsePaths": TEXTS,
                "baseRef": OneOf("fresh", "head"),
                "bgIsolation": OneOf("worktree", "none"),
                "location": TEXT,
            }
        ),
        "disableAllHooks": FLAG,
        "disableReplyCheck": FLAG,
        "disableAgentView": FLAG,
        "disableRemoteControl": FLAG,
        "disableWorkflows": FLAG,
        "disableArtifact": FLAG,
        "enableArtifact": FLAG,
        "enableWorkflows": FLAG,
        "workflowSizeGuideline": OneOf("unrestricted", "small", "medium", "large"),
        "workflowKeywordTriggerEnabled": FLAG,
        "disableSkillShellExecution": FLAG,
        "disableWindowsBashCommandSplit": FLAG,
        "defaultShell": OneOf("bash", "powershell"),
        "bashEditDiffEnabled": FLAG,
        "bashOutputMaxChars": COUNT,
        "taskOutputMaxChars": COUNT,
        "respondToBashCommands": FLAG,
        "allowManagedHooksOnly": FLAG,
        "allowedHttpHookUrls": TEXTS,
        "httpHookAllowedEnvVars": TEXTS,
        "allowManagedPermissionRulesOnly": FLAG,
        "allowManagedMcpServersOnly": FLAG,
        "desktopMcpServersListScope": TEXT,
        "allowAllClaudeAiMcps": FLAG,
        "allowClaudeInChromeWithManagedMcp": FLAG,
        "strictPluginOnlyCustomization": Either(
            FLAG, ListOf(OneOf("skills", "agents", "hooks", "mcp"))
        ),
        "statusLine": Table(
            {
                "type": OneOf("command"),
                "command": TEXT,
                "padding": NUMBER,
                "refreshInterval": NUMBER,
                "hideVimModeIndicator": FLAG,
            },
            required=("type", "command"),
        ),
        "prUrlTemplate": TEXT,
        "footerLinksRegexes": ListOf(
            Either(
                Table(
                    {"type": OneOf("regex"), "pattern": TEXT, "url": TEXT, "label": TEXT},
                    required=("type", "pattern", "url"),
                ),
                Table({"type": TEXT}, required=("type",)),
            )
        ),
        "subagentStatusLine": Table(
            {"type": OneOf("command"), "command": TEXT}, required=("type", "command")
        ),
        "enabledPlugins": map_of(Either(TEXTS, FLAG, map_of(ANY))),
        "prependPlugins": TEXTS,
        "appendPlugins": TEXTS,
        "extraKnownMarketplaces": map_of(_MARKETPLACE),
        "additionalMarketplaces": map_of(_MARKETPLACE),
        "strictKnownMarketplaces": ListOf(_MARKETPLACE_SOURCE),
        "allowedMarketplaces": ListOf(_MARKETPLACE_SOURCE),
        "blockedMarketplaces": ListOf(_MARKETPLACE_SOURCE),
        "disableCommandPluginSources": FLAG,
        "disableSideloadFlags": FLAG,
        "pluginSuggestionMarketplaces": TEXTS,
        "pluginRedirects": map_of(TEXT),
        "forceLoginMethod": OneOf("claudeai", "console", "gateway"),
        "forceLoginGatewayUrl": TEXT,
        "gatewayInternalNetworks": TEXTS,
        "inferenceIdpOidc": map_of(ANY),
        "parentSettingsBehavior": OneOf("first-wins", "merge"),
        "managedSourcesBehavior": OneOf("first-wins", "merge"),
        "forceLoginOrgUUID": Either(TEXT, TEXTS),
        "allowNestedModelAccessUnderForceLogin": FLAG,
        "allowedProviders": ListOf(
            OneOf(
                "anthropic",
                "customEndpoint",
                "bedrock",
                "vertex",
                "foundry",
                "anthropicAws",
                "mantle",
                "gateway",
            )
        ),
        "forceRemoteSettingsRefresh": FLAG,
        "otelHeadersHelper": TEXT,
        "outputStyle": TEXT,
        "viewMode": OneOf("default", "verbose", "focus"),
        "language": TEXT,
        "skipWebFetchPreflight": FLAG,
        "sandbox": _SANDBOX,
        "feedbackSurveyRate": SHARE,
        "feedbackDrafts": OneOf("notify", "quiet", "off"),
        "spinnerTipsEnabled": FLAG,
        "spinnerVerbs": Table(
            {"mode": OneOf("append", "replace"), "verbs": TEXTS}, required=("mode", "verbs")
        ),
        "spinnerTipsOverride": Table(
            {
                "excludeDefault": FLAG,
                "tips": ListOf(Either(TEXT, map_of(ANY))),
                "tipsFile": TEXT,
                "label": TEXT,
            }
        ),
        "syntaxHighlightingDisabled": FLAG,
        "maxProseWidth": WHOLE,
        "spellcheck": Table({"enabled": FLAG, "checker": TEXT, "language": TEXT, "color": TEXT}),
        "terminalTitleFromRename": FLAG,
        "promptCacheTtl": OneOf("5m", "1h"),
        "subagentPromptCacheTtl": OneOf("5m", "1h"),
        "alwaysThinkingEnabled": FLAG,
        "effortLevel": OneOf("low", "medium", "high", "xhigh"),
        "lockedEffortLevel": OneOf("low", "medium", "high", "xhigh"),
        "maxEffortLevel": OneOf("low", "medium", "high", "xhigh", "max"),
        "modelSettings": map_of(
            Table(
                {
                    "effortLevel": OneOf("low", "medium", "high", "xhigh"),
                    "maxEffortLevel": OneOf("low", "medium", "high", "xhigh", "max"),
                    "autoCompactWindow": Either(OneOf("auto"), WHOLE),
                }
            )
        ),
        "ultracode": FLAG,
        "autoCompactWindow": WHOLE,
        "advisorModel": TEXT,
        "fastMode": FLAG,
        "fastModePerSessionOptIn": FLAG,
        "promptSuggestionEnabled": FLAG,
        "emojiCompletionEnabled": FLAG,
        "showClearContextOnPlanAccept": FLAG,
        "askUserQuestionTimeout": OneOf("60s", "5m", "10m", "never"),
        "dialogExpiry": OneOf("60s", "5m", "10m", "never"),
        "agent": TEXT,
        "companyAnnouncements": TEXTS,
        "pluginConfigs": map_of(
            Either(
                Table(
                    {
                        "mcpServers": map_of(map_of(Either(TEXT, NUMBER, FLAG, TEXTS))),
                        "options": map_of(Either(TEXT, NUMBER, FLAG, TEXTS)),
                    }
                ),
                map_of(ANY),
            )
        ),
        "remote": Table({"defaultEnvironmentId": TEXT}),
        "autoUpdatesChannel": OneOf("latest", "stable", "rc"),
        "minimumVersion": TEXT,
        "requiredMinimumVersion": TEXT,
        "requiredMaximumVersion": TEXT,
        "downloadsMirrorUrl": TEXT,
        "plansDirectory": TEXT,
        "tui": OneOf("default", "fullscreen"),
        "voice": Table({"enabled": FLAG, "mode": OneOf("hold", "tap"), "autoSubmit": FLAG}),
        "channelsEnabled": FLAG,
        "allowedChannelPlugins": ListOf(
            Table({"marketplace": TEXT, "plugin": TEXT}, required=("marketplace", "plugin"))
        ),
        "prefersReducedMotion": FLAG,
        "timeFormat": TEXT,
        "timeZone": TEXT,
        "autoMemoryEnabled": FLAG,
        "autoMemoryDirectory": TEXT,
        "autoDreamEnabled": FLAG,
        "showThinkingSummaries": FLAG,
        "skipDangerousModePermissionPrompt": FLAG,
        "disableAutoMode": OneOf("disable"),
        "sshConfigs": ListOf(
            Table(
                {
                    "id": TEXT,
                    "name": TEXT,
                    "sshHost": TEXT,
                    "sshPort": WHOLE,
                    "sshIdentityFile": TEXT,
                    "startDirectory": TEXT,
                },
                required=("id", "name", "sshHost"),
            )
        ),
        "sshHostCommands": ListOf(ANY),
        "claudeMd": TEXT,
        "claudeMdExcludes": TEXTS,
        "pluginTrustMessage": TEXT,
        "theme": TEXT,
        "editorMode": OneOf("normal", "vim"),
        "keybindingFlavor": OneOf("classic", "readline"),
        "vimInsertModeRemaps": map_of(ANY),
        "verbose": FLAG,
        "preferredNotifChannel": OneOf(
            "auto",
            "iterm2",
            "terminal_bell",
            "iterm2_with_bell",
            "kitty",
            "ghostty",
            "notifications_disabled",
        ),
        "autoCompactEnabled": FLAG,
        "precomputeCompactionEnabled": FLAG,
        "idleCompaction": FLAG,
        "switchModelsOnFlag": FLAG,
        "autoContinueAtUsageLimit": FLAG,
        "autoScrollEnabled": FLAG,
        "wheelScrollAccelerationEnabled": FLAG,
        "fileCheckpointingEnabled": FLAG,
        "showTurnDuration": FLAG,
        "showMessageTimestamps": FLAG,
        "terminalProgressBarEnabled": FLAG,
        "todoFeatureEnabled": FLAG,
        "teammateMode": OneOf("auto", "tmux", "iterm2", "in-process"),
        "remoteControlAtStartup": FLAG,
        "isolatePeerMachines": FLAG,
        "daemonColdStart": OneOf("transient", "ask"),
        "crossSessionInbound": OneOf("accept", "hold", "refuse"),
        "autoUploadSessions": FLAG,
        "inputNeededNotifEnabled": FLAG,
        "agentPushNotifEnabled": FLAG,
        "skipAutoPermissionPrompt": FLAG,
        "useAutoModeDuringPlan": FLAG,
        "autoMode": Table(
            {
                "allow": TEXTS,
                "soft_deny": TEXTS,
                "hard_deny": TEXTS,
                "environment": TEXTS,
                "classifyAllShell": FLAG,
            }
        ),
        "disableDeepLinkRegistration": OneOf("disable"),
        "voiceEnabled": FLAG,
        "defaultView": OneOf("chat", "transcript"),
    }
)
