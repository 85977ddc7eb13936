import re
import stat
from concurrent.futures import ThreadPoolExecutor
from hashlib import blake2s

import pytest

from ccsetup.engine.api import Event
from ccsetup.engine.secrets.masking import mask
from support import noise, secret

TAGGED = r"\[REDACTED:github-token-[0-9a-f]{8}\]"
KEY = ".local/state/ccsetup/ccsetup-data/keys/placeholders"


def masked(text):
    return Event({"hook_event_name": "PostToolUse"}).mask(text)


def test_each_secret_has_its_own_placeholder_in_every_process(repo, home):
    repo.new("redact")
    with ThreadPoolExecutor() as pool:
        calls = pool.map(repo.after_bash, [f"{secret(1)} {secret(2)} {secret(1)}"] * 4)
    (said,) = {done.stdout for done in calls}
    one, two, again = said.split()
    assert one == again != two
    assert re.fullmatch(TAGGED, one)
    assert stat.S_IMODE((home / KEY).stat().st_mode) == 0o600


def test_a_tag_cannot_be_worked_out_on_another_machine(monkeypatch, tmp_path):
    here = masked(secret())
    monkeypatch.setenv("CCSETUP_STATE_DIR", str(tmp_path / "other"))
    assert masked(secret()) != here


def test_secrets_differ_where_no_key_can_be_kept(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CCSETUP_STATE_DIR", str(tmp_path / "file"))
    one, two, again = masked(f"{secret(1)} {secret(2)} {secret(1)}").split()
    assert one == again != two


def test_the_key_that_a_release_made_is_kept(home):
    key = bytes(range(32))
    (home / ".local/state/ccsetup/keys").mkdir(parents=True)
    (home / ".local/state/ccsetup/keys/placeholders").write_text(f'"{key.hex()}" \t\n')
    assert blake2s(secret().encode(), key=key, digest_size=4).hexdigest() in masked(secret())


def test_masking_twice_changes_nothing():
    frames = ["password=a:{}", "token: '{} b'", "://a:{}@db", "[REDACTED:jwt] {}", "key={}/x"]
    frames.append("{}, " + noise(24))  # The placeholder's kind is no name for what follows it.
    for seed in range(30):
        once = masked("\n".join(frame.format(secret(seed)) for frame in frames))
        assert "[REDACTED:jwt] " in once
        assert masked(once) == once


def test_a_secret_glued_to_another_is_masked_at_once(monkeypatch):
    monkeypatch.setenv("A_TOKEN", noise(12, seed=1))
    assert re.fullmatch(rf"\[REDACTED:[\w-]+\]{TAGGED}", masked(noise(12, seed=1) + secret()))


@pytest.mark.parametrize("pattern", [r"pin \S+", r"pin (?P<secret>\S+)", r"\w+:\w+", r"\d{2}"])
def test_a_custom_pattern_leaves_placeholders_whole(pattern):
    once = mask("pin 47:11 ok", [pattern], tagged=True)
    assert "47:11" not in once
    assert mask(once, [pattern], tagged=True) == once


def test_a_replay_makes_no_key(home):
    event = Event({"hook_event_name": "PostToolUse"})
    event.is_replay = True
    assert event.mask(secret()) == "[REDACTED:github-token]"
    assert not list(home.iterdir())
