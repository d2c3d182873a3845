"""A wine cellar of nine vaults, full of things that throw good shadows."""
import numpy as np

from meshes import floats, rotation, sphere

from . import houses, masonry, props
from .shapes import (X, Y, Z, arch, beam, block, infill, moulding, rod, sheet,
                     turned, with_jambs, yaw)
from .stage import Part, Stage

BAY, SPRING = 4.2, 2.3
HALF = BAY * 1.5


def cage() -> Stage:
    """A lamp on a chain from the origin, with its flame 1.9 below."""
    angle = np.linspace(0.25, np.pi - 0.25, 7)
    bar = rod(np.column_stack([0.36 * np.sin(angle), 0.42 * np.cos(angle), 0 * angle]), 0.013, 3)
    lamp = Part("lamp").add("brass", *(bar.placed(turn=yaw(a)) for a in range(0, 360, 36)))
    lamp.add(
        "brass", turned([(0, 0.6), (0.04, 0.48), (0.12, 0.4), (0, 0.4)], 8),
        turned([(0, -0.4), (0.1, -0.4), (0.03, -0.48), (0, -0.6)], 8),
        *(props.hoop(0.33, 0.025, 0.015, 14).placed(Y * y, rotation(X, 90)) for y in (-0.18, 0.18)))
    lamp.trim("flame", sphere(8, 6).placed(scale=(0.09, 0.12, 0.09)))
    stage = Stage("cage", [(-1, -3, -1), (1, 1, 1)], 0.03)
    stage.place(
        Part("cage").include(lamp, -Y * 1.9).trim("iron", props.chain((0, 0, 0), -Y * 1.35)))
    return stage


def grille(width: float, height: float) -> Part:
    bars = [
        rod([(x, 0, 0), (x, height, 0), (x, height + 0.02, 0), (x, height + 0.22, 0)],
            [0.022, 0.022, 0.05, 0]) for x in np.linspace(-width / 2, width / 2, round(width * 4))
    ]
    return Part("grille").add("iron", *bars, *(beam((-width / 2, y, 0), (width / 2, y, 0), 0.055)
                                               for y in (0.25, height - 0.25)))


def wall_bay() -> Part:
    bricks = sheet((-BAY / 2, 5.2, 0), X * BAY, -Y * 4.2, 1.2)
    part = Part("wall").trim("brick", bricks.mapped(0.72))
    part.trim("rubble", sheet((-BAY / 2, 1, 0.08), X * BAY, -Y, 1.2))
    ledge = [(-0.06, 0.08), (0, 0.15), (0.08, 0.15), (0.14, 0)]
    return part.trim("limestone", moulding([(-BAY / 2, 1, 0), (BAY / 2, 1, 0)], ledge, Z, 20))


def well() -> Part:
    part = Part("well").add(
        "limestone",
        turned([(0.62, 0.3), (0.62, 0.8), (0.9, 0.8), (0.9, 0.7), (0.82, 0.64), (0.82, 0.14),
                (0.95, 0.1), (0.95, 0)], 8, 20))
    part.trim("carving", masonry.collar(0.83, 0.64, 0.14, 8, props.ARCADE, 4))
    return part.trim("water", turned([(0, 0.55), (0.63, 0.55)], 8))


def plaque() -> Part:
    outline = with_jambs(arch(1.4, 2.6, 0.3, 4), 1.14)
    part = Part("plaque").trim("limestone", moulding(outline, floats(houses.ARCHIVOLT) * (1, 1.6)))
    part.trim("rubble", infill(outline).placed(Z * 0.02))
    return part.add("brass", props.hoop(0.3, 0.05, 0.05, 14).placed((0, 2.1, 0.14)),
                    sphere(8, 5).placed((0, 2.45, 0.05), scale=0.15))


def place_stores(stage: Stage) -> None:
    barrel, crate = props.barrel(), props.crate()
    for row in range(3):
        for i in range(3 - row):
            stage.place(barrel, (-5.2 + 0.88 * i + 0.44 * row, 0.43 + 0.75 * row, -6.1),
                        rotation(X, 90), 1.15)
    for x, z in ((5.4, -4), (4.5, -5.3), (-5.5, 3.4), (-5.3, 4.3), (3.1, 5.5), (2.9, -1.6)):
        stage.place(barrel, (x, 0, z), z * 80)
    for x, y, z in ((5.5, 0, -5.4), (5.5, 0.76, -5.4), (5.5, 0, 4.3), (5.4, 0, 5.3), (5.5, 0.76,
                                                                                      4.8)):
        stage.place(crate, (x, y, z), (y + z) * 17)
    stage.place(props.cart(), (-5.1, 0, -1.2), 15)
    stage.place(props.candles(), (3.1, 0.9, 5.5))
    stage.place(props.bench(), (0, 0, 5.7))
    hook = Part("chain").add("iron", props.chain((0, 0, 0), (0, -2, 0), 0.26))
    for at in ((4.2, 4.7, -2.1), (-2.1, 4.7, -4.2)):
        stage.place(hook, at)


def cellar() -> Stage:
    stage = Stage("cellar", [(-7, -0.5, -7), (7, 5.5, 7)], 0.1)
    stage.place(
        Part("floor").trim("flagstones", sheet((-HALF, 0, -HALF), X * 2 * HALF, Z * 2 * HALF, 0.9)))
    vault, pier, wall = masonry.vault(BAY, SPRING), masonry.pier(SPRING, 0.25), wall_bay()
    for i, j in np.ndindex(4, 4):
        stage.place(pier, (i * BAY - HALF, 0, j * BAY - HALF), casts=0 < i < 3 and 0 < j < 3)
        if i < 3 and j < 3:
            stage.place(vault, ((i - 1) * BAY, 0, (j - 1) * BAY))
    for turn in range(0, 360, 90):
        for x in (-BAY, 0, BAY):
            stage.place(wall, yaw(turn) @ floats((x, 0, -HALF)), turn)
    niche, screen = plaque(), grille(BAY - 0.8, 2.1)
    stage.place(niche, X * HALF, -90)
    stage.place(niche, -X * HALF, 90)
    stage.place(screen, (BAY / 2, 0, -BAY), 90)
    stage.place(screen, (-BAY, 0, BAY / 2))
    stage.place(houses.door(1.6, 1.9).add("limestone", block((-1.2, 0, -0.2), (1.2, 0.1, 0.8))),
                Z * (0.16 - HALF))
    stage.place(props.banner(2.4), (0, 4, HALF), 180)
    stage.place(well())
    place_stores(stage)
    return stage
