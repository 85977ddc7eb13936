# Starts dispatch.py with a working Python 3.9 or later. Always exits 0: exit 2 would block Claude.
# Python inherits standard input, so the payload reaches it as bytes, whatever the code page.

$state = $env:CCSETUP_STATE_DIR
if (-not $state) {
    $base = if ($env:XDG_STATE_HOME) { $env:XDG_STATE_HOME } else { Join-Path $HOME '.local/state' }
    $state = Join-Path $base 'ccsetup'
}

# The state folder may be someone else's too. Where one of the launcher's three names is taken
# there (.gitignore, python, launcher.jsonl), it keeps its files in the second folder instead.
$folders = $state, [IO.Path]::Combine($state, '.ccsetup')
$heading = '# Made by ccsetup.'
$largestFile = 8192

# Attributes are -1 where there is nothing, not even a broken link.
function Test-Free($folder, $name) {
    [int][IO.FileInfo]::new([IO.Path]::Combine($folder, $name)).Attributes -eq -1
}

# Returns the text of a small plain file, and '' for anything else.
function Read-PlainFile($folder, $name) {
    try {
        $file = [IO.FileInfo]::new([IO.Path]::Combine($folder, $name))
        if (-not $file.Exists -or $file.Attributes.HasFlag([IO.FileAttributes]::ReparsePoint)) { return '' }
        if ($file.Length -eq 0 -or $file.Length -gt $largestFile) { return '' }
        return [IO.File]::ReadAllText($file.FullName)
    } catch { return '' }
}

function Test-OurGitignore($folder) {
    $text = Read-PlainFile $folder '.gitignore'
    $text.StartsWith("$heading`n") -or $text -eq "*`n" # As the first release writes it.
}

function Test-OurLog($folder) {
    (Read-PlainFile $folder 'launcher.jsonl') -cmatch '^.*"hook": ?"launcher".*\n\z'
}

# Returns the interpreter, if the folder has one that a launcher remembered.
function Get-OurPython($folder) {
    if (-not (Test-OurGitignore $folder)) { return }
    $text = Read-PlainFile $folder 'python'
    if ($text -match '^(/|\\\\|.:).*py[^/\\\n]*\n\z') { $text.Trim() }
}

# Readies a folder for the launcher's files, unless that would touch or hide another's.
function Initialize-Folder($folder) {
    if (-not ((Test-Free $folder 'python') -or (Get-OurPython $folder))) { return $false }
    if (-not ((Test-Free $folder 'launcher.jsonl') -or (Test-OurLog $folder))) { return $false }
    if (Test-OurGitignore $folder) { return $true }
    if (-not (Test-Free $folder '.gitignore')) { return $false }
    $null = [IO.Directory]::CreateDirectory($folder)
    $ignored = "$heading`n/.gitignore`n/python`n/launcher.jsonl`n"
    [IO.File]::WriteAllText([IO.Path]::Combine($folder, '.gitignore'), $ignored)
    return $true
}

# Keeps a line in one of the launcher's files.
function Save-Line($name, $line) {
    foreach ($folder in $folders) {
        try {
            if (-not (Initialize-Folder $folder)) { continue }
            [IO.File]::WriteAllText([IO.Path]::Combine($folder, $name), "$line`n")
            return
        } catch {}
    }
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
    $told = Join-Path $state "sessions/$session/launcher-failed"
    if ([IO.Directory]::Exists($told)) { exit 0 }
    try { $null = [IO.Directory]::CreateDirectory($told) } catch {}
    $time = [DateTimeOffset]::Now.ToUnixTimeSeconds()
    $record = @{ time = $time; hook = 'launcher'; outcome = 'failed'; message = $message }
    Save-Line 'launcher.jsonl' (ConvertTo-Json -Compress $record)
    # Claude Code shows the last field, and Copilot the first two.
    $notice = "ccsetup hooks are not running: $message"
    ConvertTo-Json -Compress ([ordered]@{ type = 'progress'; message = $notice; systemMessage = $notice })
    exit 0
}

$python = $env:CCSETUP_PYTHON
if (-not $python) {
    foreach ($folder in $folders) {
        $python = Get-OurPython $folder
        if ([IO.File]::Exists($python)) { break }
    }
}
if (-not [IO.File]::Exists($python)) {
    $python = Find-Python
    if (-not $python) { Stop-Launcher 'no Python 3.9 or later was found as python3, python or py -3. Install one.' }
    Save-Line 'python' $python
}

try {
    & $python -I -S ([IO.Path]::Combine($PSScriptRoot, 'dispatch.py')) @args
    if ($LASTEXITCODE -eq 0) { exit 0 }
} catch {}
if ($python -eq $env:CCSETUP_PYTHON) {
    Stop-Launcher 'the Python in CCSETUP_PYTHON could not run dispatch.py. If it is 3.9 or later, run: ccsetup status'
}
foreach ($folder in $folders) {
    try {
        if (Get-OurPython $folder) { [IO.File]::Delete([IO.Path]::Combine($folder, 'python')) }
    } catch {}
}
Stop-Launcher 'dispatch.py or engine.zip is missing or broken. Run: ccsetup status'
