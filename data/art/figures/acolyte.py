"""The acolyte, a masked figure in a hooded robe: skeleton, shape and clips.

It is modelled upright on its knees, with the robe pooled on the floor. Both clips keep the knees
there and last equally long, so any mix of the two is a sound pose.
"""

from __future__ import annotations

import numpy as np

from figures.parts import Part, around, rings, sheet, shell
from figures.rig import Joint, Motion, Skeleton, euler, vectors
from meshes import Floats, floats

# The arm is modelled hanging from the origin, with the palm toward -X, and then raised.
SHOULDER, ARM_AXES = vectors(0.185, 0.95, 0), euler(-35, z=35)
ELBOW, WRIST = -0.28, -0.53
HEAD = vectors(0, 1.17, 0.02)
WAIST = 0.64
SECONDS, FRAMES = 4, 40


def on_arm(points: Floats) -> Floats:
    return points @ ARM_AXES.T + SHOULDER


SKELETON = Skeleton([
    Joint("floor", None, vectors()),
    Joint("hips", "floor", vectors(0, 0.52, 0)),
    Joint("chest", "hips", vectors(0, 0.76, 0)),
    Joint("head", "chest", vectors(0, 1.04, 0)),
    Joint("arm.L", "chest", SHOULDER, ARM_AXES),
    Joint("forearm.L", "arm.L", on_arm(vectors(y=ELBOW)), ARM_AXES),
    Joint("hand.L", "forearm.L", on_arm(vectors(y=WRIST)), ARM_AXES),
])


def robe(low: bool) -> Part:
    sides = 5 if low else 14
    points = rings([(0, y, z, wide, deep) for y, z, wide, deep in (
        (1.04, 0, 0, 0), (0.9, 0, 0.18, 0.115), (WAIST, 0, 0.135, 0.11),
        (0.52, -0.015, 0.175, 0.15), (0.32, -0.01, 0.2, 0.185), (0.14, -0.05, 0.25, 0.3),
        (0, -0.11, 0.35, 0.44), (0, -0.11, 0, 0))], sides)
    if low:
        points *= (0.9, 1, 0.9)
    else:
        folds = floats((0, 0, 0, 0.04, 0.08, 0.1, 0.09, 0))[:, None] * np.cos(7 * around(sides))
        points *= vectors(1 + folds, 1, 1 + 0.7 * folds)
    part = sheet("robe", points, (0, 1, 3, 6, 7) if low else None)
    return part.weighted(SKELETON.chain(part.mesh.positions[:, 1], "floor", {
        "hips": (0.05, 0.55), "chest": (0.58, 0.9)}))


def mantle(low: bool) -> Part:
    """A short cape that comes to a point on the breast and on the back."""
    sides = 4 if low else 12
    points = rings([(0, y, 0, wide, deep) for y, wide, deep in (
        (1.1, 0, 0), (1.015, 0.215, 0.125), (0.93, 0.29, 0.16), (0.92, 0, 0))], sides)
    points[2, :, 1] -= 0.2 * (1 - np.abs(np.sin(around(sides)))) ** 0.8
    part = sheet("mantle", points * (0.9, 1, 0.9) if low else points)
    weights = SKELETON.only("chest", len(part.mesh.positions))
    for side, out in ("L", part.mesh.positions[:, 0]), ("R", -part.mesh.positions[:, 0]):
        weights = SKELETON.blend(weights, f"arm.{side}", np.clip((out - 0.15) * 3, 0, 1))
    return part.weighted(weights)


def hood(low: bool) -> Part:
    """From the mask's nose, back into the shadow round it, out over the brim, and down the nape."""
    points = shell([
        (-0.02, 0.125, 0, -0.02, 0.125, -0.02, 0.125, 1),
        (0.085, 0.085, 0.072, 0.005, 0.06, -0.125, 0.09, 1),
        (0.11, 0.03, 0.1, -0.02, 0.01, -0.15, 0.04, 1),
        (0.115, 0.215, 0.122, -0.045, 0.095, -0.19, 0.125, 1),
        (0.15, 0.17, 0.148, -0.05, 0.065, -0.21, 0.09, 0.9),
        (0.17, 0.02, 0.152, -0.04, -0.03, -0.2, -0.02, 0.85),
        (0.115, -0.105, 0.125, -0.06, -0.11, -0.2, -0.1, 0.9),
        (-0.02, -0.18, 0.075, -0.11, -0.17, -0.22, -0.14, 1),
        (-0.25, -0.2, 0, -0.25, -0.2, -0.25, -0.2, 1)], 6 if low else 12)
    part = sheet("hood", points + HEAD, (0, 1, 3, 6, 8) if low else None)
    return part.weighted(SKELETON.chain(part.mesh.positions[:, 1], "chest", {"head": (0.9, 1.1)}))


def sleeve(low: bool) -> Part:
    """A bell whose mouth hangs below the wrist."""
    points = rings([(0, y, z, wide, deep) for y, z, wide, deep in (
        (0.08, 0, 0, 0), (-0.01, 0, 0.068, 0.072), (-0.22, -0.008, 0.064, 0.072),
        (-0.34, -0.025, 0.07, 0.09), (-0.51, -0.085, 0.078, 0.15), (-0.42, -0.01, 0, 0))],
        3 if low else 8)
    part = sheet("sleeve", on_arm(points), (0, 2, 4, 5) if low else None)
    down = ((part.mesh.positions - SHOULDER) @ ARM_AXES)[:, 1]
    return part.weighted(SKELETON.chain(down, "arm.L", {"forearm.L": (ELBOW + 0.12, ELBOW - 0.12)}))


def hand(low: bool) -> list[Part]:
    """Long and bony, with the fingers a little hooked."""
    palm = rings([(0, WRIST + y, 0, wide, deep) for y, wide, deep in (
        (0.13, 0, 0), (0, 0.019, 0.024), (-0.085, 0.016, 0.046), (-0.2 if low else -0.11, 0, 0))],
        3 if low else 4)
    pieces = [sheet("hand", on_arm(palm), (0, 2, 3) if low else None)]
    finger = rings([(0, 0.035, 0, 0, 0), (0, 0, 0, 0.011, 0.011), (-0.004, -0.055, 0, 0.01, 0.01),
                    (-0.03, -0.118, 0, 0, 0)], 3)
    digits = ((-0.08, -0.034, -12, 0.8), (-0.09, -0.012, -4, 1), (-0.09, 0.012, 3, 1.05),
              (-0.082, 0.034, 10, 0.95), (-0.035, 0.038, 40, 0.75))
    for y, z, fan, size in () if low else digits:
        pieces.append(sheet("hand", on_arm(finger * size @ euler(-fan).T + (0, WRIST + y, z))))
    return [piece.weighted(SKELETON.chain(((piece.mesh.positions - SHOULDER) @ ARM_AXES)[:, 1],
                                          "forearm.L", {"hand.L": (WRIST + 0.05, WRIST - 0.03)}))
            for piece in pieces]


def parts(low: bool) -> list[Part]:
    arms = [side for part in (sleeve(low), *hand(low)) for side in part.pair(SKELETON)]
    return [robe(low), mantle(low), hood(low), *arms]


def kneel() -> Motion:
    """Sits back on the heels with the hands joined, and rocks in prayer."""
    m = Motion(SKELETON, SECONDS, FRAMES, beats=4)
    m.move("hips", vectors(0.008 * m.wave(4, 1), -0.2 - 0.008 * m.wave(2), -0.2))
    m.turn("hips", euler(12 + 4 * m.wave(2), z=1.5 * m.wave(4, 1.2)))
    m.turn("chest", euler(11 + 3.5 * m.wave(2, 0.2), z=1.5 * m.wave(4, 1.5)))
    m.turn("head", euler(4 + 4 * m.wave(2, 0.42), 3 * m.wave(4, 1.8)))
    for side in "LR":
        m.turn(f"arm.{side}", euler(-42 - 3 * m.wave(2, 0.35), z=6) @ euler(y=-42))
        m.turn(f"forearm.{side}", euler(-86))
        m.turn(f"hand.{side}", euler(-32, z=38))
    return m


def reach() -> Motion:
    """Rises from the heels and strains up and ahead, with one hand and then the other."""
    m = Motion(SKELETON, SECONDS, FRAMES, beats=4)
    m.move("hips", vectors(0.02 * m.wave(4), 0.005 * m.wave(2), 0.04 + 0.012 * m.wave(2)))
    m.turn("hips", euler(7 + 2 * m.wave(2, 0.1), z=2 * m.wave(4, 0.1)))
    m.turn("chest", euler(-11 + 2 * m.wave(2, 0.3), -7 * m.wave(4, 0.2), 3 * m.wave(4, 0.3)))
    m.turn("head", euler(-15 + 3 * m.wave(2, 0.5), 5 * m.wave(4, 0.3), -4 * m.wave(4, 0.6)))
    for side, peak in ("L", 0.3), ("R", 2.3):
        m.turn(f"arm.{side}", euler(-106 - 11 * m.wave(4, peak), z=27) @ euler(y=-8))
        m.turn(f"forearm.{side}", euler(-24 + 13 * m.wave(4, peak + 0.15)))
        m.turn(f"hand.{side}", euler(y=-58, z=14 + 13 * m.wave(4, peak + 0.4) + 2 * m.wave(0.5)))
    return m


def clips() -> dict[str, Motion]:
    return {"kneel": kneel(), "reach": reach()}
