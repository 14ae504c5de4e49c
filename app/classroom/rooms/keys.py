"""A room's code, which is read off a projector, and the tokens, which are secret."""

import hashlib
import secrets

# Without vowels a code spells nothing. 0, 1, B, G, L, S and Z are left out because they are easily misread.
ALPHABET = "CDFHJKMNPQRTVWX23456789"
CODE_LENGTH = 6


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))


def is_code(text: str) -> bool:
    return len(text) == CODE_LENGTH and set(text) <= set(ALPHABET)


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hashed(token: str) -> str:
    """A token is 256 random bits, so it needs neither salt nor a slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()
