"""The tag in a placeholder: the same for the same secret, and no help in guessing it.

A plain hash would confirm a guess at a weak password, so the hash is keyed. The key is random,
private to this user, and kept in the state folder.
"""

from __future__ import annotations

import os

from ccsetup.engine.system import fast, state

_TAG_BYTES = 4
_KEY_BYTES = 32
_keys: dict[str, bytes] = {}  # By path.


def tag_of(secret: str) -> str:
    from hashlib import blake2s

    path = _key_path()
    if path not in _keys:
        make_key()
        # Where no key can be kept, one lasts for this process.
        _keys[path] = _stored_key(path) or os.urandom(_KEY_BYTES)
    content = secret.encode(errors="surrogatepass")
    return blake2s(content, key=_keys[path], digest_size=_TAG_BYTES).hexdigest()


def make_key() -> None:
    """Unless there is one, or the state folder cannot be written."""
    path = _key_path()
    if os.path.lexists(path):
        return
    from contextlib import suppress

    from ccsetup.engine.system import state_files

    folder = os.path.dirname(path)
    draft = f"{path}.{os.urandom(4).hex()}"
    with suppress(OSError):
        for each in (state.root(), folder):
            os.makedirs(each, mode=state_files.PRIVATE_FOLDER, exist_ok=True)
        state_files.create(draft, state_files.json_line(os.urandom(_KEY_BYTES).hex()))
        with suppress(OSError):
            os.link(draft, path)  # Of calls that race, one wins, and none reads half a key.
        os.remove(draft)
        state_files.hide_from_git(folder)


def _key_path() -> str:
    return os.path.join(state.root(), "keys", "placeholders")


def _stored_key(path: str) -> bytes | None:
    from ccsetup.engine.system import state_files

    if not state_files.is_ours(path):
        return None
    try:
        return bytes.fromhex(fast.read_json(path))[:_KEY_BYTES]
    except (OSError, ValueError, TypeError):
        return None
