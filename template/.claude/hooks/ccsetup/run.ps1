# Starts dispatch.py with a working Python 3.9 or later. Always exits 0: exit 2 would block Claude.
# Python inherits standard input, so the payload reaches it as bytes, whatever the code page.

$state = $env:CCSETUP_STATE_DIR
if (-not $state) {
    $base = if ($env:XDG_STATE_HOME) { $env:XDG_STATE_HOME } else { Join-Path $HOME '.local/state' }
    $state = Join-Path $base 'ccsetup'
}
$remembered = Join-Path $state 'python'

# Returns the interpreter's own path, so that a shim or the py launcher runs once.
function Find-Python {
    $probe = 'import json, os, sys; sys.version_info < (3, 9) and sys.exit(1); ' +
        'print(json.dumps(os.path.realpath(sys.executable)))'
    foreach ($candidate in 'python3', 'python', 'py -3') {
        $program, $flags = -split $candidate
        try {
            $found = $null | & $program $flags -I -S -c $probe 2>$null
            if ($LASTEXITCODE -eq 0 -and $found) { return ConvertFrom-Json $found }
        } catch {}
    }
}

# Logs a failure, and tells the person once a session.
function Stop-Launcher($message) {
    $session = 'unknown'
    if ([Console]::In.ReadToEnd() -match '"session_id": *"([\w-]+)"') { $session = $Matches[1] }
    $told = Join-Path $state "sessions/$session/launcher-failed"
    if ([IO.Directory]::Exists($told)) { exit 0 }
    try {
        $null = [IO.Directory]::CreateDirectory($told)
        $time = [DateTimeOffset]::Now.ToUnixTimeSeconds()
        $record = @{ time = $time; hook = 'launcher'; outcome = 'failed'; message = $message }
        [IO.File]::WriteAllText((Join-Path $state 'launcher.jsonl'), "$(ConvertTo-Json -Compress $record)`n")
    } catch {}
    ConvertTo-Json -Compress @{ systemMessage = "ccsetup hooks are not running: $message" }
    exit 0
}

$python = $env:CCSETUP_PYTHON
if (-not $python -and [IO.File]::Exists($remembered)) { $python = [IO.File]::ReadAllText($remembered).Trim() }
if (-not [IO.File]::Exists($python)) {
    $python = Find-Python
    if (-not $python) { Stop-Launcher 'no Python 3.9 or later was found as python3, python or py -3. Install one.' }
    try {
        $null = [IO.Directory]::CreateDirectory($state)
        [IO.File]::WriteAllText($remembered, "$python`n")
    } catch {}
}

try {
    & $python -I -S ([IO.Path]::Combine($PSScriptRoot, 'dispatch.py')) @args
    if ($LASTEXITCODE -eq 0) { exit 0 }
} catch {}
try { [IO.File]::Delete($remembered) } catch {}
Stop-Launcher 'dispatch.py or the runtime beside it is missing or broken. Run: ccsetup status'
