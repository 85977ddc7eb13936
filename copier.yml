_subdirectory: template
_min_copier_version: "9.18.0"

# Both are read from the destination, and only when first used.
_external_data:
  previous: "{{ _copier_conf.answers_file }}"
  settings: .claude/settings.json

# An update evaluates this list with the variables of the version that it starts from, so their
# names and meanings must never change.
_exclude:
  - __pycache__
  - |-
    {% for name, hook in catalog[0].hooks.items() if name not in installed_hooks -%}
    /.claude/hooks/ccsetup/{{ name | replace("-", "_") }}.py
    {% for folder in hook.get("skills", []) -%}
    /.claude/skills/{{ folder }}
    {% endfor -%}
    {% endfor %}
  - "{% if shell != 'powershell' %}/.claude/hooks/ccsetup/run.ps1{% endif %}"
  # Biome 1 rejects the settings of Biome 2.
  - "{% if json_style %}biome.jsonc{% endif %}"
  - "{% if not rewire %}/.claude/settings.json{% endif %}"
  # An update also renders twice into empty folders, and replays the difference as a line diff.
  # Left out of those renders, settings.json is only ever merged by structure. In those renders
  # alone, our .gitignore decides which files the diff covers.
  - >-
    {{ "/.claude/settings.json" if _copier_operation == "update" and not present.answers
       else "/.gitignore" }}

# Keeps the repository's own .gitignore out of that line diff.
_skip_if_exists:
  - /.gitignore

# Copier deletes a file that the new version lacks, edited or not, and says nothing.
_message_after_update: |-
  {% if present.old_engine -%}
  The hooks' library is now one file, .claude/hooks/ccsetup/engine.zip, and Copier has deleted
  the folders that held it. If you had edited a file there, the edit is now only in git:
  `ccsetup status` names such files, and `git show HEAD:./FILE` prints one.
  Restart your Claude Code sessions. `git clean -fdX .claude/hooks/ccsetup` removes old bytecode.
  {%- endif %}

catalog:
  type: json
  when: false
  default: !include template/.claude/hooks/ccsetup/catalog.json

# Only an organisation's template has this file; `ccsetup org release` makes it.
standard_file:
  type: json
  when: false
  default: !include standard.json

# A choice must never be removed: Copier would reset the whole answer to its default.
# An organisation's own hook may be older than ours of that name, which is then never offered.
hooks:
  type: str
  help: Which hooks should this repository run?
  multiselect: true
  choices: |-
    {% set own = standard_file[0].hooks if standard_file else [] -%}
    {% for name, hook in catalog[0].hooks.items() if name not in own -%}
    {{ (name ~ ": " ~ hook.summary) | to_json }}: {{ name }}
    {% endfor %}
  default: >-
    {%- from "jinja/hooks.jinja" import default_hooks -%}
    {{ default_hooks(catalog[0], standard_file[0] if standard_file else {}) }}

shell:
  type: str
  help: Which shell starts the hooks?
  choices:
    "sh: Linux, macOS, and Windows with Git Bash": sh
    "PowerShell: Windows without Git Bash": powershell
  default: sh

present:
  type: json
  when: false
  default: >-
    {%- set root = _copier_conf.dst_path | string | regex_replace('([*?[])', '[\\1]') -%}
    {{ {"answers": (root ~ "/" ~ _copier_conf.answers_file) | fileglob != [],
        "old_engine": (root ~ "/.claude/hooks/ccsetup/runtime/__init__.py") | fileglob != [],
        "settings": (root ~ "/.claude/settings.json") | fileglob != []} | to_json }}

# The next five are never asked. ccsetup sets them, and the answers file carries them along.

# Events that the repository's own Python hooks need wired.
custom_events:
  type: json
  when: false
  default: "{{ (_external_data.previous.get('custom_events', []) if present.answers else []) | to_json }}"

# For each event of its command hooks, what they match and how long the longest may run.
command_events:
  type: json
  when: false
  default: "{{ (_external_data.previous.get('command_events', {}) if present.answers else {}) | to_json }}"

# How the repository's checker wants JSON laid out, if it cannot be told to pass over our folders.
json_style:
  type: json
  when: false
  default: "{{ (_external_data.previous.get('json_style', {}) if present.answers else {}) | to_json }}"

# For a user-level install, the absolute path of the Claude Code configuration folder.
user_dir:
  type: str
  when: false
  default: "{{ _external_data.previous.get('user_dir', '') if present.answers else '' }}"

# The empty containers that settings.json had before, for `ccsetup uninstall` to put back.
settings_had:
  type: json
  when: false
  default: "{{ (_external_data.previous.get('settings_had', {}) if present.answers else {}) | to_json }}"

installed_hooks:
  type: json
  when: false
  default: >-
    {%- set required = standard_file[0].required if standard_file else [] -%}
    {%- set own = standard_file[0].hooks if standard_file else [] -%}
    {{ catalog[0].hooks | select("in", hooks + required) | reject("in", own) | list | to_json }}

wiring:
  type: json
  when: false
  default: >-
    {%- from "jinja/wiring.jinja" import wiring -%}
    {{ wiring(catalog[0], standard_file[0] if standard_file else {}, installed_hooks,
              custom_events, command_events, shell, user_dir) }}

# With the same wiring as last time, settings.json is neither parsed nor written.
rewire:
  type: bool
  when: false
  default: >-
    {{ not (present.answers and present.settings
            and _external_data.previous.get("wiring_id") == wiring | to_json | hash("sha1")) }}

# Worked out before any file is written, so that an unreadable settings.json changes nothing.
with_standard:
  type: json
  when: false
  default: >-
    {%- from "jinja/entries.jinja" import merge_entries -%}
    {%- set added = _external_data.previous.get("settings_added", []) if present.answers else [] -%}
    {%- if rewire -%}
    {{ merge_entries((_external_data.settings or {}) if present.settings else {}, wiring,
                     added, settings_had) }}
    {%- else -%}
    {{ {"added": added, "had": settings_had} | to_json }}
    {%- endif -%}

merged_settings:
  type: str
  when: false
  default: >-
    {%- from "jinja/merge.jinja" import merge -%}
    {%- if rewire -%}
    {{ merge(with_standard.settings, wiring) }}
    {%- endif -%}
