"""From bytes to text and back."""

import codecs
import math

from hexwar_core.errors import DataError

WINDOWS = "cp1252"


def decode(raw: bytes, name: object = "The file", encoding: str = WINDOWS) -> str:
    """Text in UTF-8, UTF-16 or `encoding`, with any line ends. Errors call it `name`."""
    from charset_normalizer import from_bytes

    # The first encoding that fits is taken. The library's own ranking prefers cp1252 for some
    # short UTF-8 sheets, and its usual threshold rejects a small table of fractions as noise.
    allowed = ["utf_8", "utf_16", encoding]
    matches = from_bytes(raw, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False)
    if not matches:
        raise DataError(
            f"{name} is not text in UTF-8, UTF-16 or {encoding}. Save it as UTF-8. For a game's "
            'data, you can instead state its encoding, as in encoding = "cp1250", at the top of '
            "the game file or of sources.toml."
        )
    text = str(min(matches, key=lambda match: match.encoding != "utf_8"))
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def codec_name(encoding: str, file: object) -> str:
    """Python's name for the encoding that a file's `encoding` key states."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise DataError(
            f'{file}: Unknown encoding "{encoding}". Write a name such as "cp1250", "cp1251" or '
            '"shift_jis".'
        ) from None
    return codecs.lookup(encoding).name


def encode_sheet(text: str) -> bytes:
    """CSV for a person. Excel reads accents as UTF-8 only after a byte-order mark."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
