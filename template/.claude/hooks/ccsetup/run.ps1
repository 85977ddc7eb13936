# Starts dispatch.py with a working Python 3.9 or later. Always exits 0: exit 2 would block Claude.
# Python inherits standard input, so the payload reaches it as bytes, whatever the code page.

$state = $env:CCSETUP_STATE_DIR
if (-not $state) {
    $base = if ($env:XDG_STATE_HOME) { $env:XDG_STATE_HOME } else { Join-Path $HOME '.local/state' }
    $state = Join-Path $base 'ccsetup'
}

# The state folder may be someone else's too, so we write only in a subfolder that we made.
$data = [IO.Path]::Combine($state, 'ccsetup-data')
$marker = [IO.Path]::Combine($data, 'made-by-ccsetup')

# Keeps a line in one of the launcher's files, and says whether it could.
function Save-Line($name, $line) {
    try {
        if (-not [IO.File]::Exists($marker)) {
            if ([IO.Directory]::CreateDirectory($data).GetFileSystemInfos()) { return $false }
            if ($IsLinux -or $IsMacOS) { chmod 700 $data }
            [IO.File]::WriteAllText($marker, '')
            [IO.File]::WriteAllText([IO.Path]::Combine($data, '.gitignore'), "*`n")
        }
        [IO.File]::WriteAllText([IO.Path]::Combine($data, $name), "$line`n")
        return $true
    } catch { return $false }
}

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
    $told = Join-Path $data "sessions/$session/launcher-failed"
    if ([IO.Directory]::Exists($told)) { exit 0 }
    $time = [DateTimeOffset]::Now.ToUnixTimeSeconds()
    $record = @{ time = $time; hook = 'launcher'; outcome = 'failed'; message = $message }
    if (Save-Line 'launcher.jsonl' (ConvertTo-Json -Compress $record)) {
        $null = [IO.Directory]::CreateDirectory($told)
    }
    # Claude Code shows the last field, and Copilot the first two.
    $notice = "ccsetup hooks are not running: $message"
    ConvertTo-Json -Compress ([ordered]@{ type = 'progress'; message = $notice; systemMessage = $notice })
    exit 0
}

$python = $env:CCSETUP_PYTHON
if (-not $python -and [IO.File]::Exists($marker)) {
    try { $python = [IO.File]::ReadAllText([IO.Path]::Combine($data, 'python')).Trim() } catch {}
}
if (-not [IO.File]::Exists($python)) {
    $python = Find-Python
    if (-not $python) { Stop-Launcher 'no Python 3.9 or later was found as python3, python or py -3. Install one.' }
    $null = Save-Line 'python' $python
}

try {
    & $python -I -S ([IO.Path]::Combine($PSScriptRoot, 'dispatch.py')) @args
    if ($LASTEXITCODE -eq 0) { exit 0 }
} catch {}
if ($python -eq $env:CCSETUP_PYTHON) {
    Stop-Launcher 'the Python in CCSETUP_PYTHON could not run dispatch.py. If it is 3.9 or later, run: ccsetup status'
}
$null = Save-Line 'python' ''
Stop-Launcher 'dispatch.py or engine.zip is missing or broken. Run: ccsetup status'
