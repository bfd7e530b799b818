"""Chinese and Japanese characters are wide, and so are the digits, letters and signs that their input methods type."""

from unicodedata import east_asian_width

_FULL_WIDTH = range(0xFF01, 0xFF5F)
_FROM_ASCII = 0xFEE0
_PLAIN = {code: code - _FROM_ASCII for code in _FULL_WIDTH} | str.maketrans("\u3000。、【】—", " .,[]-")


def narrowed(text: str) -> str:
    """The text with plain characters in their places. Unicode's NFKC would also turn 10² into 102."""
    return text.translate(_PLAIN)


def in_letters(text: str) -> int:
    """About how many Latin letters take the room of a text."""
    return sum(1 + (east_asian_width(character) in ("W", "F")) for character in text)
