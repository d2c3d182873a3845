"""Things that stand about: casks, lamps, signs, fire and stones."""
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

import meshes
from meshes import Mesh, floats, grid, rotation, unit

from . import plants
from .shapes import (X, Y, Z, arc, batten, beam, block, card, creased, moulding, projected, rod,
                     squared, turned, wobble, yaw)
from .stage import Part

POSTERS = [(i / 4 + 0.004, 0.004, 0.242, 0.36) for i in range(3)]
INN_SIGN, NAME_BOARD = (0, 0.375, 0.25, 0.25), (0.25, 0.375, 0.5, 0.25)
SHOP_SIGN = (0, 0.627, 0.748, 0.121)
PLAIT, ARCADE, FOILS = (0, 0.25), (0.25, 0.75), (0.75, 1)
ROPE = (1, 0.9, 0.7)


def barrel() -> Part:
    part = Part("barrel")
    part.add("planks",
             turned([(0.3, 0.95), (0.375, 0.66), (0.375, 0.29), (0.3, 0)], 10).mapped(1.1),
             projected(turned([(0, 0.9), (0.27, 0.9), (0.3, 0.95)], 10, 30)))
    for top, bottom in (((0.325, 0.89), (0.343, 0.82)), ((0.383, 0.67), (0.385, 0.6)),
                        ((0.385, 0.35), (0.383, 0.28)), ((0.343, 0.13), (0.325, 0.06))):
        part.trim("iron", turned([top, bottom], 10))
    return part


def crate() -> Part:
    part = Part("crate").add("planks", block((-0.38, 0, -0.38), (0.38, 0.76, 0.38), without="y"))
    square = [(-0.35, 0.05, 0.38), (-0.35, 0.71, 0.38), (0.35, 0.71, 0.38), (0.35, 0.05, 0.38)]
    frame = moulding(square + square[:1], [(-0.05, 0), (-0.045, 0.03), (0.06, 0.03)], Z, 89)
    side = meshes.join([frame, batten(square[0], square[2], 0.1, 0.025)])
    return part.trim("timber", *(side.placed(turn=yaw(a)) for a in (0, 90, 180, 270)))


def urn(flowers: bool = True) -> Part:
    part = Part("urn").add("limestone", turned(
        [(0, 0.52), (0.27, 0.54), (0.33, 0.6), (0.25, 0.46), (0.27, 0.3), (0.08, 0.13), (0.18, 0)],
        8, 70), tint=(1, 0.62, 0.42))
    return part.include(plants.tuft(plants.FLOWERS), Y * 0.52, 0, 1.25) if flowers else part


def lantern(glass: bool = True) -> Part:
    """Hangs from the origin; its flame is 0.42 below."""
    part = Part("lantern")
    part.add("iron", turned([(0, 0), (0.025, -0.1), (0.07, -0.13), (0.2, -0.25), (0, -0.25)],
                            6, 30),
             turned([(0, -0.6), (0.13, -0.6), (0.09, -0.65), (0, -0.72)], 6, 30))
    part.add("iron", *(rod([(0, -0.25, 0.17), (0, -0.6, 0.115)], 0.012, 3).placed(turn=yaw(a))
                       for a in range(30, 390, 60)))
    if glass:
        part.trim("flame", turned([(0.155, -0.25), (0.105, -0.6)], 6))
    return part


def bracket(reach: float) -> Part:
    """A scrolled arm that reaches out from a wall."""
    angle = np.linspace(0, 2.6 * np.pi, 14)
    radius = 0.2 * (1 - angle / 11)
    scroll = np.column_stack(
        [0 * angle, -0.2 + radius * np.sin(angle), 0.22 + radius * np.cos(angle)])
    return Part("bracket").trim(
        "iron", rod([(0, 0, 0), (0, 0, reach + 0.1)], 0.022), rod([(0, 0.1, 0), (0, -0.6, 0)],
                                                                  0.03),
        rod([(0, -0.55, 0), (0, -0.35, reach * 0.5), (0, 0, reach * 0.85)], 0.016, 3),
        rod(scroll * reach, 0.014, 3))


def wall_lamp() -> Part:
    return Part("wall-lamp").include(bracket(0.7)).include(lantern(), Z * 0.7)


def lamp_post() -> Part:
    """Its flame is 3.2 up."""
    post = turned([(0.1, 3), (0.035, 2.85), (0.055, 1.1), (0.09, 1), (0.1, 0.3), (0.2, 0)], 6, 70)
    return Part("lamp-post").add("iron", post).include(lantern(), Y * 3.75, 0, 1.25)


def hanging_sign() -> Part:
    face = card(0.75, 0.75, INN_SIGN).placed((0, -0.85, 0.8), yaw(90))
    return Part("sign").include(bracket(1.1), Y * 0.02).trim("posters", face)


def banner(length: float = 3) -> Part:
    """Hangs from the origin."""
    u, v = np.meshgrid(np.linspace(0, 1, 5), np.linspace(0, 1, 5))
    v[-1] -= 0.26 * abs(u[-1] - 0.5)
    points = np.stack(
        [(u - 0.5) * length / 3.4, -v * length, 0.1 + 0.05 * v * np.sin(u * 9 + v * 3)], -1)
    cloth = grid(points, np.stack([0.755 + 0.24 * u, 0.005 + 0.985 * v], -1))
    pole = rod([(-length / 5.5, 0, 0.1), (length / 5.5, 0, 0.1)], 0.03, 5)
    return Part("banner").trim("posters", cloth).trim("brass", pole)


def poster(index: int) -> Part:
    paper = card(0.6, 0.9, POSTERS[index]).placed(Z * 0.015, rotation(Z, 3 - 3 * index))
    return Part("poster").trim("posters", paper)


def bench() -> Part:
    part = Part("bench").add("timber", block((-0.22, -0.9, -0.5), (0.22, 0.9, -0.42)).placed(
        turn=yaw(90) @ rotation(X, 90)))
    return part.add("limestone", *(block((x - 0.1, 0, -0.18), (x + 0.1, 0.42, 0.18), without="yY")
                                   for x in (-0.6, 0.6)))


def hoop(radius: float, width: float, thickness: float, steps: int = 24) -> Mesh:
    """A band round Z, shaded as if rounded so that it always catches a highlight."""
    w, t = width / 2, thickness / 2
    section = [(-t, -w), (-t, w), (t, w), (t, -w), (-t, -w)]
    return moulding(arc(radius, 360, 0, steps), section, Z, 180)


def chain(start: ArrayLike, end: ArrayLike, link: float = 0.2) -> Mesh:
    a, b = floats(start), floats(end)
    count = round(float(meshes.length(b - a)) / link / 0.75)
    outline = floats([(0, 0.5, 0), (0.22, 0.25, 0), (0.22, -0.25, 0), (0, -0.5, 0),
                      (-0.22, -0.25, 0), (-0.22, 0.25, 0), (0, 0.5, 0)]) * link
    ring = moulding(outline,
                    floats([(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 0)]) * link / 13, Z, 180)
    return meshes.join([ring.placed(a + (b - a) * (i + 0.5) / count, yaw(90 * i + 20))
                        for i in range(count)])


def flame(height: float) -> Mesh:
    return turned(floats([(0, 1), (0.1, 0.55), (0.2, 0.22), (0, 0)]) * height, 4, 180)


def candles(seed: int = 0) -> Part:
    random, part = np.random.RandomState(seed), Part("candles")
    for i in range(5):
        at, height = yaw(i * 137.5) @ X * 0.1 * np.sqrt(i), random.uniform(0.1, 0.38)
        part.trim("limestone",
                  turned([(0, height), (0.035, height), (0.042, 0)], 5, 180).placed(at))
        part.trim("flame", flame(0.1).placed(at + Y * height))
    return part


def brazier() -> Part:
    """Its fire is 1.3 up."""
    part = Part("brazier").add("brass", turned([(0.36, 1.1), (0.45, 1.18), (0.36, 1), (0, 0.86)],
                                               10))
    leg = rod([(0.42, 0, 0), (0.3, 0.1, 0), (0.12, 0.55, 0), (0.36, 0.95, 0), (0.5, 1.35, 0)],
              [0.04, 0.03, 0.03, 0.03, 0.005])
    part.add("iron", *(leg.placed(turn=yaw(a)) for a in (0, 120, 240)))
    part.trim("flame", turned([(0, 1.17), (0.37, 1.1)], 10))
    for i in range(7):
        at = yaw(i * 137.5) @ X * 0.1 * np.sqrt(i) + Y * 1.1
        part.trim("flame", flame(0.3 - 0.025 * i).placed(at))
    return part


def boulder(seed: int, tint: ArrayLike, grain: tuple[int, int] = (11, 7)) -> Part:
    """About 1 in radius: a ball with slices struck off it."""
    random = np.random.RandomState(seed)
    ball = meshes.sphere(*grain)
    points = ball.positions * 1.25
    for normal in unit(random.normal(size=(22, 3))):
        points -= np.maximum(points @ normal - random.uniform(0.7, 1), 0)[:, None] * normal
    points *= 1 + 0.06 * wobble(points, 1, seed)[:, None]
    stone = projected(creased(replace(ball, positions=points), 38)).mapped(1.7)
    return Part("boulder").add("rock", stone, tint=tint)


def bollard() -> Part:
    post = turned([(0, 0.62), (0.17, 0.57), (0.2, 0.47), (0.11, 0.4), (0.14, 0.05), (0.22, 0)], 8,
                  70)
    coil = turned([(0.11, 0.28), (0.18, 0.24), (0.19, 0.14), (0.13, 0.1)], 8, 180)
    return Part("bollard").add("iron", post).trim("planks", coil, tint=ROPE)


def cart() -> Part:
    part = Part("cart")
    bed = Part("bed").add("planks", block((-0.55, 0, -0.9), (0.55, 0.07, 0.9)), *(
        block((x, 0.07, -0.9), (x + 0.05, 0.38, 0.9)) for x in (-0.55, 0.5)))
    bed.add("timber", *(beam((x, -0.04, -0.9), (x, -0.04, 2), 0.08) for x in (-0.42, 0.42)))
    part.include(bed, Y * 0.66, rotation(X, 17))
    wheel = meshes.join([hoop(0.55, 0.07, 0.08, 14)] + [
        rod([-tip, tip], 0.025) for tip in arc(0.55, 0, 135, 3)])
    return part.add("timber", *(wheel.placed((x, 0.58, 0), yaw(90)) for x in (-0.66, 0.66)))


def pedestal(half: float, height: float) -> Mesh:
    return squared([(0, height), (half + 0.06, height), (half + 0.06, height - 0.09),
                    (half, height - 0.16), (half, 0.22), (half + 0.07, 0.14), (half + 0.07, 0)])
