"""Pictures for effects to look up: a room behind a window, and a window for a spot to throw."""
import numpy as np

from .fields import Canvas, Field, mix, palette, ramp, shade
from .surface import Surface


def box(x: Field, y: Field, centre: tuple[float, float], half: tuple[float, float]) -> Field:
    inside = np.minimum(half[0] - abs(x - centre[0]), half[1] - abs(y - centre[1]))
    return ramp(inside, 0, 0.012)


def room() -> Surface:
    """The view into a box from -1 to 1 across, with its back wall half as wide as the picture."""
    c = Canvas(256, 51)
    across, down = 2 * c.u - 1 + 1 / 256, 2 * c.v - 1 + 1 / 256
    distance = 1 / np.maximum(np.maximum(abs(across), abs(down)), 0.5)
    x, y, z = across * distance, down * distance, distance - 1
    back, level = (z > 0.999) * 1.0, (abs(y) > 0.999) * 1.0
    side = (1 - back) * (1 - level)
    along = np.where(back > 0, x, 2 * z)
    color = palette(0.5 + 0.2 * np.sign(np.sin(along * 22)), "dcb47c f0d09c")
    color = mix(color, "8a5630", ramp(y, 0.38, 0.4))
    color = mix(color, "5a341c", box(along, y, (0, 0.4), (9, 0.035)))
    color = mix(color, "4a2a18", back * box(x, y, (0.5, 0.3), (0.28, 0.7)))
    color = mix(color, "1c1410", back * box(x, y, (0.5, 0.33), (0.21, 0.67)))
    for wall, place, centre in ((back, x, -0.42), (side * (x < 0), 2 * z, 1.1)):
        color = mix(color, "6a3c14", wall * box(place, y, (centre, -0.2), (0.33, 0.27)))
        view = palette(ramp(y + 0.05 * np.sin(place * 14), -0.3, 0), "9cc0c8 e8dcb0 48704c")
        frame = (wall * box(place, y, (centre, -0.2), (0.27, 0.21)))[..., None]
        color = color * (1 - frame) + view * frame
    shelves = side * (x > 0) * box(2 * z, y, (1.1, 0.2), (0.6, 0.8))
    books = palette(np.floor(z * 34) * 0.377 % 1, "8c2c20 30503c c09040 34406c")
    books = mix(books, "38200f", ((y + 0.62) * 3.1 % 1 < 0.3) * 1.0)
    color = color * (1 - shelves[..., None]) + books * shelves[..., None]
    boards = palette(np.floor(x * 5) * 0.618 % 1, "96602e b47c44")
    color = np.where((level * y > 0)[..., None], boards, color)
    color = mix(color, "9c2c24", level * (y > 0) * box(x, 2 * z, (0, 1), (0.6, 0.6)))
    color = mix(color, "ecd8b0", level * (y < 0))
    color = mix(color, "54321c", level * (y < 0) * (z * 3 % 1 > 0.72))
    lamp = (x + 0.1) ** 2 + (y + 0.35) ** 2 + (2 * z - 1.2) ** 2
    middle = np.sort(np.stack([abs(x), abs(y), 2 * z - 1]), axis=0)[1]
    corners = 1 - 0.3 * ramp(middle, 0.7, 1)
    warmth = np.stack([np.ones_like(x), 0.8 + 0.12 / lamp, 0.56 + 0.2 / lamp], axis=-1)
    return Surface(shade(color * np.minimum(warmth, 1), corners * 1.45 / (0.8 + lamp) ** 0.75))


def rose() -> Surface:
    c = Canvas(512, 52)
    x, y = 2 * c.u - 1, 2 * c.v - 1
    radius, turns = np.hypot(x, y), np.arctan2(y, x) / np.pi * 6
    aside = (turns % 1 - 0.5) * np.pi / 6 * radius
    color, lead = np.zeros((*x.shape, 3)), 0.022
    petal = np.minimum(0.26 * radius - abs(aside), radius - 0.22)
    petal = np.minimum(petal, 0.15 - np.hypot(aside, np.maximum(radius - 0.52, 0)))
    between = ((turns + 0.5) % 1 - 0.5) * np.pi / 6 * radius
    for inside, tint in ((0.2 - radius, "ffe070"), (0.07 - radius, "f05838"),
                         (petal * (np.floor(turns) % 2), "f8604c"),
                         (petal * (1 - np.floor(turns) % 2), "5c98ff"),
                         (0.135 - np.hypot(between, radius - 0.77), "fff0c0"),
                         (0.075 - np.hypot(aside, radius - 0.83), "68e090")):
        color = mix(color, tint, ramp(inside, lead - 0.008, lead + 0.008))
    return Surface(shade(color, 0.95 + 0.04 * c.noise(12)))
