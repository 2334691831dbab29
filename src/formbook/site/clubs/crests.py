"""A club's crest, and the icons made from it. Only pixels that were encoded here are served."""

from functools import lru_cache
from io import BytesIO
from typing import IO

from PIL import Image, ImageDraw, ImageOps

from formbook.errors import InputError
from formbook.site.clubs.models import Crest

LARGEST_FILE = 5 << 20
LONGEST_SIDE = 4096
TOO_LARGE = f"A crest can be at most {LARGEST_FILE >> 20} MB."

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_STORED_SIDE, _SHOWN_SIDE = 512, 192
# A phone may cut an icon to a circle four fifths as wide, and this square nearly fits in that.
_SHARE_OF_AN_ICON = 0.62
# The line in icon.svg, which is 32 wide.
_LINE, _LINE_WIDTH = ((6, 23), (13, 15), (18, 19), (26, 8)), 3.4
_TOO_MANY_PIXELS = f"A crest can be at most {LONGEST_SIDE:,} pixels wide and high."


def encoded(file: IO[bytes]) -> bytes:
    """Return an uploaded picture as a small PNG, upright and without its metadata."""
    try:
        picture = Image.open(file, formats=_FORMATS)
        # Only the header has been read so far.
        upright = ImageOps.exif_transpose(picture) if max(picture.size) <= LONGEST_SIDE else None
    except Image.DecompressionBombError:
        upright = None
    except (OSError, SyntaxError, ValueError):
        raise InputError(
            "This is not a PNG, JPEG, WebP or GIF picture, or it is damaged. Save it as a PNG."
        ) from None
    if upright is None:
        raise InputError(_TOO_MANY_PIXELS)
    if upright.mode == "I;16":
        # Conversion would clip 16-bit greys to white.
        upright = upright.point(lambda grey: grey / 257)
    small = upright.convert("RGBA")
    small.thumbnail((_STORED_SIDE, _STORED_SIDE))
    small.info.clear()
    return _png(small)


@lru_cache(maxsize=64)
def for_a_page(digest: str) -> bytes:
    crest = _stored(digest)
    crest.thumbnail((_SHOWN_SIDE, _SHOWN_SIDE))
    return _png(crest)


@lru_cache(maxsize=32)
def crest_icon(digest: str, side: int) -> bytes:
    crest, inner = _stored(digest), round(side * _SHARE_OF_AN_ICON)
    scale = inner / max(crest.size)
    crest = crest.resize((max(round(crest.width * scale), 1), max(round(crest.height * scale), 1)))
    icon = Image.new("RGB", (side, side), "white")
    icon.paste(crest, ((side - crest.width) // 2, (side - crest.height) // 2), crest)
    return _png(icon)


@lru_cache(maxsize=32)
def plain_icon(colour: str, side: int) -> bytes:
    """Draw the site's own mark on a colour. It is drawn large, as Pillow's lines are jagged."""
    large, unit = 3 * side, 3 * side / 40
    icon = Image.new("RGB", (large, large), colour)
    points = [((x + 4) * unit, (y + 4) * unit) for x, y in _LINE]
    pen = ImageDraw.Draw(icon)
    pen.line(points, "white", round(_LINE_WIDTH * unit))
    for point in points:
        pen.circle(point, _LINE_WIDTH * unit / 2, "white")
    return _png(icon.reduce(3))


def _stored(digest: str) -> Image.Image:
    return Image.open(BytesIO(Crest.objects.get(digest=digest).png), formats=["PNG"])


def _png(picture: Image.Image) -> bytes:
    picture.save(file := BytesIO(), "PNG")
    return file.getvalue()
