"""Wood, metal, cloth and carving."""
import numpy as np

from .fields import (Canvas, Cells, Courses, Field, bead, blur, mix, palette, ramp, repeat, sample,
                     shade)
from .sketch import Sketch
from .stone import facets, weathered
from .surface import Surface


def grain(c: Canvas) -> Field:
    """Growth rings, as a saw cuts them, running down the picture; 0 to 1."""
    rings = (c.u * 24 + 1.6 * c.noise(4, 9, stretch=4) + 0.1 * c.noise(30, stretch=6)) % 1
    return np.asarray(0.5 * ramp(rings, 0, 0.8) * ramp(rings, 1, 0.85) + 0.25
                      + 0.13 * c.noise(50, stretch=16))


def planks() -> Surface:
    """Six weathered boards, nailed at their ends; they run down the picture."""
    c = Canvas(512, 20)
    boards = Courses(c, (1, 6), 0.18, (c.v, c.u + 0.001 * c.noise(3, 20, stretch=2)), soft=0.002)
    wood = c.broken(grain(c), boards.ids)
    splits = c.broken(ramp(c.noise(30, 90, stretch=22), 1.8, 2.6), boards.ids)
    face = ramp(boards.edge, 0.001, 0.009)
    nail = np.hypot(abs(abs(boards.x) - 0.33) - 0.14, abs(boards.y) - 0.04)
    color = palette(0.15 + 0.5 * wood + 0.3 * c.each(boards.ids), "3f3024 6f5840 947a5a a8957a")
    color = mix(color, shade(palette(wood, "5a574f a09b8e"), face),
                0.6 * ramp(c.broken(c.noise(3, stretch=3), boards.ids), -0.5, 1.8))
    color = shade(color, (0.25 + 0.75 * face) * (1 - 0.5 * splits) * (1 - 0.3 * ramp(nail, .03, 0)))
    height = (face * (0.006 + 0.002 * c.each(boards.ids) - 0.25 * boards.y**2) + 0.0014 * wood
              - 0.002 * splits + 0.003 * bead(nail, 0.008))
    return Surface(mix(color, "35302e", ramp(nail, 0.009, 0.006)), height,
                   0.95 - 0.45 * wood * face - 0.3 * bead(nail, 0.008))


def timber() -> Surface:
    """Adzed oak, with no joints."""
    c = Canvas(256, 21)
    wood = grain(c)
    splits = ramp(c.noise(14, 60, stretch=16), 1.5, 2.4)
    color = palette(0.15 + 0.6 * wood + 0.1 * c.noise(3, stretch=3), "30231a 594330 82684a")
    return Surface(shade(color, 1 - 0.6 * splits),
                   0.002 * wood - 0.005 * splits + 0.0016 * facets(c, 6), 0.92 - 0.35 * wood)


def scratches(c: Canvas, count: int) -> Field:
    sketch = Sketch(c.side)
    for x, y, dx, dy in c.random.uniform((0.1, 0.1, -0.1, -0.1), (0.9, 0.9, 0.1, 0.1), (count, 4)):
        sketch.line([(x - dx, y - dy), (x + dx, y + dy)], 0)
    return sketch.field()


def brass() -> Surface:
    c = Canvas(256, 22)
    dents = facets(c, 12)
    patina = ramp(c.noise(3) - 0.5 * dents, 1.1, 2.4)
    color = palette(0.55 + 0.1 * c.noise(3) + 0.2 * scratches(c, 40), "8a6428 c79a45 ecc977")
    return Surface(mix(color, "4d7565", patina * 0.8), 0.0013 * dents + 0.001 * patina,
                   0.28 + 0.05 * c.noise(10) + 0.6 * patina)


def iron() -> Surface:
    c = Canvas(256, 23)
    rust = ramp(c.noise(3) + 0.4 * c.noise(30), 0.6, 2.2)
    color = palette(0.45 + 0.15 * c.noise(5) + 0.3 * scratches(c, 30), "2a2c30 45484d 6c7076")
    color = mix(color, palette(0.5 + 0.2 * c.noise(24), "42291c 70432a"), rust * 0.8)
    return Surface(color, 0.0016 * facets(c, 9) + rust * 0.0008 * c.noise(40), 0.45 + 0.5 * rust)


def plates() -> Surface:
    """Riveted panels whose enamel has worn from the edges; pale, so that a room can tint it."""
    c = Canvas(512, 24)
    panels = Courses(c, (2, 3), 0, (c.u, c.v), soft=0.002)
    x, y = abs(panels.x), abs(panels.y)
    rivet = np.hypot(panels.edge - 0.02, np.where(x - 0.25 > y - 1 / 6, repeat(c.v, 18) / 18,
                                                  repeat(c.u, 16) / 16))
    vent = (panels.ids == 2) * ramp(x, 0.15, 0.14) * ramp(y, 0.088, 0.082)
    slots = vent * (c.v * 36 % 1)
    height = (0.005 * ramp(panels.edge, 0.001, 0.007) - 0.004 * ramp(panels.edge, 0.042, 0.052)
              + 0.006 * bead(rivet, 0.009) - 0.008 * slots + 0.0006 * c.noise(3, 10))
    ridge = height - blur(height, 0.008)
    bare = ramp(ridge / ridge.std() * 0.5 + c.noise(14) * 0.4 + 0.5 * c.noise(3), 1.3, 1.7)
    color = palette(0.3 + 0.4 * c.each(panels.ids) + 0.1 * c.noise(4), "7f8688 a5aaa6 b8b8ae")
    color = mix(color, "55504c", np.maximum(bare, 0.4 * scratches(c, 70)))
    runs = ramp(c.noise(16, stretch=10), 0, 2.2) * ramp(panels.y, 0.15, -0.17)
    color = shade(mix(color, "63452e", 0.45 * runs), 1 - 0.8 * slots**2)
    return Surface(color, height - 0.0004 * bare, 0.45 - 0.2 * bare + 0.45 * runs + 0.4 * slots)


def cloth() -> Surface:
    """Striped canvas, for awnings; its left half is plain, for sails and sacks."""
    c = Canvas(256, 25)
    weave = np.sin(c.u * 64 * np.pi) * np.sin(c.v * 64 * np.pi)
    stripes = (c.u > 0.5) * ramp(abs(repeat(c.u, 8)), 0.27, 0.23)
    seams = (c.u < 0.5) * bead(repeat(c.u, 8), 0.07)
    color = shade(mix("d6c9ab", "963830", stripes),
                  0.95 + 0.025 * weave + 0.04 * c.noise(3) + 0.02 * c.noise(40, stretch=5)
                  - 0.24 * seams)
    return Surface(color, 0.003 * c.noise(4, 14, stretch=3) + 0.003 * seams, c.u * 0 + 0.95)


def carved_from(c: Canvas, relief: Field, depth: float) -> Surface:
    """Worn stone, dirtiest where `relief`, from 0 to 1, is lowest."""
    relief = blur(relief * (1 - 0.5 * ramp(c.noise(7), 1.3, 2)), 0.0012)
    cracks = c.cracks(3, 0.003)
    color = palette(0.5 + 0.15 * c.noise(3) + 0.08 * c.noise(40), "7f7b72 a09a8b b5ad9a")
    stone = Surface(shade(color, (0.66 + 0.42 * relief) * (1 - 0.4 * cracks)),
                    depth * relief + 0.0003 * c.noise(24) - 0.003 * cracks, 0.95 - 0.4 * relief)
    return weathered(c, stone, 0.4, 0.1)


def plait(x: Field, y: Field) -> Field:
    """Two pairs of strands that cross over and under; a repeat is 1 long, and y is -1 to 1."""
    relief = x * 0
    for strand in range(4):
        phase = 2 * np.pi * (x / 2 + strand / 4)
        offset = (y - 0.68 * np.sin(phase)) / np.hypot(1, 1.1 * np.cos(phase))
        top = bead(offset, 0.2) * (0.72 + 0.28 * np.cos(3 * phase)) - 0.15 * bead(offset, 0.05)
        relief = np.maximum(relief, top)
    return relief


def carving() -> Surface:
    """A trim sheet. From the top: a plait, 1/4; blind arches, 1/2; quatrefoils, 1/4."""
    c = Canvas(512, 26)
    x, y = abs(repeat(c.u, 4)), (c.v - 0.25) * 4
    arch = 0.72 - np.hypot(x + 0.33, np.maximum(0.85 - y, 0))
    cusps = np.maximum(0.15 - np.hypot(x, y - 0.56), 0.17 - np.hypot(x - 0.1, np.maximum(
        0.82 - y, 0)))
    arcade = np.maximum.reduce([bead(arch + 0.02, 0.06), 0.55 * ramp(cusps, 0.03, -0.03),
                                0.75 * (arch < 0) - 0.6 * bead(np.hypot(x - 0.5, y - 0.3), 0.12),
                                0.75 * ramp(y, 1.78, 1.86)])
    y = abs(repeat(c.v, 4))
    leaves = 0.15 - np.hypot(np.maximum(x, y) - 0.15, np.minimum(x, y))
    foils = np.maximum.reduce([bead(np.hypot(x, y) - 0.38, 0.05), bead(np.hypot(x, y), 0.07),
                               0.6 * ramp(leaves, 0.03, -0.02) * ramp(np.hypot(x, y), 0.47, 0.42)])
    relief = np.select([c.v < 0.25, c.v < 0.75], [plait(c.u * 4, (c.v - 0.125) * 10), arcade],
                       foils)
    for rail in (0, 0.25, 0.75, 1):
        relief = np.maximum(relief, bead(c.v - rail, 0.02))
    return carved_from(c, relief, 0.016)


def runes() -> Surface:
    """Four rows of glowing letters between rails."""
    c = Canvas(512, 27)
    sketch = Sketch(c.side)
    twigs = [[(0, -1), (1, -0.5), (0, 0)], [(-1, -1), (0, -0.3), (1, -1)], [(-1, 0.4), (1, -0.4)],
             [(0, 0), (1, 1)], [(0, -0.5), (-1, 0), (0, 0.5)], [(-1, 1), (0, 0.3), (1, 1)],
             [(0, -1), (-1, -0.4)], [(0, -0.5), (1, 0), (0, 0.5)], [(0, 1), (1, 0.5)]]
    for row, column in np.ndindex(4, 8):
        for stroke in [[(0, -1), (0, 1)]] + [twigs[i] for i in c.random.permutation(9)[:2]]:
            sketch.line([((column + 0.5 + 0.3 * x) / 8, (row + 0.5 + 0.25 * y) / 4)
                         for x, y in stroke], 0.011)
    cut = blur(sketch.field(), 0.003)
    rails = bead(abs(repeat(c.v, 4)) - 0.44, 0.07)
    stone = carved_from(c, 0.6 - 0.6 * cut + 0.4 * rails, 0.016)
    glow = (cut + 0.3 * blur(cut, 0.01)) * (0.8 + 0.15 * c.noise(8))
    stone.emission = np.dstack([glow] * 3)
    return stone


def water() -> Surface:
    """Small waves, for water that stands still enough to need no simulation."""
    c = Canvas(256, 28)
    height = sample(c.noise(5, 14), *c.warped(0.01, 4, 10))
    return Surface(palette(0.5 + 0.12 * height, "16333a 2b5458"), 0.003 * height, c.u * 0 + 0.1)


def liquid() -> Surface:
    """Glowing, with bright veins between darker clots."""
    c = Canvas(256, 29)
    clots = Cells(c, (5, 4), 1, c.warped(0.025, 3, 10), soft=0.012)
    heat = 0.3 + 0.6 * np.exp(-np.maximum(clots.edge, 0) / 0.02) + 0.1 * c.noise(3)
    glow = palette(heat, "02302c 08806a 30e0a8 d0ffe8")
    return Surface(glow, emission=glow)
