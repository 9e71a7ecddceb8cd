"""Every random draw derives from the study's seed and from what the draw is for."""

import hashlib


def derive(seed: int, *purpose: str | int) -> int:
    """A large, non-zero 31-bit seed. Nearby study seeds give unrelated ones."""
    digest = hashlib.sha256("/".join(map(str, (seed, *purpose))).encode()).digest()
    return 2**30 + int.from_bytes(digest[:4]) % 2**29
