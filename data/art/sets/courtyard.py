"""A cobbled terrace, with houses to the east and south, and arcades open to the sunset."""
import numpy as np

from meshes import rotation, sphere

from . import houses, masonry, plants, props
from .shapes import X, Y, Z, arc, block, projected, rod, sheet, turned
from .stage import Part, Stage


def fountain() -> Part:
    part = Part("fountain")
    part.add(
        "limestone",
        turned([(1.42, 0.4), (1.42, 0.72), (1.74, 0.72), (1.74, 0.63), (1.63, 0.56), (1.63, 0.2),
                (1.72, 0.14)], 8, 20))
    part.trim("limestone", projected(turned([(1.6, 0.14), (2.15, 0.14), (2.15, 0)], 8, 20)),
              tint=0.7)
    part.trim("carving", masonry.collar(1.645, 0.57, 0.2, 8, props.FOILS, 6))
    part.trim("water", projected(turned([(0, 0.55), (1.43, 0.55)], 8)))
    part.add("limestone", turned([(0, 1.42), (0.42, 1.42), (0.46, 1.33), (0.17, 1.15), (0.15, 1),
                                  (0.3, 0.75), (0.22, 0.6), (0.4, 0.5)], 10, 60))
    part.add("brass", turned([(0.05, 1.68), (0.12, 1.56), (0.07, 1.5), (0.26, 1.42)], 8, 70),
             props.hoop(0.95, 0.1, 0.06, 28).placed(Y * 2.58))
    return part.add("brass", rod([Y * y for y in (3.5, 3.6, 3.68, 3.76, 4.1)],
                                 [0.06, 0.03, 0.08, 0.03, 0], 6))


def armillary() -> Stage:
    """The rings that turn within the fountain's fixed one, about their own centre."""
    rings = Part("rings").add("brass", sphere(14, 9).placed(scale=0.27),
                              rod([-Y * 0.9, Y * 0.9], 0.022, 5))
    rings.add("brass", props.hoop(0.82, 0.08, 0.04), props.hoop(0.78, 0.08, 0.04).placed(
        turn=rotation(Y, 90)), props.hoop(0.73, 0.2, 0.03).placed(turn=rotation(X, 62)))
    rings.trim("brass", *(sphere(6, 4).placed(at, scale=0.07) for at in arc(0.82, 30, 200, 2)))
    stage = Stage("armillary", [(-1, -1, -1), (1, 1, 1)], 0.03)
    stage.place(rings)
    return stage


def place_arcades(stage: Stage) -> None:
    bay, column, rail = masonry.arcade_bay(), masonry.column(2.9), masonry.balustrade(2.5)
    for x in (-6, -3, 0, 3):
        stage.place(bay, (x, 0, -7))
        stage.place(rail, (x, 0, -7))
        stage.place(column, (x + 1.5, 0, -7))
    for z in (-5.5, -2.5, 0.5):
        stage.place(bay, (-7.5, 0, z), 90)
        stage.place(rail, (-7.5, 0, z), 90)
        stage.place(column, (-7.5, 0, z + 1.5))
    corner = Part("corner").add("ashlar", props.pedestal(0.42, 5.7))
    stage.place(corner.include(props.urn(), Y * 5.7, 0, 1.3), (-7.5, 0, -7))


def place_greenery(stage: Stage) -> None:
    ivy, cypress, tuft, urn = plants.ivy(2.2), plants.cypress(), plants.tuft(), props.urn()
    for at, turn in (((-4.7, 5.2, -6.65), 0), ((1.9, 5.2, -6.65), 0), ((-7.15, 5.2, -1.2), 90),
                     ((7.45, 2.75, -2.1), -90), ((-2.5, 2.75, 7.45), 180)):
        stage.place(ivy, at, turn)
    for at, scale in (((3.2, -2, -13), 1.5), ((0.8, -2.5, -16), 1.3), ((-14, -2, -5), 1.4),
                      ((-16, -2.5, -9.5), 1.25), ((-13, -2, 1), 1.6)):
        stage.place(cypress, at, at[0] * 50, scale, casts=False)
    planter = Part("planter").add("limestone",
                                  turned([(0.8, 0.25), (0.8, 0.35), (1, 0.35), (1, 0)], 8, 20))
    planter.trim("timber", turned([(0, 0.3), (0.8, 0.26)], 8), tint=0.4)
    stage.place(planter.include(plants.tree(), Y * 0.25), (-5.1, 0, 3.6))
    for at in ((-1.5, 0, -6.3), (-4.5, 0, -6.3), (-6.8, 0, -4), (6.9, 0, 2.4), (1.5, 0, -6.3)):
        stage.place(urn, at, at[0] * 40)
    random = np.random.RandomState(4)
    for along in random.uniform(-6.5, 6.5, 7):
        for at in ((along * 0.8 - 1, 0, -6.75), (7.3, 0, along), (-along, 0, 7.3)):
            stage.place(tuft, at, along * 99, random.uniform(0.6, 1.1))
    stage.place(plants.bush(), (4, 0, -5.8), 0, 1.5)


def place_clutter(stage: Stage) -> None:
    barrel, crate, lamp, bench = props.barrel(), props.crate(), props.wall_lamp(), props.bench()
    for at in ((6.8, 0, -1.3), (6.1, 0, -1.8), (6.85, 0, -2.2), (-1.6, 0, 6.8), (-2.4, 0, 6.9)):
        stage.place(barrel, at, at[2] * 70)
    stage.place(crate, (6.8, 0, 6.7), 8)
    stage.place(crate, (5.9, 0, 6.8), -12)
    stage.place(crate, (6.5, 0.76, 6.8), 30, 0.8)
    stage.place(props.cart(), (4.6, 0, -3.2), -50)
    stage.place(bench, (-6.6, 0, -1), 90)
    stage.place(lamp, (7.5, 2.7, -2.75), -90, casts=False)
    stage.place(lamp, (-0.6, 2.7, 7.5), 180, casts=False)
    stage.place(props.hanging_sign(), (7.15, 3.9, 2.2), -90)
    stage.place(props.poster(1), (7.5, 1.1, -0.6), -90)
    stage.place(props.banner(3.2), (5.28, 7.6, -4.86), -30)


def courtyard() -> Stage:
    stage = Stage("courtyard", [(-10, -0.5, -10), (11, 15, 11)])
    ground = Part("ground").trim("cobbles", sheet((-8, 0, -7.5), X * 16, Z * 15.5, 1))
    stage.place(ground.trim("ashlar", block((-8, -6, -7.5), (8, 0, 8), without="yYXZ")))
    stage.place(fountain())
    place_arcades(stage)
    stage.place(masonry.tower(2.15), (6.4, 0, -6.8))
    inn, shop, cottage = (houses.house(d) for d in (houses.INN, houses.SHOP, houses.COTTAGE))
    for house, at, turn in ((inn, (7.5, 0, -2.6), -90), (shop, (7.5, 0, 2.8), -90),
                            (cottage, (7.6, 0, 7.8), -90), (cottage, (4.3, 0, 7.6), 180),
                            (inn, (-0.9, 0, 7.5), 180), (shop, (-6.3, 0, 7.6), 180),
                            (cottage, (-7.4, 0, 4.6), 90)):
        stage.place(house, at, turn)
    place_greenery(stage)
    place_clutter(stage)
    return stage
