"""A room's code, which is read off a projector, and the tokens, which are secret."""

import hashlib
import secrets

# No vowels, so a code spells nothing; and no 0, 1, B, G, L, S or Z, which are misread from the back row.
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
