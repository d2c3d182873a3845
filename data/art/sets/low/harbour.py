"""The harbour, its boat, and what lies on its bed."""
import numpy as np

from meshes import floats, grid

from .. import harbour as full
from .. import plants, props
from ..harbour import QUAY, STREAM
from ..houses import ARCHIVOLT, LEADED
from ..shapes import (X, Y, Z, arc, arch, block, card, infill, loft, moulding, projected, rod,
                      sheet, with_jambs, yaw)
from ..stage import Part, Stage
from . import houses, kit


def boat() -> Stage:
    part = Part("boat")
    lines = full.hull_lines()[[0, 1, 3, 5, 7, 8]][:, [0, 1, 4]]
    for mirror in ((1, 1, 1), (-1, 1, 1)):
        for strake, tint in ((lines[:, 1:], (0.7, 0.7, 0.7)), (lines[:, :2], (0.3, 0.75, 1))):
            part.trim("planks", loft(strake, 80).flipped().placed(scale=mirror), tint=tint)
        part.trim("planks", loft(lines[:, :2], 80).placed(scale=mirror))
    deck = lines[:, 1:2] * floats([(-1, 1, 1), (1, 1, 1)]) + Y * 0.05
    part.trim("planks", projected(grid(deck[::-1])))
    part.trim("timber", rod([(0, 0.3, 0.9), (0, 6.6, 0.8)], 0.09, 3),
              rod([(0, 1.5, 0.9), (0.5, 1.7, -2.9)], 0.07, 3),
              rod([(0, 4.6, 0.8), (0.6, 6.2, -1.7)], 0.06, 3),
              rod([(0, 1.05, 2.7), (0, 1.6, 4.6)], 0.07, 3),
              rod([(0, 0.6, -3.05), (0, 1.95, -3.3), (0, 2, -3.75)], 0.06, 3))
    part.include(full.sails(3)).include(kit.lantern(), (0, 1.98, -3.65), 0, 0.8)
    stage = kit.LowStage("boat")
    stage.place(kit.shadowless(part))
    return stage


def quay(x0: float, z0: float, z1: float) -> Part:
    part = Part("quay").trim("cobbles", sheet((x0, QUAY, z0), X * (22 - x0), Z * (z1 - z0)))
    part.trim("rubble", block((x0, -0.3, z0), (22, QUAY - 0.25, z1), without="yYX").mapped(0.8))
    edge = [(22, QUAY, z1), (x0, QUAY, z1), (x0, QUAY, z0), (22, QUAY, z0)]
    return part.trim("limestone", moulding(edge, [(-0.4, 0), (0, 0.05), (0, -0.25)], Y), tint=0.7)


def footings() -> Part:
    part = Part("footings").trim("rubble", *(
        block((x0, -4.5, z0), (22, -0.3, z1), without="yYX").mapped(0.8)
        for x0, z0, z1 in full.QUAYS), tint=(0.45, 0.65, 0.4))
    return part.trim("rubble", block((16.5, -2, STREAM[0]), (23, QUAY + 1, STREAM[1]),
                                     without="yXzZ"))


def bridge() -> Part:
    """It spans X."""
    curve = arch(STREAM[1] - STREAM[0] - 0.6, 0, 0, 4) * (1, 0.75, 1)
    x = np.linspace(-3.5, 3.5, len(curve))
    road = np.column_stack([x, QUAY + 0.6 * np.cos(x / x[-1] * np.pi / 2), 0 * x])
    part = Part("bridge").trim("cobbles",
                               loft(np.stack([road + Z * 1.7, road - Z * 1.7], 1)[::2], 90))
    part.trim("rubble", loft(np.stack([curve - Z * 2, curve + Z * 2], 1)))
    rail = road + Y * 0.6
    side = Part("side").trim(
        "rubble", projected(grid(floats([rail, curve]) + Z * 2)),
        projected(grid(floats([road, rail])[:, ::2] + Z * 1.7)),
        *(projected(block((x, -1.5, 0), (x + 0.3, 0.3, 2), without="yYz")) for x in (-2.5, 2.2)),
        *(projected(block(end + Z * 1.65 - X * 0.2, end + (0.2, 0.9, 2.05), without="y"))
          for end in road[[0, -1]]))
    side.trim("limestone", moulding(curve + Z * 2.03, [(0, 0), (0.34, 0)]),
              moulding(rail, [(-0.1, 2.03), (0.03, 2), (0.03, 1.68)]))
    return part.include(side).include(side, turn=180)


def jetty() -> Part:
    part = Part("jetty").trim("planks", block((-8, 0.85, -1), (0, 1.05, 1), without="X"))
    for x in (-7.7, -5.2, -2.7):
        part.trim("timber", rod([(x, -1.2, -1), (x, 0.8, 1)], 0.09, 3),
                  *(kit.prism([(0.16, 1.7), (0.18, -4)], 4).placed((x, 0, z))
                    for z in (-1.05, 1.05)))
    return part


def lighthouse() -> Part:
    part = Part("lighthouse")
    for i in range(4):
        band = kit.prism([(2 - 0.18 * (i + 1), 3 * (i + 1)), (2 - 0.18 * i, 3 * i)], 6)
        part.trim("limestone", band, tint=(0.9, 0.16, 0.12) if i % 2 else 1)
    part.trim("iron", kit.prism([(1.9, 12.7), (1.28, 11.9)], 6),
              kit.prism([(0, 15.5), (1.35, 14.1), (0, 14.1)], 6))
    return part.trim("flame", kit.prism([(0.85, 14.1), (0.85, 12.4)], 6))


def gatehouse() -> Part:
    opening = with_jambs(arch(3, 2.4, 0.2, 3))
    part = Part("gatehouse").trim("ashlar", kit.wall_face(9, 6.5, opening, 1.2))
    part.trim("limestone", moulding(opening, floats(ARCHIVOLT)[[0, 1, 3]] * 1.6))
    part.trim("iron", rod([(1.95, 3, 0), (1.95, 3, 0.75)], 0.03, 3))
    return part.include(kit.banner(2.2), Y * 6.5).include(kit.lantern(), (1.95, 3, 0.7))


def tower() -> Part:
    part = Part("tower").trim("ashlar", kit.prism([(2.5, 12), (2.2, 10), (2.3, 0)], 8))
    part.trim("roof-tiles", kit.prism([(0, 17), (1.2, 13.8), (2.95, 11.9), (0, 11.9)], 8),
              tint=(0.55, 0.7, 0.9))
    return part.trim("windows", *(card(0.5, 0.8, LEADED).placed((0, 10.9, 2.32)).placed(turn=yaw(a))
                                  for a in (-90, -45, 0)))


def lamp_post() -> Part:
    part = Part("lamp-post").trim("iron", kit.prism([(0.05, 3), (0.06, 0.9), (0.16, 0)], 4))
    return part.include(kit.lantern(), Y * 3.75, 0, 1.25)


def signs() -> Part:
    """And the wire that the lantern hangs from."""
    part = Part("signs").trim("iron", rod([(0, 6.1, -13), (3, 5.8, -13), (5.6, 6.1, -13)], 0.02, 3),
                              rod([(5.6, QUAY + 3.55, -17.2), (4.3, QUAY + 3.55, -17.2)], 0.03, 3))
    part.trim("posters",
              card(2.7, 0.44, props.SHOP_SIGN).placed((5.6, QUAY + 3.15, -9.6), yaw(-90)),
              card(0.75, 0.75, props.INN_SIGN).placed((4.7, QUAY + 2.78, -17.2)))
    for i, (at, turn) in enumerate(full.POSTERS):
        part.include(props.poster(i % 3), at, turn)
    return part


def place_town(stage: Stage) -> None:
    full.place_houses(stage, houses.house)
    stage.place(gatehouse(), (3, QUAY, -21.4))
    stage.place(tower(), (-1.8, QUAY - 1, -23.2))
    stage.place(signs())
    barrel, post = kit.barrel(), lamp_post()
    for x, z in ((5.3, -12), (4.7, -12.5), (0.5, -15.3), (1.1, 7.4), (-3, -9.8)):
        stage.place(barrel, (x, QUAY, z), z * 77)
    for x, z in ((0.6, 4), (-0.6, -7)):
        stage.place(post, (x, QUAY, z))


def harbour() -> Stage:
    stage = kit.LowStage("harbour")
    for outline in full.QUAYS:
        stage.place(quay(*outline))
    stage.place(footings())
    lines = full.BED_LINES[[0, 3, 5, 7, 9, 11, 13, 16, 20]]
    stage.place(Part("sea-bed").trim("shallows", full.bed(lines)))
    stage.place(bridge(), (3, 0, sum(STREAM) / 2), 90)
    stage.place(jetty(), (0, 0, 10.5))
    stage.place(lighthouse(), (-27, 2, -30))
    place_town(stage)
    full.place_rocks(stage, [kit.shadowless(kit.boulder(seed, full.ROCK)) for seed in (1, 2)])
    ivy = Part("ivy").trim("foliage", card(1.5, 1.4, plants.IVY).placed((0, -1.3, 0.06)))
    for at, turn in full.IVY:
        stage.place(ivy, at, turn)
    return stage


def anchor() -> Part:
    flukes = [infill(floats([(x * 0.5, 0.4, 0), (x * 0.88, 0.9, 0), (x * 0.85, 0.3, 0)]))
              for x in (-1, 1)]
    return Part("anchor").trim(
        "iron", rod([(0, 0, 0), (0, 1.85, 0)], [0.1, 0.07], 3), *flukes,
        *(fluke.flipped() for fluke in flukes), rod(arc(0.8, 200, 340, 4) + Y * 0.8, 0.09, 3),
        rod([(-0.6, 1.6, 0), (0.6, 1.6, 0)], 0.08, 3), rod(arc(0.15, -90, 270, 5) + Y * 2, 0.04, 3))


def weed(seed: int) -> Part:
    """Plain blades, which are far cheaper than a picture with holes."""
    random, part = np.random.RandomState(seed), Part("weed")
    for i in range(6):
        tall, lean = random.uniform(0.9, 1.7), random.uniform(0.15, 0.5)
        blade = infill(floats([(0, 0, 0), (-0.09, tall * 0.45, lean * 0.3), (0.03, tall, lean),
                               (0.09, tall * 0.45, lean * 0.3)])).placed(turn=yaw(i * 137.5))
        shade = 0.25 + 0.75 * blade.positions[:, 1:2] / tall
        part.trim("paint", plants.facing(blade, Y), tint=shade * (0.14, 0.5, 0.06))
    return part


def depths() -> Stage:
    """What only the dive comes near."""
    stage = kit.LowStage("depths")
    stage.place(anchor(), *full.ANCHOR)
    stage.place(kit.shadowless(full.wreck(2)), *full.WRECK)
    full.place_weed(stage, weed(1))
    return stage
