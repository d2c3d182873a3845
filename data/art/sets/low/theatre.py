"""The dancers' hall."""
from meshes import floats, grid, rotation

from .. import houses, masonry, props
from ..shapes import X, Y, Z, arch, card, projected, sheet, turned, with_jambs, yaw
from ..stage import Part, Stage
from ..theatre import BACK, HEIGHT, PITCH, STAND, VELVET
from . import kit

SIDES = 12


def stand() -> Part:
    top = projected(turned([(0, STAND), (1, STAND)], SIDES))
    part = Part("stand").trim("marble", top.mapped(2))
    return part.trim("carving", masonry.collar(1, STAND, 0, SIDES, props.PLAIT, 6),
                     tint=(1, 0.7, 0.3))


def plaques() -> Part:
    """Each leans against the front of its stand."""
    faces = (card(1.46, 0.32, (0, row / 5, 1, 0.2)) for row in range(5))
    return Part("plaques").trim("plaques", *(
        face.placed(((i - 2) * PITCH, 0, 1.16), rotation(X, -28)) for i, face in enumerate(faces)))


def drapes() -> Part:
    """A pair, tied back from the middle of an arch."""
    rows = [[(u * spread - 0.92, y, -0.12 - 0.12 * (u == 0.5)) for u in (0, 0.5, 1)]
            for spread, y in ((0.92, 4.2), (0.66, 2.5), (0.2, 1.4), (0.36, 0))]
    cloth = grid(floats(rows)).mapped((0.4, 2), (0.02, 0))
    folds = floats([1, 0.35, 1] * 8)[:, None]
    return Part("drapes").trim("cloth", cloth, cloth.placed(scale=(-1, 1, 1)), tint=folds * VELVET)


def niche() -> Part:
    """Its front is at the origin."""
    part = Part("niche").trim(
        "ashlar", kit.wall_face(PITCH, HEIGHT, with_jambs(arch(1.8, 3, 0.35, 3)), 0.4),
        sheet((-0.9, 4.2, -0.4), X * 1.8, -Y * 3.1))
    part.trim("carving", masonry.frieze(PITCH, 5.1, 0.6, props.FOILS).placed(Z * 0.02),
              masonry.frieze(1.8, 1.1, 1.1, props.ARCADE).placed(-Z * 0.4), tint=0.45)
    kit.graded(part, (0, 3, HEIGHT), (0.9, 1, 0.12))
    part.trim("windows", card(0.9, 2.2, houses.STAINED).placed((0, 1.5, -0.38)))
    return part.include(drapes())


def theatre() -> Stage:
    stage, half = kit.LowStage("theatre"), 3.5 * PITCH
    corner, across, along = floats((-half, 0, BACK - 0.2)), X * 2 * half, Z * 15
    floor = sheet(corner - X * 0.4, across + X * 0.8, along)
    stage.place(Part("floor").trim("marble", floor, tint=(0.22, 0.23, 0.36)))
    bay, round_stand, banners, columns = niche(), stand(), Part("banners"), Part("columns")
    column = kit.prism([(0.3, 3), (0.17, 2.6), (0.2, 0)], 4)
    for i in range(-2, 3):
        stage.place(round_stand, X * i * PITCH)
    for i in range(-3, 4):
        stage.place(bay, (i * PITCH, 0, BACK + 0.2))
    for i in range(-3, 3):
        banners.include(kit.banner(2), ((i + 0.5) * PITCH, 5.5, BACK + 0.2))
        columns.trim("limestone", column.placed(((i + 0.5) * PITCH, 0, BACK + 0.2), yaw(45)))
    for side in (-1, 1):
        for i in range(4):
            stage.place(bay, (side * half, 0, BACK + 0.2 + (i + 0.5) * PITCH), -90 * side)
    stage.place(banners)
    stage.place(columns)
    stage.place(plaques())
    return stage
