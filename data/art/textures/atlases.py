"""Windows, posters and banners: pictures that share a sheet."""
import numpy as np

from .fields import Canvas, Field, blur, mix, palette, ramp, repeat, shade
from .sketch import Sketch
from .surface import Surface


def room_light(c: Canvas, x: Field, y: Field, cell: Field) -> Field:
    """What shines out through each window of the atlas."""
    lamp = np.exp(-((x - 0.2 * np.sin(cell * 2.4)) ** 2 * 3 + (y - 0.1) ** 2 * 5))
    drapes = ramp(abs(x) - 0.04 - 0.3 * ramp(y, -0.5, 0.25), 0, 0.03) * (cell % 2)
    folds = 0.5 + 0.14 * np.sin(abs(x) * 55 - 9 * ramp(y, -0.5, 0.25))
    light = palette((0.25 + 0.75 * lamp) * (1 + drapes * (folds - 1)) + 0.04 * c.noise(20, 60),
                    "401808 b85a1c f5a840 ffe6a8")
    return shade(light, np.array([1, 1, 0.55, 0, 1, 1, 0, 0])[cell])


def stained_glass(c: Canvas, x: Field, y: Field) -> tuple[Field, Field]:
    """The colours of three roundels on a blue ground, and the lead between them."""
    y = repeat(y + 0.5, 3) * 2 / 3
    radius, angle = np.hypot(x, y), np.arctan2(x, y) / np.pi * 4 + 4
    band = np.digitize(radius, (0.08, 0.21, 0.29)) + (abs(x) > 0.33)
    piece = np.where(band == 0, 0, angle.astype(int) + 9 * band)
    hue = np.array([0.5, 0.25, 0.75, 1, 0.25])[band] + 0.25 * (band == 1) * (piece % 2)
    color = shade(palette(hue, "000000 d83028 ffd060 38a878 3058e0"), 0.7 + 0.3 * c.each(piece))
    lead = (piece != np.roll(piece, 1, 0)) | (piece != np.roll(piece, 1, 1))
    return color, ramp(blur(lead * 1.0, 0.002), 0.1, 0.35)


def windows() -> Surface:
    """4 by 2. Top: leaded, curtained, dim, dark. Bottom: paned, stained, dark paned, shutter."""
    c = Canvas(512, 40)
    x, y = repeat(c.u, 4), repeat(c.v, 2)
    cell = (c.u * 4).astype(int) + 4 * (c.v * 2).astype(int)
    rim = np.minimum(0.5 - abs(x), 1 - 2 * abs(y))
    bars = np.where(cell < 4, np.minimum(abs(x), abs(y + 0.18) * 2),
                    np.minimum(abs(repeat(x, 3)) / 3, abs(repeat(y + 0.1, 5)) * 0.4) + 0.012)
    wood = np.maximum(ramp(rim, 0.09, 0.07), ramp(bars, 0.045, 0.025) * (cell != 5))
    a, b = x * 4 + y * 5.5, x * 4 - y * 5.5
    lead = ramp(np.minimum(abs(repeat(a, 1)), abs(repeat(b, 1))), 0.09, 0.04) * (cell < 4)
    pane = (np.round(a - 0.5) + 6 + 12 * (np.round(b - 0.5) + 6)).astype(int) + 150 * cell
    stained, stained_lead = stained_glass(c, x, y)
    lead = np.where(cell == 5, stained_lead, lead)
    light = shade(room_light(c, x, y, cell), 1 - 0.2 * c.each(pane) * (cell < 4))
    light = mix(light, stained, cell == 5)
    glass = (1 - wood) * (1 - lead) * (cell != 7)
    color = mix("4a3828", palette(0.4 - y * 0.6 + 0.3 * c.each(pane), "10141c 3c4a60"), 1 - wood)
    height = 0.005 * wood + 0.0015 * lead + 0.0005 * c.noise(20, 50) * glass
    stile = np.maximum(ramp(rim, 0.15, 0.13), ramp(abs(y), 0.04, 0.03))
    slats = np.maximum(1 - (1 - y * 16 % 1) ** 2, stile * 1.1)
    paint = mix("4f7a78", "77664e", ramp(c.noise(24, stretch=4), 0.7, 1.5))
    color = mix(color, shade(paint, 0.3 + 0.7 * slats), cell == 7)
    return Surface(shade(color, 1 + 0.07 * c.noise(40)), np.where(cell == 7, 0.006 * slats, height),
                   0.8 - 0.65 * glass, emission=shade(light, glass))


def ship_poster(paper: Field, pen: "Pens") -> Field:
    paper = mix(paper, "c8642c", pen().ring((0.62, 0.72), 0.22, 0.22).field())
    ship = pen().polygon([(0.2, 0.95), (0.84, 0.92), (0.72, 1.05), (0.27, 1.05)])
    ship.polygon([(0.5, 0.42), (0.5, 0.91), (0.2, 0.9), (0.3, 0.64)])
    ship.polygon([(0.53, 0.5), (0.8, 0.89), (0.53, 0.91)])
    for y in (1.08, 1.14):
        ship.line([(x, y + 0.015 * np.sin(x * 40)) for x in np.linspace(0.1, 0.9, 40)], 0.025)
    ship.text((0.5, 0.24), "ISLES", 0.23).text((0.5, 1.3), "SAILS DAILY", 0.11)
    return mix(paper, "1f3448", ship.field())


def dance_poster(paper: Field, pen: "Pens") -> Field:
    paper = mix(paper, "8f2a24", pen().polygon([(.07, .07), (.93, .07), (.93, 1.12), (.07, 1.12)])
                .field())
    star = pen().polygon([(0.5 + (0.3 - i % 2 * 0.16) * np.sin(i * np.pi / 8),
                           0.74 + (0.3 - i % 2 * 0.16) * np.cos(i * np.pi / 8)) for i in range(16)])
    paper = mix(paper, "e8c878", star.text((0.5, 0.26), "DANCE", 0.2).field())
    return mix(paper, "2a211c", pen().text((0.5, 1.29), "TONIGHT", 0.15).field())


def notice(paper: Field, pen: "Pens") -> Field:
    ink = pen().text((0.5, 0.22), "TIDES", 0.21).line([(0.1, 0.38), (0.9, 0.38)], 0.025)
    for i in range(7):
        ink.text((0.5, 0.52 + 0.125 * i), f"{i + 3}.{(i * 47 + 12) % 60:02}  -  {9 - i % 4} ft",
                 0.1)
    return mix(paper, "2a211c", ink.field())


def banner(paper: Field, pen: "Pens") -> Field:
    paper = mix(paper, "7d1f22", pen().polygon([(0, 0), (1, 0), (1, 4), (0, 4)]).field())
    gold = pen().line([(0.1, 0), (0.1, 3.3), (0.5, 3.75), (0.9, 3.3), (0.9, 0)], 0.05)
    gold.ring((0.5, 1.5), 0.17, 0.05).ring((0.5, 1.5), 0.06, 0.06)
    for i in range(12):
        gold.polygon([(0.5 + r * np.sin((i + turn) * np.pi / 6), 1.5 + r * np.cos(
            (i + turn) * np.pi / 6)) for r, turn in ((0.19, -0.35), (0.35, 0), (0.19, 0.35))])
    for y in (0.45, 0.8, 2.2, 2.55, 2.9):
        gold.polygon([(0.5, y - 0.13), (0.6, y), (0.5, y + 0.13), (0.4, y)])
    return mix(paper, "d9ab50", gold.field())


def inn_sign(paper: Field, pen: "Pens") -> Field:
    paper = mix(paper, "1f3f3c", pen().polygon([(0, 0), (1, 0), (1, 1), (0, 1)]).field())
    gold = pen().line([(.06, .06), (.94, .06), (.94, .94), (.06, .94), (.06, .06)], 0.03)
    gold.ring((0.5, 0.23), 0.08, 0.035).line([(0.5, 0.3), (0.5, 0.8)], 0.06)
    gold.line([(0.35, 0.39), (0.65, 0.39)], 0.05)
    gold.line([(0.5 + 0.28 * np.sin(a), 0.53 + 0.28 * np.cos(a))
               for a in np.linspace(-1.4, 1.4, 16)], 0.065)
    return mix(paper, "dcb45c", gold.field())


def shop_sign(paper: Field, pen: "Pens") -> Field:
    paper = mix(paper, "27303f", pen().polygon([(0, 0), (3, 0), (3, 0.5), (0, 0.5)]).field())
    gold = pen().line([(.04, .04), (2.96, .04), (2.96, .46), (.04, .46), (.04, .04)], 0.02)
    return mix(paper, "dcb45c", gold.text((1.5, 0.25), "ROPE & TACKLE", 0.29).field())


def name_board(paper: Field, pen: "Pens") -> Field:
    paper = mix(paper, "4a1c1c", pen().polygon([(0, 0), (2, 0), (2, 1), (0, 1)]).field())
    gold = pen().line([(.06, .06), (1.94, .06), (1.94, .94), (.06, .94), (.06, .06)], 0.03)
    return mix(paper, "e4c070", gold.text((1, 0.5), "FIXEL", 0.5).field())


class Pens:
    """Makes sketches whose unit is a quarter of the sheet, from one picture's corner."""

    def __init__(self, column: float, row: float) -> None:
        self.origin = (column / 4, row / 4)

    def __call__(self) -> Sketch:
        return Sketch(512, self.origin, 1 / 4)


def posters() -> Surface:
    c = Canvas(512, 41)
    sheet = palette(0.6 + 0.15 * c.noise(6), "b8a47c e0d2b0")
    for paint, column, row in ((ship_poster, 0, 0), (dance_poster, 1, 0), (notice, 2, 0),
                               (inn_sign, 0, 1.5), (name_board, 1, 1.5), (shop_sign, 0, 2.5),
                               (banner, 3, 0)):
        sheet = paint(sheet, Pens(column, row))
    sheet = mix(sheet, "b0a080", 0.45 * ramp(c.noise(20) + c.noise(5), 1.6, 3))
    return Surface(shade(sheet, 0.95 + 0.05 * c.noise(8, stretch=3)))


def plaques() -> Surface:
    """Five rows, each the name of an animation technique in gold."""
    gold = Sketch(512)
    for row, name in enumerate(("SPRITES", "RIGID", "VERTEX", "MORPH", "SKINNED")):
        top, bottom = (row + 0.07) / 5, (row + 0.93) / 5
        gold.line([(.015, top), (.985, top), (.985, bottom), (.015, bottom), (.015, top)], 0.01)
        gold.text((0.5, (row + 0.5) / 5), name, 0.15)
    return Surface(mix("14182c", "ffd880", gold.field()))
