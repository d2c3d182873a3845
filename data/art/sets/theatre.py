"""A marble hall with five round stands in a row, each before its own arch."""
import numpy as np

from meshes import floats, grid, rotation

from . import houses, masonry, plants, props
from .shapes import (X, Y, Z, arc, arch, block, card, moulding, pierced_wall, projected, rod, sheet,
                     turned, with_jambs)
from .stage import Part, Stage

PITCH, STAND, BACK, HEIGHT = 2.4, 0.36, -2.4, 7.5
VELVET = (0.42, 0.03, 0.05)


def stand() -> Part:
    part = Part("stand").add("marble", projected(turned([(0, STAND), (0.95, STAND)], 20)).mapped(2))
    part.trim("brass", turned([(0.93, STAND + 0.004), (1, STAND), (1, 0.3), (0.95, 0.28)], 20, 80),
              turned([(0.95, 0.07), (1.02, 0.04), (1.03, 0)], 20, 80))
    return part.add("carving", masonry.collar(0.96, 0.29, 0.06, 20, props.PLAIT, 7))


def plaque(row: int) -> Part:
    """It leans against the front of a stand."""
    face = card(1.4, 0.28, (0, row / 5, 1, 0.2)).placed((0, 0.03, 0.022))
    part = Part("plaque").trim("plaques", face)
    part.trim("brass", block((-0.73, 0, -0.03), (0.73, 0.34, 0.02), without="yz"))
    return Part("plaque").include(part, Z * 1.22, rotation(X, -28))


def candelabra() -> Part:
    stem = turned([(0.02, 1.9), (0.05, 1.5), (0.02, 1.4), (0.03, 0.5), (0.09, 0.35), (0.04, 0.2),
                   (0.24, 0)], 6, 70)
    part = Part("candelabra").trim("brass", stem, rod(arc(0.3, 180, 360, 6) + Y * 1.8, 0.018))
    for x, y in ((-0.3, 1.8), (0, 1.9), (0.3, 1.8)):
        part.trim("limestone", turned([(0.025, y + 0.2), (0.03, y)], 4, 180).placed(X * x))
        part.trim("flame", props.flame(0.13).placed((x, y + 0.2, 0)))
    return part


def drape() -> Part:
    """Hangs from the origin and the metre to its right, and is tied back to the left."""
    u, v = np.meshgrid(np.linspace(0, 1, 13), floats([0, 0.2, 0.4, 0.55, 0.66, 0.78, 1]))
    spread = np.interp(v, (0, 0.2, 0.4, 0.55, 0.66, 0.78, 1),
                       (1, 0.93, 0.74, 0.48, 0.24, 0.33, 0.38))
    points = np.stack([u * spread, -4.2 * v, 0.06 * np.cos(u * 12 * np.pi * 0.67)], axis=-1)
    part = Part("drape").trim("cloth", grid(points).mapped((0.4, 2), (0.02, 0)), tint=VELVET)
    return part.trim("brass", turned([(0.15, -2.72), (0.15, -2.8)], 6).placed(X * 0.12))


def niche() -> Part:
    opening = with_jambs(arch(1.8, 3, 0.35))
    part = Part("niche").trim("ashlar", pierced_wall(PITCH, HEIGHT, 0.4, opening))
    part.trim("ashlar", sheet((-PITCH / 2, 4.5, -0.7), X * PITCH, -Y * 4.5, 1.2), tint=0.6)
    part.trim("limestone", moulding(opening[1:-1] + Z * 0.2, houses.ARCHIVOLT))
    part.trim("carving", masonry.frieze(PITCH, 5.1, 0.6, props.FOILS).placed(Z * 0.22),
              masonry.frieze(PITCH, 1.1, 1.1, props.ARCADE).placed(-Z * 0.66))
    outline = with_jambs(arch(0.8, 3.1, 0.6, 3), 1.5)
    part.trim("windows", card(0.9, 2.2, houses.STAINED).placed((0, 1.5, -0.68)))
    part.trim("limestone", moulding(np.vstack([outline, outline[:1]]) - Z * 0.68,
                                    [(0, 0), (0.05, 0.08), (0.3, 0.08), (0.34, -0.02)]))
    return part.include(drape(), (-1, 4.2, -0.3)).include(drape(), (1, 4.2, -0.3), 0, (-1, 1, 1))


def theatre() -> Stage:
    stage = Stage("theatre", [(-9, -0.5, -4), (9, 8, 11)])
    stage.place(
        Part("floor").trim("marble", sheet((-9.6, 0, -3.6), X * 19.2, Z * 15.6, 1.2), tint=0.6))
    stage.place(Part("ceiling").trim("timber", sheet((-9.6, HEIGHT, -3.6), Z * 15.6, X * 19.2)))
    bay, round_stand, column, urn = niche(), stand(), masonry.column(3, 0.17), props.urn()
    for i in range(-2, 3):
        stage.place(round_stand, X * i * PITCH)
        stage.place(plaque(i + 2), X * i * PITCH)
    for i in range(-3, 4):
        stage.place(bay, (i * PITCH, 0, BACK))
        if i < 3:
            stage.place(column, ((i + 0.5) * PITCH, 0, BACK + 0.42), casts=False)
    lights = candelabra()
    for i in range(-3, 3):
        stage.place(lights, ((i + 0.5) * PITCH, 0, BACK + 1.05))
    banner, palm = props.banner(2), plants.bush()
    for side in (-1, 1):
        for i in range(4):
            stage.place(bay, (side * 3.5 * PITCH, 0, BACK + (i + 0.5) * PITCH), -90 * side)
        stage.place(urn, (side * 6.9, 0, -1), 0, 1.6)
        stage.place(palm, (side * 6.9, 0.85, -1), 0, 1.5)
        for i in range(3):
            stage.place(banner, (side * (i + 0.5) * PITCH, 5.5, BACK + 0.25))
    return stage
