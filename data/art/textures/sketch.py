"""Draws shapes and letters as fields. Coordinates run from 0 to 1, or over one cell of an atlas."""
from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .fields import Field

Point = tuple[float, float]
FONT = "DejaVuSerif-Bold.ttf"


class Sketch:
    def __init__(self, side: int, origin: Point = (0, 0), scale: float = 1) -> None:
        self.image = Image.new("L", (side, side))
        self.pen = ImageDraw.Draw(self.image)
        self.origin, self.unit = (origin[0] * side, origin[1] * side), side * scale

    def place(self, points: Iterable[Point]) -> list[Point]:
        return [(self.origin[0] + x * self.unit, self.origin[1] + y * self.unit) for x, y in points]

    def line(self, points: Iterable[Point], width: float) -> "Sketch":
        self.pen.line(self.place(points), 255, max(1, round(width * self.unit)), "curve")
        return self

    def polygon(self, points: Iterable[Point]) -> "Sketch":
        self.pen.polygon(self.place(points), 255)
        return self

    def ring(self, centre: Point, radius: float, width: float) -> "Sketch":
        x, y = centre
        corners = self.place([(x - radius, y - radius), (x + radius, y + radius)])
        self.pen.ellipse(corners, None, 255, max(1, round(width * self.unit)))
        return self

    def text(self, centre: Point, words: str, size: float) -> "Sketch":
        font = ImageFont.truetype(FONT, round(size * self.unit))
        self.pen.text(self.place([centre])[0], words, 255, font, "mm")
        return self

    def field(self) -> Field:
        return np.asarray(np.asarray(self.image) / 255)
