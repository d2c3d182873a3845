"""Fish and gulls. They are rigid: a scene file wheels them round, and flaps a gull by its scale."""
import numpy as np

import meshes
from meshes import floats, grid, rotation

from .shapes import X, Y, Z, infill, yaw
from .stage import Part, Stage


def fish(back: tuple[float, float, float], bend: float) -> Part:
    """It is 1 long, and swims towards +Z."""
    z = floats([0.5, 0.34, 0.05, -0.34])
    spine = np.column_stack([bend * (z - 0.2) ** 2, 0 * z, z])
    body = meshes.tube(spine, [(0, 0), (0.05, 0.12), (0.07, 0.17), (0.012, 0.03)], 4)
    tip = spine[-1] + floats((bend * 0.25, 0, -0.22))
    fins = [infill(floats([spine[-1] + Z * 0.04, tip + Y * y, tip + Z * 0.1])) for y in (-0.2, 0.2)]
    fins.append(infill(spine[2] + floats([(0, 0.13, 0.16), (0, 0.28, -0.1), (0, 0.08, -0.25)])))
    return Part("fish").trim("paint", body, tint=back).trim("paint", *fins, tint=floats(back) * 0.6)


def shoal() -> Stage:
    """They swim counter-clockwise round the origin."""
    random, part = np.random.RandomState(4), Part("shoal")
    for i in range(26):
        angle = i * 9.5 + random.normal(0, 5)
        at = yaw(angle) @ -X * random.uniform(1.1, 2) + Y * random.normal(0, 0.32)
        kind = fish((1, 0.42, 0.05) if i % 3 else (1, 0.85, 0.3), random.uniform(-0.4, 0.4))
        part.include(kind, at, yaw(angle) @ rotation(X, random.normal(0, 7)),
                     random.uniform(0.24, 0.38))
    stage = Stage("shoal", None)
    stage.place(part)
    return stage


def gull() -> Stage:
    """It flies towards +Z, with only its wings above y = 0."""
    wing = grid(floats([[(0, 0, 0.1), (0.32, 0.16, 0.17), (0.75, 0.12, -0.1)],
                        [(0, 0, -0.14), (0.3, 0.14, -0.06), (0.74, 0.12, -0.13)]]))
    body = meshes.tube(np.outer((0.34, 0.2, -0.1, -0.4), Z), [0, 0.05, 0.06, 0.01], 4)
    stage = Stage("gull", None)
    stage.place(Part("gull").trim("paint", body, wing, wing.placed(scale=(-1, 1, 1))))
    return stage
