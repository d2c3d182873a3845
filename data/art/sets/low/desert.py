"""The ruins and rocks that dunes-low.ini places, under the names that they have in full."""
from dataclasses import replace

import numpy as np

from meshes import floats, grid

from .. import desert as full
from .. import masonry, plants, props
from ..shapes import (X, Y, Z, arch, block, moulding, pierced_wall, projected, rod, squared, turned,
                      with_jambs, yaw)
from ..stage import Part, Stage
from . import kit


def gate() -> Part:
    opening = with_jambs(arch(3.4, 3.8, 0.2, 3))
    part = Part("gateway").add("ashlar", pierced_wall(7, 7.6, 1.6, opening),
                               block((3.5, 0, -0.5), (6, 4.1, 0.5), without="y"),
                               block((6, 0, -0.5), (8.2, 2.6, 0.5), without="y"))
    part.trim("ashlar", block((-3.4, 8.3, -0.7), (0.4, 9.05, 0.7), without="y"),
              block((-3.4, 9.05, -0.7), (-1.5, 9.8, 0.7), without="y"))
    cornice = squared([(0, 8.3), (1.15, 8.3), (0.9, 7.6), (0, 7.6)])
    part.trim("limestone", projected(cornice.placed(scale=(3.5, 1, 1))),
              moulding(opening, [(0, 0), (0.05, 0.12), (0.38, 0)]).placed(Z * 0.8))
    column = kit.prism([(0.52, 6.6), (0.3, 6), (0.36, 0)], 5)
    part.trim("limestone", *(column.placed((x, 0, 0.95)) for x in (-2.85, 2.85)))
    part.trim("carving", masonry.frieze(7, 7.55, 0.9, props.FOILS).placed(Z * 0.82))
    return part.tinted(full.SANDSTONE)


def column() -> Part:
    shaft = turned([(0, 5.3), (0.42, 5.3), (0.54, 0)], 7, 25).mapped((1, 0.45))
    part = Part("column").add("limestone", shaft)
    part.trim("limestone", squared([(0, 6.1), (0.72, 6.1), (0.72, 5.8), (0.28, 5.25)]))
    return part.tinted(full.SANDSTONE)


def stump() -> Part:
    shaft = turned([(0, 3), (0.43, 3), (0.54, 0)], 7, 25).mapped((1, 0.45))
    return Part("stump").add("limestone", full.torn(shaft)).tinted(full.SANDSTONE)


def palm() -> Part:
    t = np.linspace(0, 1, 4)[:, None]
    trunk = Y * (7 * t - 0.5) + X * 1.5 * t**2
    part = Part("palm").add("timber", rod(trunk, [0.32, 0.2, 0.17, 0.2], 4))
    for i in range(13):
        t = floats([0, 0.5, 1])[:, None, None]
        spine = Z * 3 * t + Y * ((3.2 - 0.26 * i) * t - 1.9 * t**2)
        edges = floats([(-0.75, -0.4, 0), (0, 0, 0), (0.75, -0.4, 0)])
        frond = grid((spine + edges)[::-1]).flipped().mapped(plants.FROND[2:], plants.FROND[:2])
        part.trim("foliage", frond.placed(trunk[-1], yaw(i * 137.5)), tint=(1, 1 - 0.03 * i, 0.6))
    return part


def ring() -> Part:
    """Its stone is the node `ring`, and its runes are `ring-trim`."""
    part = kit.stone_ring(12).tinted(full.SANDSTONE)
    part.pieces = [replace(piece, casts=piece.material != "runes") for piece in part.pieces]
    return part


def desert() -> Stage:
    stage = kit.LowStage("desert")
    stage.place(gate(), turn=-22)
    stage.place(full.rock_arch(8, 4), turn=75, scale=1.3)
    for part in (column(), stump(), kit.boulder(3, (1, 0.75, 0.6)),
                 plants.tuft(), palm()):
        stage.place(part)
    stage.place(ring(), scale=3)
    stage.place(Part("butte").include(full.butte(1, 10), scale=(5, 4, 5)))
    return stage
