"""Pixels as a PNG file.

Pillow tries five filters on every row. Charts have flat colours, so without any filter they come
out smaller, in a fifth of the time.
"""

import struct
import zlib
from typing import Any

import numpy as np

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGBA, _PER_METRE = 8, 6, 1
_INCH = 0.0254  # metres
_EFFORT = 3  # zlib's level; the next one takes twice the time


def png_bytes(pixels: Any, dpi: float) -> bytes:
    """Encode an array of bytes by row, column and channel: red, green, blue and alpha."""
    height, width, _ = pixels.shape
    rows = np.zeros((height, 1 + 4 * width), np.uint8)  # each starts with its filter, 0 for none
    rows[:, 1:] = pixels.reshape(height, -1)
    density = round(dpi / _INCH)
    chunks = (
        b"IHDR" + struct.pack(">IIBB3x", width, height, _BITS, _RGBA),
        b"pHYs" + struct.pack(">IIB", density, density, _PER_METRE),
        b"IDAT" + zlib.compress(rows.data, _EFFORT),
        b"IEND",
    )
    return _SIGNATURE + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
