"""Random numbers as a pure function of (seed, stream, purpose, index).

Games that are compared share a stream, and so draw the same number for the same purpose however
their play has differed. No product passes 63 bits, so Python and compiled code agree.
"""

from routes.jit.compiling import rule

MAX_SEED = 2**62 - 1
_WORD = 0xFFFFFFFF


@rule
def _mix(word: int) -> int:
    word &= _WORD
    word = ((word ^ word >> 16) * 0x21F0AAAD) & _WORD
    word = ((word ^ word >> 15) * 0x735A2D97) & _WORD
    return word ^ word >> 15


@rule
def stream_key(seed: int, stream: int) -> int:
    """The key of one game's numbers. Seed and stream lie between 0 and MAX_SEED."""
    low = _mix(_mix(seed + 0x9E3779B9) + (stream & _WORD))
    high = _mix(_mix(_mix(seed ^ 0x85EBCA6B) + (seed >> 32)) + _mix(stream >> 32) + low)
    return (high >> 2) << 32 | low


@rule
def uniform(key: int, purpose: int, index: int) -> float:
    """A number in [0, 1)."""
    return _mix(_mix(_mix(key + purpose * 0x9E3779B9) + index) ^ key >> 32) / 4294967296.0


@rule
def below(key: int, purpose: int, index: int, count: int) -> int:
    """A whole number from 0 to count - 1."""
    return int(uniform(key, purpose, index) * count)
