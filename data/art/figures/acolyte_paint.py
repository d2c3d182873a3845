"""The acolyte's wool, gold thread and bone, and where each lies in the texture."""

from __future__ import annotations

import numpy as np

from figures.acolyte import HEAD, WAIST
from figures.atlas import Canvas, Tile, between, dome, noise, stripes, within
from figures.rig import vectors
from meshes import Floats, floats, smoothstep

CRIMSON, PLUM, WINE, SHADOW = "a02434", "5c1a34", "4a1428", "0c060a"
GOLD, BONE, SOUL = "e0ac4c", "e4dac0", "70ffd8"


def wool(c: Canvas, color: str, count: float, depth: Floats | float) -> None:
    """Cloth with creases that run across the rings; `count` sets how many."""
    turn = 2 * np.pi * c.u
    creases = noise(vectors(count * np.sin(turn), count * np.cos(turn), 2.5 * c.v))
    c.coat(1, color, 0.92)
    c.emboss((np.hypot(creases, 0.12) - 0.4) * depth, 0.022, 0.42)
    c.emboss(noise(c.points * 70), 0.0003, 0.04)


def braid(c: Canvas, across: Floats, along: Floats) -> None:
    """A band of gold lozenges between two cords. Both coordinates count half widths."""
    edge = np.abs(across)
    c.coat(within(edge, 1, 0.08), WINE, 0.7)
    lozenge = edge + stripes(along, 1.6)
    thread = np.maximum(between(edge, 0.72, 1, 0.08), between(lozenge, 0.2, 0.56, 0.08))
    c.coat(thread, GOLD, 0.2, c.height + 0.002)


def robe(c: Canvas) -> None:
    wool(c, CRIMSON, 3.6, smoothstep(0, 0.1, np.abs(c.y - WAIST)))
    c.coat(0.55 * smoothstep(0.45, 0, c.y), WINE)
    braid(c, (c.ring - 5.7) / 0.17, c.u * 1.6 * 44)
    braid(c, np.where((c.z > 0) & (c.ring < 5.53), c.x / 0.045, 9), c.y / 0.045)
    cords = np.where((c.y < WAIST) & (c.y > 0.3) & (c.z > 0), c.x - 0.085 - 0.1 * (WAIST - c.y), 1)
    for rope in c.y - WAIST - 0.011, c.y - WAIST + 0.011, cords:
        twist = np.sin((c.u * 0.8 + c.y) * 330)
        c.coat(0.6 * within(np.abs(rope), 0.015, 0.004), SHADOW)
        c.coat(within(np.abs(rope), 0.01), "c8a470", 0.8, 0.007 * dome(rope, 0.011))
        c.emboss(within(np.abs(rope), 0.01) * twist, 0.001, 0.2)


def mantle(c: Canvas) -> None:
    wool(c, PLUM, 3, 0.5)
    braid(c, (c.ring - 1.8) / 0.2, c.u * 1.6 * 32)
    c.coat(c.ring > 2.02, WINE, 1)
    radius = np.hypot(c.x, c.y - 0.885) + (c.ring > 2) + (c.z < 0)
    rays = 0.05 + 0.012 * np.cos(8 * np.arctan2(c.x, c.y - 0.885))
    c.coat(within(radius - rays, 0, 0.002), GOLD, 0.1, 0.004 + 0.006 * dome(radius - 0.03, 0.02))
    c.glow = within(radius, 0.02, 0.002)
    c.coat(c.glow, "38b89c", 0.05, 0.004 + 0.01 * dome(radius, 0.021))


def mask(c: Canvas) -> None:
    x, y, face = np.abs(c.x), c.y - HEAD[1], within(c.ring, 1, 0.04)
    c.coat(face, BONE, 0.3, 0.008 * smoothstep(0.016, 0, x) * between(y, -0.035, 0.04, 0.012))
    c.coat(face * smoothstep(0.55, 1.05, c.ring) * 0.75, "504038")
    c.coat(face * smoothstep(0.02, 0.09, y) * 0.8, SHADOW)
    eye = np.hypot((x - 0.035) / 0.023, (y - 0.012 - 0.3 * (x - 0.035)) / 0.011)
    c.coat(face * within(x - 0.034, 0.003) * (x > 0.03) * between(y, -0.06, 0, 0.005), CRIMSON)
    c.coat(face * within(eye, 1.35, 0.25), SHADOW, 1, -0.004)
    slits = within(stripes(x, 0.011), 0.0022) * within(np.hypot(x * 0.7, y + 0.072), 0.016)
    c.coat(face * slits, SHADOW, 1, -0.002)
    c.glow = face * within(eye, 0.72, 0.15)
    c.coat(c.glow, SOUL)


def hood(c: Canvas) -> None:
    wool(c, CRIMSON, 2, 0.6 * smoothstep(4, 5, c.ring))
    c.emboss(-within(np.abs(c.u - 0.5), 0.004, 0.005), 0.003, 0.4)
    braid(c, (c.ring - 3.55) / 0.55, c.u * 1.6 * 24)
    c.coat(floats(c.ring < 2.95), WINE, 1, 0)
    c.coat(smoothstep(2.95, 2.4, c.ring), SHADOW)
    mask(c)


def sleeve(c: Canvas) -> None:
    wool(c, CRIMSON, 1.8, 0.8)
    c.coat(smoothstep(1.5, 1.1, c.ring), PLUM)
    braid(c, (c.ring - 3.82) / 0.17, c.u * 1.6 * 14)
    c.coat(c.ring > 4, WINE, 1)
    c.coat(smoothstep(4, 4.7, c.ring), SHADOW)


def hand(c: Canvas) -> None:
    c.coat(1, "c8c0b0", 0.6)
    c.coat(0.5 * smoothstep(2.2, 3, c.ring), "584858")
    c.emboss(noise(c.points * 60), 0.001, 0.08)


TILES = {
    "robe": Tile((0, 0, 512, 240), robe),
    "hood": Tile((0, 240, 256, 272), hood),
    "mantle": Tile((256, 240, 256, 128), mantle),
    "sleeve": Tile((256, 368, 192, 144), sleeve),
    "hand": Tile((448, 368, 64, 144), hand, shaded=False),
}
