"""HTML to a PNG, with the installed font packages alone, so a card is the same on every machine."""

import re
import unicodedata
from functools import cache, lru_cache
from html import escape
from importlib.resources import files
from threading import Lock
from typing import TYPE_CHECKING

from anyascii import anyascii

if TYPE_CHECKING:
    from pytakumi import Renderer

WIDTH, HEIGHT = 1200, 630
_CARDS_KEPT = 64
_RENDERER_CACHE_BYTES = 8 << 20

# FiraGO, Noto Sans and Noto Sans Symbols 2, as pymupdf-fonts calls them.
_PACKED_FONTS = ("figo", "figbo", "notos", "notosbo", "symbol1", "symbol2")
_FONT_FILES = (
    ("noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf"),
    ("fontpkg_hind_siliguri", "files/HindSiliguri-Regular.ttf"),
    ("fontpkg_noto_sans_khmer", "files/NotoSansKhmer[wdth,wght].ttf"),
    ("fontpkg_noto_sans_tamil", "files/NotoSansTamil[wdth,wght].ttf"),
    ("fontpkg_noto_sans_telugu", "files/NotoSansTelugu[wdth,wght].ttf"),
)
# The Unicode blocks that those fonts cover.
_COVERED = (
    "\t\n -\u052f"  # Latin, Greek and Cyrillic
    "\u0590-\u06ff"  # Hebrew and Arabic
    "\u0900-\u09ff\u0b80-\u0c7f"  # Devanagari, Bengali, Tamil and Telugu
    "\u0e00-\u0e7f\u10d0-\u11ff\u1780-\u17ff"  # Thai, Georgian, Hangul's letters and Khmer
    "\u1d00-\u218b\u2212\u2460-\u26ff"  # More Latin and Greek, punctuation and symbols
    "\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufb4f\uff00-\uffef\U00020000-\U0002a6df"  # Mostly CJK
)
_NOT_COVERED = re.compile(f"[^{_COVERED}]")

_drawing = Lock()


@lru_cache(_CARDS_KEPT)
def draw(html: str, sheet: str, images: tuple[tuple[str, bytes], ...] = ()) -> bytes:
    """Draw a card. The same card is drawn once, and only one is drawn at a time."""
    with _drawing:
        return _renderer().render_html(
            _NOT_COVERED.sub(_stand_in, html),
            width=WIDTH,
            height=HEIGHT,
            stylesheets=[sheet],
            images=dict(images),
        )


def _stand_in(found: re.Match[str]) -> str:
    """Spell a letter that no font has in Latin ones, and drop an emoji, rather than draw a box."""
    return escape(anyascii(found[0])) if unicodedata.category(found[0])[0] in "LMN" else ""


@cache
def _renderer() -> "Renderer":
    import pymupdf_fonts
    from pytakumi import Renderer

    renderer = Renderer(cache_max_bytes=_RENDERER_CACHE_BYTES)
    # A letter that one font lacks is looked for in the next.
    for name in _PACKED_FONTS:
        renderer.register_font(pymupdf_fonts.myfont(name))
    for package, path in _FONT_FILES:
        renderer.register_font(files(package).joinpath(path).read_bytes())
    return renderer
