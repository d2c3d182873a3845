"""A vaulted nave with aisles. Channels in its floor lead from a pool to a stone ring at -Z."""
import numpy as np

from meshes import floats, rotation

from . import houses, masonry, props
from .shapes import (X, Y, Z, arc, arch, block, card, infill, moulding, projected, sheet, squared,
                     strip, turned, with_jambs, yaw)
from .stage import Part, Stage

BAY, NAVE, AISLE, SPRING = 4.5, 3.6, 7.0, 3.3  # NAVE and AISLE are the x of the piers and walls
ENDS = (-13.5, 9.0)
RING = floats((0, 3, -11.2))
KERB = [(0, 0), (0.02, 0.07), (0.12, 0.07), (0.15, 0)]
ROUTES = [floats([(0, 0, 4.9), (0, 0, -6.6)])] + [
    floats([(0.9, 0, 5.4), (1.75, 0, 4.3), (1.75, 0, -5), (0.3, 0, -6.6)]) * (side, 1, 1)
    for side in (-1, 1)]


def stone_ring() -> Part:
    """The opening is 1.9 in radius."""
    section = [(0, -0.35), (0, 0.3), (0.1, 0.4), (0.16, 0.32), (0.62, 0.32), (0.68, 0.4),
               (0.8, 0.3), (0.8, -0.35), (0, -0.35)]
    part = Part("ring").add("limestone", moulding(arc(1.9, 270, -90, 28), section, Z, 30), tint=0.7)
    part.trim("runes", strip(arc(2.52, 270, -90, 28), arc(2.06, 270, -90, 28), (0.01, 0.24), 5)
              .placed(Z * 0.33))
    for i in range(-5, 6):
        tip = 3.3 + 0.55 * (i % 2 == 0)
        ray = squared([(0, tip), (0.13, tip - 0.35), (0.27, 2.85), (0.2, 2.65)])
        part.add("brass" if i % 2 else "limestone", ray.placed(turn=rotation(Z, i * 24)), tint=0.7)
    return part


def dais() -> Part:
    part = Part("dais")
    for i, radius in enumerate((4.8, 4.3, 3.8)):
        top = 0.22 * (i + 1)
        part.add("flagstones", projected(turned([(0, top), (radius, top)], 12)))
        part.trim("carving", masonry.collar(radius, top, top - 0.22, 12, props.PLAIT, 24))
    return part.add("limestone", *(squared([(0, 1.6), (0.45, 1.3), (0.7, 0.6)]).placed(X * x)
                                   for x in (-1.9, 1.9)), tint=0.6)


def liquid() -> Part:
    """Its v grows in metres from the pool, so that a mask can creep along it."""
    part = Part("channels")
    for route in ROUTES:
        part.trim("liquid", moulding(route, [(-0.14, 0.03), (0.14, 0.03)], Y))
    for i in range(3):
        fall = [(0, 0.22 * i + 0.02, -6.53 - 0.483 * i), (0, 0.22 * i + 0.24, -6.54 - 0.483 * i),
                (0, 0.22 * i + 0.24, -7.03 - 0.483 * i - 3 * (i == 2))]
        part.trim("liquid",
                  moulding(fall, [(0, 0.14), (0, -0.14)], X).mapped(1, (0, 11.5 + 0.7 * i)))
    return part.trim("liquid", projected(turned([(0, 0.3), (1, 0.3)], 12)).placed(Z * 6))


def channels() -> Part:
    part = liquid()
    for route in ROUTES:
        part.trim("limestone", *(moulding(route, floats(KERB) + (offset, 0), Y, 89)
                                 for offset in (-0.27, 0.12)), tint=0.55)
    part.add("limestone",
             turned([(0.95, 0.25), (1, 0.45), (1.25, 0.45), (1.25, 0.36)], 12).placed(Z * 6))
    return part.trim("runes", masonry.collar(1.22, 0.36, 0, 12, (0.26, 0.49), 4).placed(Z * 6))


def tomb() -> Part:
    part = Part("tomb")
    lid = squared([(0, 1.2), (0.4, 1.1), (0.56, 1), (0.56, 0.88), (0, 0.88)])
    base = squared([(0.48, 0.16), (0.58, 0.12), (0.58, 0)])
    part.add("limestone", *(projected(m.placed(scale=(2, 1, 1))) for m in (lid, base)))
    edge = floats([(-1, 0, 0.48), (1, 0, 0.48), (1, 0, -0.48), (-1, 0, -0.48), (-1, 0, 0.48)])
    part.add("carving", strip(edge + Y * 0.88, edge + Y * 0.14, props.ARCADE, 4.5))
    return part.include(props.candles(), (0.7, 1.08, 0.15))


def wall_bay() -> Part:
    part = masonry.panelled_wall(BAY, 8)
    outline = with_jambs(arch(1.5, 3.1, 0.6, 4), 1.35)
    part.trim("ashlar", infill(outline).placed(Z * 0.02), tint=0.25)
    part.trim("limestone", moulding(outline, floats(houses.ARCHIVOLT) * (1.3, 2.5)),
              block((-1.1, 1.3, 0), (1.1, 1.42, 0.45), without="z"))
    part.include(props.urn(flowers=False), (0, 1.42, 0.2), 0, (0.8, 1.3, 0.8))
    return part.include(props.candles(1), (0.55, 1.42, 0.25))


def entrance() -> Part:
    """A great door, under three lancets of stained glass."""
    part = Part("entrance").include(houses.door(), Z * 0.2, 0, 1.35)
    for x, y in ((-1.35, 3.3), (0, 3.9), (1.35, 3.3)):
        outline = with_jambs(arch(0.8, 1.6, 0.6, 3))
        part.trim("windows", card(0.9, 2.2, houses.STAINED).placed((x, y, 0.02)))
        part.trim("limestone", moulding(np.vstack([outline, outline[:1]]) + (x, y, 0.02),
                                        [(0, 0), (0.05, 0.08), (0.3, 0.08), (0.34, -0.02)]))
    return part


def crypt() -> Stage:
    stage = Stage("crypt", [(-8, -0.5, -14.5), (8, 8.5, 10)])
    stage.place(Part("floor").trim("flagstones", sheet(
        (-AISLE, 0, ENDS[0]), X * 2 * AISLE, Z * (ENDS[1] - ENDS[0]), 1.15)))
    vault, pier, wall, grave = masonry.vault(BAY, 0,
                                             "ashlar"), masonry.pier(SPRING), wall_bay(), tomb()
    for z in np.arange(ENDS[0], ENDS[1], BAY):
        stage.place(vault, (0, SPRING, z + BAY / 2), 0, (2 * NAVE / BAY, 1.3, 1))
        for side in (-1, 1):
            stage.place(vault, (side * (NAVE + AISLE) / 2, SPRING, z + BAY / 2), 0,
                        (side * (AISLE - NAVE) / BAY, 1.3, 1))
            stage.place(pier, (side * NAVE, 0, z))
            stage.place(pier, (side * AISLE, 0, z), casts=False)
            stage.place(wall, (side * AISLE, 0, z + BAY / 2), -90 * side)
            if -10 < z < 4:
                stage.place(grave, (side * 5.5, 0, z + BAY / 2), 90)
    end, banner, brazier = masonry.panelled_wall(2 * AISLE, 8), props.banner(3.4), props.brazier()
    stage.place(end, Z * ENDS[0])
    stage.place(end, Z * ENDS[1], 180)
    for side in (-1, 1):
        stage.place(banner, (side * 5.2, 5.4, ENDS[0]))
        stage.place(brazier, (side * 3.2, 0, -6.4), casts=False)
        stage.place(
            Part("candles").include(props.candles(2 + side), turn=yaw(40)), (side * 3.05, 0, -4))
    stage.place(entrance(), Z * ENDS[1], 180)
    stage.place(stone_ring(), RING)
    stage.place(dais(), Z * RING[2])
    stage.place(channels())
    return stage
