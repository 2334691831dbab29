"""A club's accent colour, made darker or lighter until text in it and on it can be read."""

import colorsys
from typing import NamedTuple

USUAL_ACCENT = "#14614a"

# WCAG asks 4.5 of ordinary text.
_CONTRAST = 4.6
_STEP = 0.005
# The background of a warning in page.css, which but for the wash is the hardest to read against.
_LIGHT_CAUTION, _DARK_CAUTION = "#f6eed7", "#332d1a"


class Shades(NamedTuple):
    accent: str
    # A tint, for the background of a notice or a marked row.
    wash: str


class Palette(NamedTuple):
    light: Shades
    dark: Shades


def palette(colour: str) -> Palette:
    """Return the shades for a colour such as "#aa2200", or for "" the site's own."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour or USUAL_ACCENT))

    def shades(wash: str, caution: str, step: float) -> Shades:
        level = lightness
        while True:
            accent = _colour(hue, level, saturation)
            if min(_contrast(accent, wash), _contrast(accent, caution)) >= _CONTRAST:
                return Shades(accent, wash)
            level += step

    return Palette(
        shades(_colour(hue, 0.92, min(saturation, 0.35)), _LIGHT_CAUTION, -_STEP),
        shades(_colour(hue, 0.15, min(saturation, 0.25)), _DARK_CAUTION, _STEP),
    )


def _channels(colour: str) -> list[float]:
    return [channel / 255 for channel in bytes.fromhex(colour[1:])]


def _colour(hue: float, lightness: float, saturation: float) -> str:
    channels = colorsys.hls_to_rgb(hue, lightness, saturation)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def _luminance(colour: str) -> float:
    red, green, blue = (
        channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4
        for channel in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)
