"""Half-timbered houses. The middle of the front wall's foot is the origin."""
from dataclasses import dataclass, replace

import numpy as np

from meshes import floats, grid, rotation

from . import plants
from .shapes import (X, Y, Z, arch, batten, beam, block, card, infill, loft, moulding, projected,
                     rod, sheet, squared, with_jambs, yaw)
from .stage import Part

LEADED, CURTAINED, DIM, DARK, PANED, STAINED, DARK_PANED, SHUTTER = (
    (i % 4 / 4 + 0.003, i // 4 / 2 + 0.003, 0.244, 0.494) for i in range(8))
GROUND_FLOOR, STOREY, JETTY, DEPTH = 3.0, 2.5, 0.32, 6.0
ARCHIVOLT = [(0, -0.05), (0, 0.06), (0.2, 0.1), (0.24, 0)]


@dataclass(frozen=True)
class Design:
    width: float
    storeys: int  # above the ground floor
    tint: tuple[float, float, float]
    shop: bool = False
    seed: int = 0
    has_rear: bool = False


def window(cell: tuple[float, ...], shutters: bool = False, flowers: bool = False) -> Part:
    part = Part("window").trim("windows", card(0.8, 1.25, cell).placed(Z * 0.025))
    part.trim("timber", block((-0.5, -0.08, 0), (0.5, 0, 0.14), without="z"))
    if shutters:
        leaf = card(0.42, 1.25, SHUTTER).placed(X * 0.21).placed((0.4, 0, 0.075), yaw(-14))
        part.trim("windows", leaf, leaf.placed(scale=(-1, 1, 1)))
    if flowers:
        part.trim("timber", block((-0.45, -0.28, 0), (0.45, -0.08, 0.26), without="z"))
        part.trim("foliage",
                  card(1.15, 0.5, plants.FLOWERS).placed((0, -0.2, 0.27), rotation(X, 12)))
    return part


def door(span: float = 1.2, spring: float = 1.7) -> Part:
    outline = with_jambs(arch(span, spring, 0.2, 4))
    part = Part("door").trim("planks", infill(outline).placed(Z * 0.02), tint=(0.6, 0.48, 0.42))
    part.trim("limestone", moulding(outline, ARCHIVOLT),
              block((-span / 2 - 0.3, 0, 0), (span / 2 + 0.3, 0.12, 0.45), without="yz"))
    part.trim("iron", *(batten((-span / 2, y, 0.02), (span * 0.3, y, 0.02), 0.08, 0.02)
                        for y in (0.5, spring - 0.1)))
    return part.trim("brass",
                     squared([(0, 1.16), (0.05, 1.1), (0, 1.04)]).placed((span * 0.33, 0, 0.06)))


def awning(width: float) -> Part:
    profile = [(0, 0), (-0.3, 0.6), (-0.48, 1.25), (-0.7, 1.27)]
    canvas = grid(floats([[(x, y, z) for x in (-width / 2, 0, width / 2)] for y, z in profile]))
    canvas = replace(canvas, uvs=np.column_stack([0.97 - abs(canvas.uvs[:, 0] - 0.5) * 0.88,
                                                  canvas.uvs[:, 1]]))
    return Part("awning").add("cloth", canvas).trim("iron", *(
        rod([(x, -1, 0), (x, -0.5, 1.24)], 0.015, 3) for x in (-width / 2, width / 2)))


def framed_wall(width: float, random: np.random.RandomState, glazed: float = 1) -> Part:
    """The timbers and windows of one storey."""
    part, half = Part("frame"), width / 2
    bays = 2 * round((width / (1.05 if glazed == 1 else 1.4) - 1) / 2) + 1
    posts = np.linspace(0.09 - half, half - 0.09, bays + 1)
    part.trim("timber", *(batten((-half, y, 0), (half, y, 0), w, d) for y, w, d in (
        (0.1, 0.26, 0.09), (0.8, 0.12, 0.04), (STOREY - 0.1, 0.2, 0.07))))
    part.trim("timber", *(batten((x, 0, 0), (x, STOREY, 0), 0.17) for x in posts))
    for bay, (left, right) in enumerate(zip(posts, posts[1:])):
        if bay % 2 and random.uniform() < glazed:
            cell = (LEADED, CURTAINED, DIM, DARK, LEADED)[random.randint(5)]
            part.include(window(cell, random.uniform() < 0.5, random.uniform() < 0.45),
                         ((left + right) / 2, 0.92, 0))
        elif bay in (0, bays - 1):
            foot, head = (left, right) if bay == 0 else (right, left)
            part.trim("timber", batten((foot, 0.15, 0), (head, STOREY - 0.15, 0), 0.14, 0.05))
        else:
            part.trim("timber", batten((left, 0.2, 0), (right, 0.8, 0), 0.1, 0.035),
                      batten((right, 0.2, 0), (left, 0.8, 0), 0.1, 0.03))
    return part


def roof(half: float, front: float, back: float, tint: tuple[float, float, float]) -> Part:
    """A steep gable, flared at the eaves, above walls whose top is y = 0."""
    rise = half * 1.2
    slope = floats([(0, rise + 0.2, 0), (half * 0.7, rise * 0.3 + 0.17, 0), (half + 0.4, -0.2, 0)])
    tiles = loft(np.stack([slope + Z * (front + 0.45), slope + Z * (back - 0.2)], axis=1))
    under = tiles.placed(-Y * 0.14).flipped()
    barge = moulding(slope + Z * (front + 0.45), [(-0.22, -0.08), (-0.22, 0.02), (0.04, 0.02)])
    part = Part("roof")
    for mirror in ((1, 1, 1), (-1, 1, 1)):
        part.add("roof-tiles", tiles.placed(scale=mirror))
        part.trim("timber", under.placed(scale=mirror), barge.placed(scale=mirror))
    gable = floats([(-half, 0, 0), (-half * 0.7, rise * 0.3, 0), (0, rise, 0),
                    (half * 0.7, rise * 0.3, 0), (half, 0, 0)])
    part.add("plaster", infill(gable).placed(Z * front), infill(gable).placed(Z * back).flipped(),
             tint=tint)
    part.trim("timber", batten((-half, 0.05, front), (half, 0.05, front), 0.24, 0.1),
              batten((-half * 0.42, rise * 0.58, front), (half * 0.42, rise * 0.58, front), 0.14),
              batten((0, rise * 0.58, front), (0, rise, front), 0.14, 0.05),
              beam((0, rise - 0.2, front + 0.48), (0, rise + 0.7, front + 0.48), 0.1),
              *(batten((x, 0, front), (x, rise - abs(x) * 1.2, front), 0.14, 0.05)
                for x in (-half * 0.6, -0.42, 0.42, half * 0.6)))
    part.include(window(DIM), (0, 0.4, front), 0, 0.8)
    stack = squared([(0, rise + 0.9), (0.4, rise + 0.9), (0.4, rise + 0.7), (0.31, rise + 0.62),
                     (0.33, 0.5)])
    return part.add("ashlar",
                    stack.placed((half * 0.45, 0, -1.3)).mapped(1.6), tint=(0.8, 0.55, 0.45))


def ground_floor(design: Design) -> Part:
    half = design.width / 2
    part = Part("ground-floor").add("ashlar", block(
        (-half, 0, -DEPTH), (half, GROUND_FLOOR, 0), 1.5, "yY"))
    part.include(door(), X * (1.25 - half))
    for x in ((half - 2, half - 1.15) if design.shop else (half - 1.4,)):
        part.include(window(PANED, not design.shop, not design.shop), (x, 1.05, 0))
    if design.shop:
        part.include(awning(2.3), (half - 1.57, 2.85, 0))
    for x in np.linspace(0.15 - half, half - 0.15, round(design.width / 0.8)):
        part.trim("timber", block((x - 0.07, GROUND_FLOOR - 0.17, 0),
                                  (x + 0.07, GROUND_FLOOR, JETTY + 0.04), without="Yz"))
    return part


def house(design: Design) -> Part:
    random = np.random.RandomState(design.seed)
    part, half = Part("house").include(ground_floor(design)), design.width / 2
    for storey in range(design.storeys):
        y, front = GROUND_FLOOR + storey * STOREY, JETTY * (storey + 1)
        walls = block((-half, y, -DEPTH), (half, y + STOREY, front), 2, "yY")
        soffit = sheet((-half, y, front), X * design.width, -Z * JETTY)
        part.add("plaster", projected(walls).mapped(1, (design.seed, storey)), soffit,
                 tint=design.tint)
        part.include(framed_wall(design.width, random), (0, y, front))
        for side in (-1, 1):
            part.include(framed_wall(DEPTH + front, random, 0.4),
                         (side * half, y, (front - DEPTH) / 2), side * 90)
        if design.has_rear:
            part.include(framed_wall(design.width, random), (0, y, -DEPTH), 180)
    top = GROUND_FLOOR + design.storeys * STOREY
    return part.include(roof(half, JETTY * design.storeys, -DEPTH, design.tint), Y * top)


INN = Design(5.6, 2, (1, 0.82, 0.55), seed=3)
SHOP = Design(5.2, 1, (1, 0.97, 0.9), shop=True, seed=1)
COTTAGE = Design(4.8, 1, (0.95, 0.62, 0.5), seed=6, has_rear=True)
