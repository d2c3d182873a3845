"""The harbour's houses, with their timbers painted on."""
from dataclasses import replace

import numpy as np

from meshes import Mesh, floats

from ..houses import (CURTAINED, DEPTH, DIM, GROUND_FLOOR, JETTY, LEADED, PANED, SHUTTER, STOREY,
                      Design)
from ..shapes import (X, Y, Z, arch, block, card, infill, loft, moulding, sheet, squared,
                      with_jambs, yaw)
from ..stage import Part

BAYS = 5  # along any wall: those that are odd may have a window, and a repeat of the map has two


def framed(mesh: Mesh, width: float) -> Mesh:
    """For a wall that faces +Z, and stands on the origin."""
    x, y, _ = mesh.positions.T
    return replace(mesh, uvs=np.column_stack([(x / width + 0.5) * BAYS / 2, -y / STOREY]))


def storey_wall(width: float, design: Design, windows: tuple[int, ...]) -> Part:
    part = Part("wall").trim("framing", framed(card(width, STOREY, (0, 0, 1, 1)), width),
                             tint=design.tint)
    for bay in windows:
        cell = (LEADED, CURTAINED, DIM)[(bay + design.seed) % 3]
        part.trim("windows", card(0.8, 1.25, cell).placed((width * (bay - 2) / BAYS, 0.92, 0.03)))
    return part


def roof(design: Design, front: float) -> Part:
    half, rise = design.width / 2, design.width * 0.6
    slope = floats([(0, rise + 0.2, 0), (half + 0.35, -0.22, 0)])
    tiles = loft(np.stack([slope + Z * (front + 0.4), slope - Z * (DEPTH + 0.2)], axis=1))
    eaves = loft(np.stack([slope + Z * front, slope + Z * (front + 0.4)], axis=1))
    barge = moulding(slope + Z * (front + 0.4), [(-0.24, 0), (0.03, 0)])
    part = Part("roof")
    for mirror in ((1, 1, 1), (-1, 1, 1)):
        part.trim("roof-tiles", tiles.placed(scale=mirror))
        part.trim("timber", eaves.placed(scale=mirror), barge.placed(scale=mirror))
    gable = framed(infill(floats([(-half - 0.15, 0, 0), (0, rise + 0.18, 0), (half + 0.15, 0, 0)])),
                   design.width)
    part.trim("framing", gable.placed(Z * front), gable.placed(-Z * DEPTH, yaw(180)),
              tint=design.tint)
    stack = squared([(0.33, rise + 0.9), (0.33, 0.5)]).placed((half * 0.45, 0, -1.3))
    return part.trim("roof-tiles", stack)


def ground_floor(design: Design) -> Part:
    half = design.width / 2
    part = Part("ground-floor").trim(
        "ashlar", block((-half, 0, -DEPTH), (half, GROUND_FLOOR, 0), without="yY"))
    part.trim("timber", infill(with_jambs(arch(1.2, 1.7, 0.2, 2))).placed((1.25 - half, 0, 0.03)))
    for x in (half - 2, half - 1.15) if design.shop else (half - 1.4,):
        part.trim("windows", card(0.8, 1.25, PANED).placed((x, 1.05, 0.03)))
    if not design.shop:
        part.trim("windows", *(card(0.42, 1.25, SHUTTER).placed((half - 1.4 + x, 1.05, 0.03))
                               for x in (-0.61, 0.61)))
    return part


def house(design: Design) -> Part:
    part, half = Part("house").include(ground_floor(design)), design.width / 2
    for storey in range(design.storeys):
        y, front = GROUND_FLOOR + storey * STOREY, JETTY * (storey + 1)
        part.trim("timber", sheet((-half, y, front), X * design.width, -Z * JETTY))
        part.include(storey_wall(design.width, design, (1, 3)), (0, y, front))
        part.include(storey_wall(design.width, design, (1, 3) * design.has_rear), (0, y, -DEPTH),
                     180)
        for side in (-1, 1):
            part.include(storey_wall(DEPTH + front, design, (2 - side,)),
                         (side * half, y, (front - DEPTH) / 2), side * 90)
    top = GROUND_FLOOR + design.storeys * STOREY
    return part.include(roof(design, JETTY * design.storeys), Y * top)
