"""The tag in a placeholder: the same for the same secret, and no help in guessing it.

A plain hash would confirm a guess at a weak password, so the hash is keyed. The key is random,
private to this user, and kept in the state folder.
"""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cache
from hashlib import blake2s

from ccsetup.engine.system import state

_TAG_BYTES = 4
_KEY_BYTES = 32
_NAME = "placeholders"


def tag_of(secret: str, size: int = _TAG_BYTES) -> str:
    content = secret.encode(errors="surrogatepass")
    return blake2s(content, key=key(), digest_size=size).hexdigest()


def key() -> bytes:
    """Made on first use. Where none can be kept, one lasts for this process."""
    return _key_in(state.root())


@cache
def _key_in(root: str) -> bytes:
    store = state.Store("keys")
    new = os.urandom(_KEY_BYTES)
    with suppress(OSError, ValueError, TypeError):
        if store.get(_NAME) is None:
            store.claim(_NAME, new.hex())
        return bytes.fromhex(store.get(_NAME))[:_KEY_BYTES]
    return new
