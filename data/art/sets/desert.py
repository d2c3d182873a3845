"""Dunes, and the ruins and rocks that stand in them. The wind blows towards +X."""
from dataclasses import replace

import numpy as np

from meshes import Floats, Mesh, floats, grid, rotation, smoothstep

from . import crypt, masonry, plants, props
from .shapes import (Y, Z, arc, block, creased, loft, projected, rod, squared, turned, wobble)
from .stage import Part, Stage

SANDSTONE = (1, 0.82, 0.62)
WAVELENGTH = 34.0
PHASES = (0, 0.16, 0.34, 0.52, 0.66, 0.74, 0.88)  # across one dune; the crest is at 0.74
PROFILE = (0, 0.13, 0.45, 0.78, 0.95, 1, 0.25)


def sand_at(phase: Floats, z: Floats) -> Floats:
    """Lines of one phase follow the crests, so that few triangles keep them sharp."""
    plan = np.stack([phase * WAVELENGTH, 0 * z, z], axis=-1)
    x = plan[..., 0] + 10 * wobble(plan *
                                   (0.5, 1, 1), 85, 4) + 2.2 * wobble(plan * (0.4, 1, 1), 30, 5)
    size = np.maximum(4.6 + 3 * wobble(plan, 70, 6), 0.8)
    y = size * np.interp(phase, PHASES, PROFILE, period=1) + 3 * wobble(plan, 160, 7)
    wildness = 0.14 + 0.86 * smoothstep(9, 30, np.hypot(x + 2, (z + 6) * 0.8))
    return np.stack([x, 4.5 + (y - 4.5) * wildness, z], axis=-1)


def ground(x: float, z: float, lift: float = 0) -> Floats:
    phase = np.linspace(-12, 12, 2401)
    row = sand_at(phase, z + 0 * phase)
    return floats((x, float(np.interp(x, row[:, 0], row[:, 1])) + lift, z))


def dunes() -> Part:
    phases = [n + p for n in range(-7, 6) for p in (PHASES if -3 <= n < 2 else (0, 0.5, 0.74))]
    points = sand_at(*np.meshgrid(floats(phases), 24 * np.sinh(np.linspace(-3, 2.2, 44)) - 8))
    return Part("dunes").add("sand", creased(grid(points, points[..., ::2]), 27))


def butte(seed: int, sides: int = 19) -> Part:
    """A tower of rock, about 10 high, on a cone of scree."""
    profile = [(0, 10), (2.1, 9.95), (2.3, 9.3), (2.75, 9.2), (2.7, 7.6), (2.45, 7.4), (2.9, 7.1),
               (3, 5.2), (2.8, 5), (3.3, 4.7), (3.4, 3.4), (4.4, 2.7), (4.6, 2), (6, 1), (9, -1.5)]
    tower = turned(profile, sides, 180)
    points = tower.positions.copy()
    points[:, ::2] *= (1 + 0.26 * wobble(points * (1, 0.03, 1), 4.5, seed)
                       + 0.1 * wobble(points * (1, 0.1, 1), 1.5, seed))[:, None]
    points[:, 1] += 0.15 * wobble(points, 4, seed)
    mesh = projected(creased(replace(tower, positions=points), 30))
    strata = 0.85 + 0.15 * np.sin(mesh.positions[:, 1:2] * 2.6)
    return Part("butte").add("rock", mesh, tint=strata ** (1, 1.6, 2) * (1, 0.74, 0.6))


def rock_arch(steps: int = 12, sides: int = 7) -> Part:
    path = arc(7, 195, -15, steps) * (1, 1.25, 1)
    span = rod(path, 1.1 + 2 * np.linspace(-1, 0.85, steps + 1) ** 2, sides)
    points = span.positions + 0.55 * np.column_stack(
        [wobble(span.positions * (1, 2, 1), 4, seed) for seed in range(3)])
    return Part("rock-arch").add("rock", projected(creased(replace(span, positions=points), 35)),
                                 tint=(1, 0.75, 0.6))


def gate() -> Part:
    part = masonry.gateway(7, 7.6, 3.4, 3.8, 1.6)
    cornice = squared([(0, 8.3), (1.15, 8.3), (1.15, 8.1), (0.9, 7.6), (0, 7.6)])
    part.add("limestone", projected(cornice.placed(scale=(3.5, 1, 1))))
    part.add("ashlar", block((-3.4, 8.3, -0.7), (0.4, 9.05, 0.7)),
             block((-3.4, 9.05, -0.7), (-1.5, 9.8, 0.7)), block((3.5, 0, -0.5), (6, 4.1, 0.5)),
             block((6, 0, -0.5), (8.2, 2.6, 0.5)))
    for side in (0, 180):
        face = Part("face").trim("carving",
                                 masonry.frieze(7, 7.55, 0.9, props.FOILS).placed(Z * 0.82))
        for x in (-2.85, 2.85):
            face.include(masonry.column(6.5, 0.32), (x, 0, 1))
        part.include(face, turn=side)
    return part.tinted(SANDSTONE)


def shaft(height: float) -> Mesh:
    """It has ten flutes."""
    angle = np.linspace(0, 2 * np.pi, 21)
    outline = np.column_stack([np.sin(angle), 0 * angle, np.cos(angle)])
    outline *= 1 - 0.13 * (np.arange(21) % 2)[:, None]
    rows = [outline * radius + Y * y for radius, y in ((0, height), (0.43, height), (0.54, 0))]
    return loft(floats(rows), 25).mapped((1, 0.45))


def column() -> Part:
    capital = turned([(0.78, 5.75), (0.68, 5.5), (0.46, 5.3), (0.5, 5.2), (0.4, 5.15)], 10, 60)
    abacus = squared([(0, 6.1), (0.76, 6.1), (0.76, 5.75), (0, 5.75)])
    return Part("column").add("limestone", shaft(5.2), capital, abacus)


def torn(mesh: Mesh) -> Mesh:
    tear = 0.5 * wobble(mesh.positions, 1.6) * (mesh.positions[:, 1] > 1)
    return replace(mesh, positions=mesh.positions + Y * tear[:, None])


def stump() -> Part:
    return Part("stump").add("limestone", torn(shaft(3)))


def desert() -> Stage:
    stage = Stage("desert", [(-40, -6, -60), (30, 22, 30)], 0.3)
    stage.place(dunes())
    stage.place(gate(), ground(2, -14, -1), -22)
    whole, broken = column().tinted(SANDSTONE), stump().tinted(SANDSTONE)
    for i, (x, z) in enumerate((2 - 0.4 * d + side, -14 + d + 0.4 * side)
                               for d in (6, 11, 16, 21) for side in (-3.6, 3.6)):
        lean = rotation((np.sin(i * 2), 0, np.cos(i * 2)), 3 + i * 5 % 9)
        stage.place(broken if i in (1, 4, 7) else whole, ground(x, z, -0.7), lean)
    stage.place(broken, ground(3, 2, 0.1), rotation((1, 0, 0.6), 86))
    stage.place(crypt.stone_ring().tinted(SANDSTONE), ground(10, -55, 3), 0, 3)
    stage.place(rock_arch(), ground(-48, -14, -0.5), 75, 1.3)
    buttes = [butte(seed) for seed in (1, 2)]
    for i, (x, z, wide, tall) in enumerate(
        ((-20, -140, 5, 4), (25, -170, 3, 4.6), (-150, -150, 7, 3.6), (90, -110, 6, 3.2),
         (-170, 0, 6, 3), (130, 20, 5, 3))):
        stage.place(buttes[i % 2], (x, 0, z), i * 70, (wide, tall, wide), casts=False)
    random, rocks = np.random.RandomState(5), [
        props.boulder(s, tint=(1, 0.75, 0.6)) for s in (3, 4)
    ]
    grass = plants.tuft().tinted((1, 0.7, 0.45))
    for i, (x, z) in enumerate(((-11, -4), (8, 8), (-14, 16), (-24, -26), (13, -4))):
        for size in (1.4, 0.7, 0.35):
            at = floats((x, z)) + random.normal(0, 1.3, 2)
            stage.place(rocks[i % 2], ground(*at), random.uniform(0, 360),
                        size * floats((1.3, 0.9, 1)))
            stage.place(grass, ground(*(at + random.normal(0, 1.4, 2))), 0, 1.5)
    palm = plants.palm()
    for i, (x, z) in enumerate(((-6.5, -18), (-9.5, -15), (12, -16))):
        stage.place(palm, ground(x, z), i * 130 + 100, 1.15 - 0.15 * i)
    return stage
