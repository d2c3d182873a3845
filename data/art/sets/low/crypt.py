"""The crypt."""
import numpy as np

from .. import houses, masonry, props
from ..crypt import AISLE, BAY, ENDS, NAVE, RING, ROUTES, SPRING, liquid
from ..shapes import (X, Y, Z, arch, block, card, infill, moulding, projected, rod, sheet, turned,
                      with_jambs, yaw)
from ..stage import Part, Stage
from . import kit


def pier() -> Part:
    shaft = turned([(0.72, SPRING + 1.7), (0.38, SPRING), (0.38, 0)], 6, 20)
    return Part("pier").trim("ashlar", shaft.mapped(1.25))


def wall(width: float, height: float) -> Part:
    part = Part("wall").trim("ashlar", sheet((-width / 2, height, 0), X * width,
                                             -Y * (height - 1.15)))
    return part.trim("carving", masonry.frieze(width, 1.15, 1.15, props.ARCADE))


def aisle() -> Part:
    """One bay, with its wall at the origin."""
    width = AISLE - NAVE
    part = wall(BAY, 7).trim("ashlar", masonry.webs(BAY, 0, 3).placed(
        (0, SPRING, width / 2), None, (1, 1.3, width / BAY)))
    for x in (-BAY / 2, BAY / 2):
        part.trim("ashlar", block((x, 0, 0), (x * 0.88, SPRING + 0.4, 0.25),
                                  without="yYz" + "xX"[x > 0]))
    return part


def niche() -> Part:
    outline = with_jambs(arch(1.5, 3.1, 0.6, 2), 1.35)
    return Part("niche").trim("ashlar", infill(outline).placed(Z * 0.03), tint=0.25)


def brazier() -> Part:
    """Its fire is 1.3 up."""
    part = Part("brazier").trim("brass", kit.prism([(0.48, 1.2), (0.36, 0.98), (0, 0.84)], 6))
    leg = rod([(0.44, 0, 0), (0.12, 0.5, 0), (0.3, 0.97, 0)], 0.055, 3)
    part.trim("brass", *(leg.placed(turn=yaw(a)) for a in (0, 120, 240)), tint=0.6)
    return part.trim("flame", kit.prism([(0, 1.27), (0.47, 1.19)], 6))


def dais() -> Part:
    part = Part("dais")
    for i, (radius, inner) in enumerate(((4.8, 4.3), (4.3, 3.8), (3.8, 0))):
        top = 0.22 * (i + 1)
        part.trim("flagstones", projected(turned([(inner, top), (radius, top)], 12)))
        part.trim("carving", masonry.collar(radius, top, top - 0.22, 12, props.PLAIT, 24))
    return part


def channels() -> Part:
    part = liquid().trim("limestone", *(moulding(route, [(-0.2, 0.015), (0.2, 0.015)], Y)
                                        for route in ROUTES), tint=0.3)
    part.trim("limestone", turned([(0.95, 0.29), (1.25, 0.38)], 12).placed(Z * 6), tint=0.7)
    return part.trim("runes", masonry.collar(1.25, 0.38, 0, 12, (0.26, 0.49), 4).placed(Z * 6))


def entrance() -> Part:
    part = Part("entrance").trim(
        "planks", infill(with_jambs(arch(1.6, 2.3, 0.2, 2))).placed(Z * 0.03), tint=0.6)
    return part.trim("windows", *(card(0.9, 2.2, houses.STAINED).placed((x, y, 0.03))
                                  for x, y in ((-1.35, 3.3), (0, 3.9), (1.35, 3.3))))


def crypt() -> Stage:
    stage = kit.LowStage("crypt")
    stage.place(Part("floor").trim("flagstones", sheet(
        (-AISLE, 0, ENDS[0]), X * 2 * AISLE, Z * (ENDS[1] - ENDS[0]), BAY)))
    vault = Part("vault").trim("ashlar", masonry.webs(BAY, 0, 3).placed(
        Y * SPRING, None, (2 * NAVE / BAY, 1.3, 1)))
    post, bay, hollow, fire, banner = pier(), aisle(), niche(), brazier(), kit.banner(3.4)
    for z in np.arange(ENDS[0], ENDS[1], BAY):
        stage.place(vault, Z * (z + BAY / 2))
        for side in (-1, 1):
            stage.place(post, (side * NAVE, 0, z))
            for part in (bay, hollow):
                stage.place(part, (side * AISLE, 0, z + BAY / 2), -90 * side)
    end = wall(2 * AISLE, 7)
    stage.place(end, Z * ENDS[0])
    stage.place(end, Z * ENDS[1], 180)
    for side in (-1, 1):
        stage.place(post, (side * NAVE, 0, ENDS[1]))
        stage.place(banner, (side * 5.2, 5.4, ENDS[0]))
        stage.place(fire, (side * 3.2, 0, -6.4))
    stage.place(entrance(), Z * ENDS[1], 180)
    stage.place(kit.stone_ring(16), RING)
    stage.place(dais(), Z * RING[2])
    stage.place(channels())
    return stage
