- id: ccsetup-status
  name: ccsetup status
  description: Fails when the Claude Code hooks differ from their template or break the standard.
  entry: ccsetup status --check --offline
  language: python
  files: ^(\.claude/|\.copier-answers)
  pass_filenames: false
