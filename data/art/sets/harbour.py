"""A quay along x = 0 with the sea to its west, a stream under a bridge, and a street to the north.

The water is at y = 0.
"""
from collections.abc import Callable

import numpy as np

from meshes import Floats, Mesh, floats, grid, rotation, smoothstep

from . import houses, masonry, plants, props
from .shapes import (X, Y, Z, arc, arch, beam, block, card, droop, infill, loft, moulding,
                     projected, rod, sheet, turned, wobble, yaw)
from .stage import Part, Stage

QUAY = 1.5
STREAM = (-6.0, -1.0)  # its banks, in z
QUAYS = ((0, STREAM[1], 21), (-7, -34, STREAM[0]))  # the x of a face, and the z of its ends
BED_LINES = np.sinh(np.linspace(-2.6, 2.6, 21)) * 8
ROCK = (0.36, 0.5, 0.62)
ANCHOR = (-8.4, -3.25, 6.2), yaw(-55) @ rotation(Z, 24)
WRECK = (-4.5, -1.3, 0.8), yaw(-28) @ rotation(X, 9) @ rotation(Z, 24), 0.62
POSTERS = (((5.8, 2.6, -14.7), -90), ((5.8, 2.5, -17.45), -90), ((-0.2, 2.6, -13.25), 90),
           ((-0.75, 2.6, -10.8), 0), ((-1.45, 2.7, -10.8), 0), ((-2.2, 2.55, -10.8), 0))
IVY = (((0.8, 6.8, -21.3), 0), ((-0.1, QUAY, 2.5), -90), ((8.5, QUAY, -5.9), 0),
       ((5.75, 4.3, -12.6), -90), ((-4.5, QUAY, -5.9), 0))


def hull_lines() -> Floats:
    """Ribs from bow to stern, each from the gunwale down to the keel."""
    t, s = np.linspace(1, -1, 9)[:, None], np.linspace(0, 1, 5)[None, :]
    breadth = 1.15 * (1 - abs(t) ** 2.6) * np.cos(s * np.pi / 2) ** 0.6
    sheer = 0.62 + 0.42 * t**2 + 0.12 * t
    return np.stack([breadth, sheer - (sheer + 0.45) * s, t * (3.2 - 0.6 * s**2)], axis=-1)


def sails(lines: int) -> Part:
    part = Part("sails")
    for corners in ([(0, 4.6, 0.75), (0.6, 6.1, -1.6), (0, 1.6, 0.8), (0.5, 1.8, -2.8)],
                    [(0, 6, 1.05), (0, 6, 1), (0, 1.6, 4.4), (0.45, 1.5, 1.3)]):
        u, v = (a[..., None] for a in np.meshgrid(*[np.linspace(0, 1, lines)] * 2))
        a, b, c, d = floats(corners)
        belly = X * 0.5 * np.sin(np.pi * u) * np.sin(np.pi * v * 0.9)
        sail = grid((a + (b - a) * u) * (1 - v) + (c + (d - c) * u) * v + belly)
        part.add("cloth", sail.mapped((0.48, 1.5), (0.01, 0)), tint=(1, 0.8, 0.62))
    return part


def wreck(step: int = 1) -> Part:
    """A hull whose -X side has rotted down to its ribs. It has one rib in every `step`."""
    part, lines = Part("wreck"), hull_lines()
    whole, rotten = lines[::step, ::step], lines[::step, 2::step] * (-1, 1, 1)
    for skin in (loft(whole, 80), loft(rotten, 80)):
        part.trim("planks", skin, skin.flipped(), tint=(1, 0.62, 0.4))
    ribs = (rod(np.vstack([rib[:-1:step] * (-1, 1, 1), rib[::-step] * (0.93, 1, 1)]), 0.09, 3)
            for rib in lines[2:-1] if step == 1 or abs(rib[0, 2]) < 2)
    return part.trim("limestone", *ribs, rod(whole[:, 0], 0.09, 3),
                     rod([(0, -0.45, 2.6), (0, 0.5, 3.15), (0, 1.6, 3.3)], 0.11, 3),
                     tint=(1, 0.8, 0.55))


def boat() -> Stage:
    """It floats at y = 0, with its bow towards +Z."""
    part, lines = Part("boat"), hull_lines()
    deck = lines[:, :1] * floats([(0, 1, 1), (0.96, 1, 1)]) - Y * 0.22
    for mirror in ((1, 1, 1), (-1, 1, 1)):
        part.add("planks", loft(lines[:, 1:], 80).flipped().placed(scale=mirror), tint=0.7)
        part.add("planks",
                 loft(lines[:, :2], 80).flipped().placed(scale=mirror), tint=(0.3, 0.75, 1))
        part.trim("planks", projected(grid(deck[::-1])).placed(scale=mirror),
                  loft(np.stack([lines[:, 0], deck[:, 1]], axis=1), 80).placed(scale=mirror))
        part.trim("timber", rod(lines[:, 0], 0.06).placed(scale=mirror))
    part.add("timber", rod([(0, 0.3, 0.9), (0, 6.6, 0.8)], [0.09, 0.04], 6),
             rod([(0, 1.5, 0.9), (0.5, 1.7, -2.9)], 0.05),
             rod([(0, 4.6, 0.8), (0.6, 6.2, -1.7)], 0.04),
             rod([(0, 1.05, 2.7), (0, 1.5, 4.6)], [0.07, 0.04]),
             rod([(0, -0.4, -2.7), (0, 0.9, -3.25), (0, 1.9, -3.3), (0, 2, -3.7)], 0.05))
    part.include(sails(5))
    part.trim(
        "timber",
        *(rod([(0, 6.4, 0.8), foot], 0.012, 3)
          for foot in ((0, 1.5, 4.6), (1.12, 0.65, 0.5), (-1.12, 0.65, 0.5), (-1.12, 0.65, -0.2),
                       (0.6, 6.2, -1.7))))
    part.include(props.lantern(), (0, 1.98, -3.65), 0, 0.8)
    part.include(props.barrel(), (-0.4, 0.3, -1), 0, 0.75)
    stage = Stage("boat", [(-2, -1, -4), (2, 7, 5)], 0.06)
    stage.place(part)
    return stage


def lantern() -> Stage:
    """It hangs from the origin; the flame is 1.33 below."""
    part = Part("lantern").include(props.lantern(glass=False), -Y * 0.7, 0, 1.5)
    part.trim("iron", props.chain((0, 0, 0), (0, -0.75, 0), 0.16))
    part.trim("flame", props.flame(0.36).placed(-Y * 1.58, scale=(1.6, 1, 1.6)))
    stage = Stage("lantern", [(-1, -2, -1), (1, 1, 1)], 0.03)
    stage.place(part)
    return stage


def bell() -> Stage:
    """A ship's bell, which hangs from the origin."""
    profile = [(0, -0.1), (0.12, -0.12), (0.18, -0.2), (0.19, -0.25), (0.205, -0.26), (0.2, -0.29),
               (0.22, -0.44), (0.27, -0.55), (0.29, -0.555), (0.33, -0.63), (0.33, -0.66)]
    part = Part("bell").add("brass", turned(profile, 16, 70),
                            props.hoop(0.06, 0.03, 0.03, 8).placed(-Y * 0.06))
    part.trim("iron", turned([(0.33, -0.66), (0.18, -0.4), (0, -0.3)], 16),
              turned([(0.015, -0.4), (0.015, -0.62), (0.055, -0.68), (0, -0.74)], 6, 180))
    part.trim("planks", rod([(0, -0.72, 0), (0, -1.05, 0), (0, -1.2, 0)], [0.012, 0.015, 0.035]))
    stage = Stage("bell", None)
    stage.place(part)
    return stage


def belfry() -> Part:
    """A post with a roofed arm, for the bell to hang from at (0.75, 2.5, 0)."""
    part = Part("belfry").add("timber", beam((0, 0, 0), (0, 2.8, 0), 0.18),
                              beam((-0.2, 2.58, 0), (1.2, 2.58, 0), 0.15),
                              beam((0, 2.1, 0), (0.4, 2.55, 0), 0.09))
    return part.trim("brass", *(block((-0.1, y, -0.1), (0.1, y + 0.07, 0.1), without="yY")
                                for y in (0.5, 1.85)))


def anchor() -> Part:
    """Its ring is 2 up."""
    flukes = [infill(floats([(x * 0.55, 0.3, -0.17), (x * 0.85, 0.85, 0), (x * 0.55, 0.3, 0.17)]))
              for x in (-1, 1)]
    part = Part("anchor").trim("iron", rod([(0, 0, 0), (0, 1.85, 0)], [0.09, 0.06], 5),
                               rod(arc(0.8, 190, 350, 6) + Y * 0.8, 0.075, 5), *flukes,
                               *(fluke.flipped() for fluke in flukes),
                               props.hoop(0.15, 0.04, 0.04, 8).placed(Y * 1.98))
    return part.trim("timber", beam((-0.6, 1.6, 0), (0.6, 1.6, 0), 0.13))


def quays() -> Part:
    part = Part("quays")
    for x0, z0, z1 in QUAYS:
        part.trim("cobbles", sheet((x0, QUAY, z0), X * (7 - x0), Z * (z1 - z0), 1.4))
        part.add("rubble", block((x0, -0.3, z0), (22, QUAY - 0.01, z1), 4, "yYX").mapped(0.8))
        part.trim("rubble", block((x0, -4.5, z0), (22, -0.3, z1), 9, "yYX").mapped(0.8),
                  tint=(0.45, 0.65, 0.4))
        edge = [(22, QUAY, z1), (x0, QUAY, z1), (x0, QUAY, z0), (22, QUAY, z0)]
        kerb = [(-0.45, 0), (-0.42, 0.05), (0.08, 0.05), (0.08, -0.25), (0, -0.25)]
        part.trim("limestone", moulding(edge, kerb, Y), tint=0.6)
    return part.trim("rubble", block((16.5, -2, STREAM[0]), (23, QUAY + 1, STREAM[1]), 3, "yX"))


def bridge() -> Part:
    """It spans X."""
    span = STREAM[1] - STREAM[0]
    curve = arch(span - 0.6, 0, 0) * (1, 0.75, 1)
    x = np.linspace(-span / 2 - 1, span / 2 + 1, len(curve))
    road = np.column_stack([x, QUAY + 0.6 * np.cos(x / x[-1] * np.pi / 2), 0 * x])
    part = Part("bridge").trim("cobbles", loft(np.stack([road + Z * 1.7, road - Z * 1.7], 1), 90))
    part.add("rubble", loft(np.stack([curve - Z * 2, curve + Z * 2], 1)))
    side = Part("side").add("rubble", projected(grid(floats([road, curve]) + Z * 2)),
                            projected(block((-span / 2, -3, 0), (-span / 2 + 0.3, 0, 2))))
    side.add("rubble", projected(moulding(road, [(0, 2), (0.6, 2), (0.6, 1.7), (-0.1, 1.7)])))
    side.trim("limestone", moulding(curve + Z * 2, floats(houses.ARCHIVOLT) * 1.4),
              moulding(road, [(0.58, 2.06), (0.7, 2.04), (0.7, 1.66), (0.58, 1.64)]))
    for end in (road[0], road[-1]):
        side.add("limestone", props.pedestal(0.2, 1).placed(end + Z * 1.85))
    return part.include(side).include(side, turn=180)


def on_bed(x: Floats, z: Floats) -> Floats:
    points = np.stack([x, 0 * x, z], axis=-1)
    shoal = 1 - smoothstep(3, 11, np.hypot(np.minimum(x, 0), z + 3.5))
    points[..., 1] = -3.6 + 2.9 * shoal + 0.45 * wobble(points, 7) * (1 - 0.7 * shoal)
    return floats(points)


def bed(lines: Floats) -> Mesh:
    return projected(grid(on_bed(*np.meshgrid(lines - 2, lines - 3))))


def jetty() -> Part:
    """It runs out towards -X."""
    part = Part("jetty").add("planks", block((-8, 0.95, -1), (0, 1.05, 1)))
    for x in (-7.7, -5.2, -2.7):
        part.add("timber", beam((x, 0.85, -1.2), (x, 0.85, 1.2), 0.18),
                 beam((x, -1.2, -1), (x, 0.7, 1), 0.12))
        for z in (-1.05, 1.05):
            part.add("timber", turned([(0, 1.75), (0.13, 1.72), (0.15, -4)], 6).placed((x, 0, z)))
    return part


def crane() -> Part:
    part = Part("crane").add("timber", beam((0, 0, 0), (0, 4.6, 0), 0.3),
                             beam((0, 4.1, -0.8), (0, 4.8, 3), 0.22),
                             beam((0, 2.2, 0), (0, 4.5, 2), 0.17),
                             *(beam(yaw(a) @ Z, Y * 1.4, 0.15) for a in (90, 180, 270)))
    part.trim("timber", rod([(0, 1.2, -0.2), (0, 4.2, -0.8)], 0.02),
              rod([(0, 4.7, 2.8), (0, 2.4, 2.8)], 0.02))
    return part.include(props.crate(), (0, 1.65, 2.8), 25)


def lighthouse() -> Part:
    part = Part("lighthouse")
    for i in range(4):
        band = turned([(2 - 0.18 * (i + 1), 3 * (i + 1)), (2 - 0.18 * i, 3 * i)], 10)
        part.trim("plaster", band, tint=(0.75, 0.16, 0.12) if i % 2 else 1)
    part.trim("iron", turned([(0, 12.4), (1.9, 12.4), (1.28, 11.7)], 10),
              turned([(0, 15.8), (0.2, 15), (1.3, 14.1), (0, 14.1)], 10),
              props.hoop(1.85, 0.07, 0.07, 10).placed(Y * 13.2, rotation(X, 90)),
              *(rod([p, p + Y * h], 0.05, 3) for r, h in ((1.85, 0.8), (0.95, 1.7))
                for p in masonry.ring(r, 12.4, 10)[:-1]))
    return part.trim("flame", turned([(0.85, 14.1), (0.85, 12.8)], 8))


def bunting(start: tuple[float, float, float], end: tuple[float, float, float]) -> Part:
    path = droop(start, end, 0.7, 12)
    part = Part("bunting").trim("iron", rod(path, 0.012, 3))
    for i, (a, b) in enumerate(zip(path[1:-1], path[2:])):
        flag = infill(floats([a, a + (b - a) * 0.7, a + (b - a) * 0.35 - Y * 0.4]))
        part.trim("cloth", flag.mapped((0, 1), (0.2, 0)),
                  tint=((0.8, 0.1, 0.08), (1, 0.7, 0.2), (0.1, 0.35, 0.6))[i % 3])
    return part


def place_houses(stage: Stage, build: Callable[[houses.Design], Part]) -> None:
    inn, shop, cottage = (build(d) for d in (houses.INN, houses.SHOP, houses.COTTAGE))
    for house, x, z in ((inn, 6, 2.2), (shop, 6.3, 7.6), (cottage, 5.9, 12.6), (inn, 6.2, 17.8),
                        (shop, 6, -9.6), (inn, 5.8, -15), (cottage, 6, -20.2)):
        stage.place(house, (x, QUAY, z), -90)
    stage.place(cottage, (-0.2, QUAY, -13.2), 90)
    stage.place(cottage, (0.2, QUAY, -18), 90, (-1, 1.12, 1))
    stage.place(cottage, (17, QUAY + 1, -3.5), -90, casts=False)
    stage.place(inn, (3.5, QUAY, -27), casts=False)


def place_town(stage: Stage) -> None:
    place_houses(stage, houses.house)
    stage.place(masonry.gateway(9, 6.5, 3, 2.4, 1.2), (3, QUAY, -22))
    stage.place(masonry.tower(2.2, 12), (-1.8, QUAY - 1, -23.2), 30)
    stage.place(props.banner(2.2), (3, QUAY + 6.5, -21.35))
    street = Part("wires").trim("iron",
                                rod([(0, 6.1, -13), (3, 5.8, -13), (5.6, 6.1, -13)], 0.018, 3))
    for start, end in (((0.1, 6.8, -11), (5.7, 6.9, -8)), ((0.3, 6.8, -17), (5.4, 7.6, -15)),
                       ((0.6, 4.6, 4), (5.6, 7, 1)), ((0.6, 4.6, 4), (6, 6.6, 8))):
        street.include(bunting(start, end))
    sign = card(2.7, 0.44, props.SHOP_SIGN)
    stage.place(street.trim("posters", sign.placed((5.55, QUAY + 3.15, -9.6), yaw(-90))))
    stage.place(props.hanging_sign(), (5.5, QUAY + 3.6, -17.2), -90)
    for i, (at, turn) in enumerate(POSTERS):
        stage.place(props.poster(i % 3), at, turn)


def place_quayside(stage: Stage) -> None:
    barrel, crate, bollard, post = props.barrel(), props.crate(), props.bollard(), props.lamp_post()
    for x, z in ((5.3, -12), (4.7, -12.5), (5.3, -13), (0.5, -15.3), (1.1, 7.4), (0.9, 8.3),
                 (-3, -9.8), (-3.8, -10.1)):
        stage.place(barrel, (x, QUAY, z), z * 77)
    for x, y, z in ((0.6, 0, -11.3), (0.7, 0, -12.2), (0.6, 0.76, -11.7), (1.2, 0, 13), (-5, 0,
                                                                                         -9.6)):
        stage.place(crate, (x, QUAY + y, z), z * 31)
    for x, z in ((0.4, 1), (0.4, 6), (0.4, 14.5), (0.4, 18), (-2.5, -6.5), (-6.5, -6.5)):
        stage.place(bollard, (x, QUAY, z))
    for x, z in ((0.6, 4), (-0.6, -7)):
        stage.place(post, (x, QUAY, z), casts=False)
    stage.place(props.wall_lamp(), (4.95, QUAY + 3, -21.4), casts=False)
    stage.place(crane(), (-5.8, QUAY, -7.6), -70)
    stage.place(belfry(), (0.75, QUAY, -8.9))
    stage.place(jetty(), (0, 0, 10.5))
    stage.place(props.cart(), (1.2, QUAY, -18.5), 25)


def place_rocks(stage: Stage, rocks: list[Part]) -> None:
    for i, (x, y, z, size) in enumerate(
        ((-1, -0.2, -2, 0.7), (-2.6, -0.3, -5, 0.9), (0.4, -0.2, -4.6, 0.5), (7, -0.2, -2.6, 0.7),
         (9, -0.1, -4.8, 0.9), (12, 0, -2.4, 1), (15, 0.5, -4.4, 2), (16, 0.5, -1.6, 2),
         (-1, -0.9, 0.6, 1.3), (-7.6, -0.8, -6.4, 1.6), (-5, -2.8, 4, 1.1), (-11, -3.2, 1, 1.5),
         (-8, -3, -1.5, 1), (-12, -3.4, 7, 0.9), (-27, -1, -30, 5), (-21, -1, -29, 3),
         (-32, -1.2, -29, 2.6), (-16, -1, -27, 2.6), (-10, -1, -25, 2.8))):
        stage.place(rocks[i % 2], (x, y, z), i * 67, size * floats((1.15, 0.8, 1)), casts=size < 1)


def place_weed(stage: Stage, weed: Part) -> None:
    for x, z in ((-10, 8.6), (-9, 9.3), (-10.3, 2.9), (-11.4, 1.6), (-7.4, 4.8), (-6.6, 8.4),
                 (-5.6, 6), (-4.4, 7.4), (-3, 5.4), (-3.4, 8.8), (-8.4, 4.4), (-5.6, -1),
                 (-4.2, 3.2), (-2.2, 2.8)):
        root = on_bed(floats(x), floats(z)) - Y * 0.2
        stage.place(weed, root, x * 99, -root[1] * (0.34 + 0.06 * np.sin(x * 7)))


def place_nature(stage: Stage) -> None:
    random = np.random.RandomState(7)
    place_rocks(stage, [props.boulder(seed, ROCK) for seed in (1, 2)])
    stage.place(anchor(), *ANCHOR)
    stage.place(wreck(), *WRECK)
    jar = props.urn(flowers=False)
    for x, y, z, lean in ((-7.2, -3.3, 7.4, 70), (-6.6, -3.5, 6.7, 15), (-9.6, -3.3, 4, -60)):
        stage.place(jar, (x, y, z), rotation(X, lean), (1.2, 1.9, 1.2), casts=False)
    stage.place(lighthouse(), (-27, 2, -30))
    weed = Part("weed").trim("foliage", *(card(0.7, 1.8, plants.FROND).placed(
        turn=yaw(a) @ rotation(X, 14)) for a in (0, 120, 240)), tint=(0.8, 0.8, 0.4))
    place_weed(stage, weed)
    stage.place(plants.tree(6.5), (8.6, QUAY, -6.4), 40, 0.85, casts=False)
    ivy, tuft = plants.ivy(2), plants.tuft()
    for at, turn in IVY:
        stage.place(ivy, at, turn)
    for z in random.uniform(-21, -11, 6):
        stage.place(tuft, (5.6, QUAY, z), z * 99)
        stage.place(tuft, (0.15, QUAY, -32 - z), z * 99)


def harbour() -> Stage:
    stage = Stage("harbour", [(-14, -5, -29), (14, 16, 22)], 0.15)
    stage.place(quays())
    stage.place(Part("sea-bed").trim("sand", bed(BED_LINES), tint=(0.5, 0.6, 0.6)))
    stage.place(bridge(), (3, 0, sum(STREAM) / 2), 90)
    place_town(stage)
    place_quayside(stage)
    place_nature(stage)
    return stage
