"""Trees and greenery, as cards from the foliage atlas."""
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from meshes import Mesh, floats, grid, rotation, unit

from .shapes import X, Y, Z, card, rod, turned, yaw
from .stage import Part

SPRAY, IVY, FROND = (0, 0, 0.5, 0.5), (0.5, 0, 0.5, 0.5), (0.5, 0.5, 0.5, 0.5)
GRASS, FLOWERS = (0, 0.52, 0.5, 0.235), (0, 0.77, 0.5, 0.225)


def facing(mesh: Mesh, normals: ArrayLike) -> Mesh:
    """Lit as one mass rather than as flat cards."""
    return replace(mesh, normals=unit(floats(normals) + 0 * mesh.normals))


def tree(height: float = 5.5, seed: int = 1) -> Part:
    random, part = np.random.RandomState(seed), Part("tree")
    fork, crown = floats((0.1, height * 0.36, 0)), Y * height * 0.62
    part.add("timber", rod([(0, -0.1, 0), (0, 0.3, 0), (-0.06, height * 0.2, 0.05), tuple(fork)],
                           [0.3, 0.19, 0.15, 0.15], 7))
    for limb in range(7):
        out = yaw(limb * 137.5) @ floats((0.22 - 0.025 * limb, 0.14 + 0.05 * limb, 0)) * height
        part.add("timber", rod([fork - Y * 0.2, fork + out * (0.65, 0.4, 0.65), fork + out],
                               [0.1, 0.065, 0.02]))
        for _ in range(9):
            turn = yaw(random.uniform(0, 360)) @ rotation(X, random.uniform(-105, -10))
            turn = turn @ yaw(random.uniform(-50, 50))
            leaves = card(height * 0.3, height * 0.3, SPRAY).placed(
                fork + out * random.uniform(0.75, 1.05), turn)
            part.trim("foliage", facing(leaves, leaves.normals + unit(leaves.positions - crown)),
                      tint=random.uniform(0.6, 1) * floats((1, 0.9, 0.7)))
    return part


def cypress() -> Part:
    random, part = np.random.RandomState(2), Part("cypress")
    part.add("timber", turned([(0, 5.6), (0.3, 4), (0.45, 1.8), (0.1, 0.7), (0.14, 0)], 5, 180),
             tint=(0.15, 0.4, 0.15))
    for i in range(40):
        y = 0.5 + 4.9 * i / 40
        size = 1.7 - 0.12 * y
        lean = rotation(X, 17 - 2.6 * y)
        leaves = card(size * (1 - 0.1 * y), size, SPRAY).placed((0, y, 0.36 - 0.065 * y), lean)
        part.trim("foliage", leaves.placed(turn=yaw(i * 137.5)),
                  tint=random.uniform(0.35, 0.6) * floats((0.8, 0.9, 0.9)))
    return part


def palm() -> Part:
    random, part = np.random.RandomState(3), Part("palm")
    t = np.linspace(0, 1, 7)[:, None]
    trunk = Y * (7 * t - 0.5) + X * 1.5 * t**2
    part.add("timber", rod(trunk, [0.34, 0.22, 0.19, 0.17, 0.16, 0.17, 0.22], 6))
    for i in range(17):
        t = np.linspace(0, 1, 4)[:, None, None]
        spine = Z * 3 * t + Y * ((3.2 - 0.2 * i) * t - 1.9 * t**2)
        frond = grid((spine + floats([(-0.9, -0.35, 0), (0, 0, 0), (0.9, -0.35, 0)]))[::-1])
        frond = frond.flipped().mapped(FROND[2:], FROND[:2]).placed(trunk[-1], yaw(i * 137.5))
        part.trim("foliage", frond, tint=floats((1, 1 - 0.022 * i, 0.6)) * random.uniform(0.8, 1))
        # A plain blade under the frond throws its shadow, for far less than its traced outline.
        blade = spine - Y * 0.17 + floats([-X, X]) * floats((0, 0.36, 0.3, 0))[:, None, None]
        part.add("timber", grid(blade[::-1]).placed(trunk[-1], yaw(i * 137.5)),
                 tint=(0.3, 0.8, 0.2))
    return part


def tuft(cell: ArrayLike = GRASS) -> Part:
    blades = [card(0.7, 0.38, cell).placed(Z * 0.05, rotation(X, 15)).placed(turn=yaw(a))
              for a in (0, 120, 240)]
    return Part("tuft").trim("foliage", *(facing(b, b.normals + Y) for b in blades))


def bush() -> Part:
    part = Part("bush")
    for i in range(14):
        leaves = card(0.8, 0.85, SPRAY).placed(turn=yaw(i * 137.5) @ rotation(X, -5 - 4.5 * i))
        part.trim("foliage", leaves, tint=1 - 0.03 * i)
    return part


def ivy(width: float, seed: int = 0) -> Part:
    """Hangs from the origin, down a wall."""
    random, part = np.random.RandomState(seed), Part("ivy")
    for x in np.linspace(-width / 2, width / 2, round(width * 2.6)):
        size = random.uniform(0.8, 1.3)
        for tier in range(random.randint(1, 4 - round(3 * abs(x) / width))):
            top = 0.2 - tier * 0.5 + random.uniform(-0.15, 0.15)
            leaves = card(size, size, IVY).placed(-Y * size).placed(
                (x, top, random.uniform(0.03, 0.12)), rotation(X, -7) @ yaw(random.normal(0, 7)))
            part.trim("foliage", leaves, tint=random.uniform(0.55, 1))
    return part
