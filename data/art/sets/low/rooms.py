"""The engine hall, its chambers and its corridor. Each room has its own side of each wall."""
import numpy as np

from meshes import floats, rotation

from ..rooms import CHAMBER, COPPER, DOORWAY, ENAMEL, HEIGHT
from ..shapes import X, Y, Z, arc, loft, moulding, projected, rod, sheet, turned, yaw
from ..stage import Part, Stage
from . import kit

OUTLINE = DOORWAY[[0, 2, 3, 5, 6, 8]]
HALF = 0.2  # of a wall's thickness
SKIRT = 0.85


def skirting(left: float, right: float) -> Part:
    return Part("skirting").trim(
        "plates", sheet((left, SKIRT, 0), X * (right - left), Z * 0.03 - Y * SKIRT), tint=ENAMEL)


def bulkhead(width: float) -> Part:
    """The wall's middle is at z = 0."""
    part = Part("bulkhead").trim("plates", kit.wall_face(width, HEIGHT, OUTLINE, HALF))
    part.trim("brass", moulding(OUTLINE, [(0, 0), (0.1, 0.1)]))
    part.trim("iron", moulding(OUTLINE, [(0.1, 0.1), (0.45, 0)], Z, 20))
    part.trim("lamp", sheet((-0.45, 3.24, 0.12), X * 0.9, -Y * 0.1))
    part.include(skirting(-width / 2, -1.55)).include(skirting(1.55, width / 2))
    return Part("bulkhead").include(part, Z * HALF)


def wall(width: float) -> Part:
    part = Part("wall").trim("plates", sheet((-width / 2, HEIGHT, 0), X * width,
                                             -Y * (HEIGHT - SKIRT)))
    return part.include(skirting(-width / 2, width / 2))


def conduits() -> Part:
    """For the right half of one of the hall's walls."""
    main = moulding([(0, 3.6, 0), (6, 3.6, 0)], [(-0.15, 0), (0, 0.25), (0.15, 0)], Z, 180)
    riser = moulding([(2.1, 0, 0), (2.1, 2.2, 0), (3.1, 2.2, 0), (3.1, 3.5, 0)],
                     [(-0.12, 0), (0, 0.2), (0.12, 0)], Z, 180)
    part = Part("conduits").trim("brass", main, riser, tint=COPPER)
    return part.trim("lamp", sheet((3.64, 2, 0.03), X * 0.12, -Y * 0.8))


def deck(width: float, length: float) -> Part:
    corner = floats((-width / 2, 0, -length / 2))
    part = Part("deck").trim("marble", sheet(corner, X * width, Z * length))
    return part.trim("plates", sheet(corner + Y * HEIGHT, Z * length, X * width), tint=ENAMEL)


def chamber(width: float) -> Part:
    part = deck(width, CHAMBER)
    for turn in (0, 180):
        part.include(bulkhead(width), yaw(turn) @ -Z * CHAMBER / 2, turn)
        part.include(wall(CHAMBER), yaw(turn + 90) @ -Z * width / 2, turn + 90)
    return part


def vats() -> Part:
    """The feet of a chamber's two tanks."""
    foot = kit.prism([(0.38, 0.62), (0.6, 0)], 5)
    return Part("vats").trim("iron", *(foot.placed((x, 0, -1.35)) for x in (-2.2, 2.2)))


def plinth() -> Part:
    part = Part("plinth").trim("plates", projected(turned([(0, 0.3), (1.3, 0.3), (1.5, 0)], 8, 20)),
                               tint=ENAMEL)
    return part.trim("brass", kit.prism([(0, 1.2), (0.14, 0.65), (0.55, 0.3)], 6))


def armillary() -> Stage:
    """Three bands round a globe, at the origin."""
    part = Part("armillary")
    for radius, turn in ((0.88, np.eye(3)), (0.8, rotation(X, 90)), (0.72, yaw(90))):
        path = arc(radius, 0, 360, 12)
        band = loft(floats([path + Z * 0.07, path - Z * 0.07]), 180).placed(turn=turn)
        part.trim("brass", band, band.flipped())
    part.trim("brass", kit.prism([(0, 0.26), (0.22, 0.12), (0.22, -0.12), (0, -0.26)], 6),
              rod([-Y * 0.95, Y * 1.1], 0.035, 3))
    stage = kit.LowStage("armillary")
    stage.place(part)
    return stage


def rooms() -> Stage:
    stage = kit.LowStage("rooms")
    stage.place(deck(12, 12), Z * 6)
    stage.place(plinth(), Z * 6)
    side = bulkhead(12).include(conduits(), Z * HALF).include(conduits(), Z * HALF, 0, (-1, 1, 1))
    for turn in range(0, 360, 90):
        stage.place(side, Z * 6 - yaw(turn) @ Z * 6, turn)
    room = chamber(7.2).include(vats())
    for i in range(5):
        stage.place(room, -Z * CHAMBER * (i + 0.5))
    stage.place(chamber(CHAMBER), (6 + CHAMBER / 2, 0, 6), 90)
    return stage
