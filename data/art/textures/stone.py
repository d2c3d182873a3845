"""Paving, walls and natural rock."""
import numpy as np

from .fields import (Canvas, Cells, Courses, Field, Pieces, blur, mix, palette, ramp, repeat,
                     sample, shade)
from .surface import Surface


def facets(c: Canvas, count: int) -> Field:
    """The scallops that a hammer leaves; about -1 to 1."""
    cells = Cells(c, (count, count), 1, c.warped(0.1 / count, count))
    return blur((cells.x**2 + cells.y**2) * count**2 * 4 - 0.8, 0.001)


def tilt(c: Canvas, stones: Pieces, slope: float) -> Field:
    across, down = c.each(stones.ids) - 0.5, c.each(stones.ids) - 0.5
    return np.asarray(2 * slope * (stones.x * across + stones.y * down))


def stone_color(c: Canvas, stones: Pieces, colors: str, mottle: float = 0.06) -> Field:
    patches = c.broken(c.noise(5), stones.ids)
    color = palette(c.each(stones.ids) * 0.9 + 0.05 + 0.07 * patches, colors)
    return shade(color, 0.9 + 0.2 * c.each(stones.ids) + mottle * c.broken(c.noise(10), stones.ids)
                 + 0.035 * c.noise(90))


def moss_color(c: Canvas) -> Field:
    return palette(0.5 + 0.15 * c.noise(7) + 0.16 * c.noise(80), "1f2a14 3b4d1f 5f7030 878a45")


def cobbles() -> Surface:
    """Rounded cobbles after rain, with moss in the joints."""
    c = Canvas(512, 1)
    stones = Cells(c, (9, 12), 0.62, c.warped(0.006, 4, 15), soft=0.005)
    inset = stones.edge - 0.0018 + 0.0007 * c.noise(27)
    dome = np.sqrt(1 - np.exp(-np.maximum(inset, 0) / 0.024))
    top = dome * (0.025 + 0.007 * c.each(stones.ids) + tilt(c, stones, 0.12)
                  + 0.0007 * facets(c, 34) + 0.0003 * c.noise(30))
    growth = ramp(c.noise(4, 12), -0.2, 1.7)
    soil = 0.007 + 0.008 * growth + 0.0007 * c.noise(60) + 0.0009 * c.noise(17, 47)
    joint = ramp(soil - top, -0.0018, 0.0009)
    mossy = ramp(growth + 0.15 * c.noise(30), 0.15, 0.55)
    color = stone_color(c, stones, "5c626b 7d7c7a 8d8072 6f7378 99938a 7f6c60")
    color = mix(color, "39402a", ramp(soil - top, -0.009, 0) * 0.55)
    color = mix(color, mix(shade(palette(growth, "3d352c 38332a"), 1 + 0.2 * c.noise(120)),
                           moss_color(c) * 1.15, mossy), joint)
    wet = ramp(c.noise(3, 20), -1.2, 0.6)
    roughness = 0.42 - 0.32 * wet * dome + 0.07 * c.noise(60)
    return Surface(shade(color, 0.95 - 0.2 * wet), np.maximum(top, soil),
                   roughness + (0.97 - roughness) * joint)


def dressed(c: Canvas, stones: Pieces, colors: str, mortar: str, bevel: float) -> Surface:
    """Cut blocks with chipped arrises, pits and cracks, bedded in mortar."""
    chips = np.maximum(c.broken(c.noise(14, 90), stones.ids) - 0.5, 0)
    inset = stones.edge - 0.0012 - min(0.45 * bevel, 0.004) * chips
    face = 1 - (1 - np.clip(inset / bevel, 0, 1)) ** 2
    pits = ramp(c.noise(70) + 0.6 * c.noise(6, 20), 1.9, 2.8)
    cracks = c.broken(c.cracks(4, 0.0022), stones.ids)
    spall = ramp(c.broken(c.noise(6), stones.ids), 0.9, 1.05)
    tooling = c.broken(facets(c, 26), stones.ids) * (0.3 + c.each(stones.ids))
    top = face * (bevel * (0.7 + 0.4 * c.each(stones.ids)) + tilt(c, stones, 0.035)
                  + 0.0007 * tooling + 0.00028 * c.noise(24) - 0.0012 * (pits + spall)
                  - 0.002 * cracks)
    bed = 0.22 * bevel + 0.0002 * c.noise(100)
    joint = ramp(bed - top, -0.0008, 0.0003)
    color = shade(stone_color(c, stones, colors), 1 - 0.35 * cracks - 0.15 * pits + 0.05 * spall)
    color = mix(color, shade(palette(joint, mortar), 1 + 0.12 * c.noise(14)), joint)
    roughness = 0.6 + 0.16 * c.each(stones.ids) + 0.07 * c.noise(30) + 0.15 * spall
    return Surface(color, np.maximum(top, bed), np.maximum(roughness, joint))


def weathered(c: Canvas, surface: Surface, streaks: float, moss: float) -> Surface:
    """Adds rain streaks, lichen, and moss in the hollows."""
    assert surface.height is not None
    runs = ramp(c.noise(10, 120, stretch=9) + c.noise(2, 6), 0, 2.6)
    color = mix(surface.color, surface.color * (0.55, 0.56, 0.54), runs * streaks)
    color = mix(color, "b9b893", ramp(c.noise(45) + c.noise(4, 12), 2.4, 2.9) * 0.5 * streaks)
    hollow = blur(surface.height, 0.012) - surface.height
    growth = ramp(0.6 * hollow / hollow.std() + c.noise(3, 12) + 0.4 * c.noise(50), 1.3, 2.3)
    surface.color = mix(color, moss_color(c), growth * moss)
    return surface


def ashlar() -> Surface:
    c = Canvas(512, 2)
    blocks = Courses(c, (3, 6), 0.32, c.warped(0.001, 5, 50))
    wall = dressed(c, blocks, "8f897c a89c86 b3a68c 9d968a ad9a7e", "6b6457 6b6457", 0.012)
    return weathered(c, wall, 0.45, 0.25)


def rubble() -> Surface:
    c = Canvas(512, 3)
    stones = Cells(c, (6, 10), 0.8, c.warped(0.006, 4, 20), soft=0.004)
    wall = dressed(c, stones, "6b6c6c 8a8275 77706a 968a76 70757a", "575246 575246", 0.02)
    return weathered(c, wall, 0.5, 0.85)


def brick() -> Surface:
    c = Canvas(512, 4)
    bricks = Courses(c, (6, 16), 0.08, c.warped(0.0012, 5, 50))
    bricks.edge -= 0.002
    wall = dressed(c, bricks, "5f4038 8d513c 9c6046 a87454 84493a", "6f675a 6f675a", 0.011)
    wall.color = mix(wall.color, "b5aa98", ramp(c.noise(3) + 0.5 * c.noise(40), 0.8, 2.8) * 0.5)
    return weathered(c, wall, 0.5, 0.3)


def flagstones() -> Surface:
    c = Canvas(512, 5)
    slabs = Courses(c, (3, 4), 0.35, c.warped(0.002, 4, 30), soft=0.006)
    floor = dressed(c, slabs, "6f7274 85837c 8f887b 787a78", "35322b 35322b", 0.011)
    assert floor.roughness is not None
    floor.roughness -= 0.3 * ramp(slabs.edge + 0.012 * c.noise(5), 0.004, 0.05)
    return weathered(c, floor, 0, 0.15)


def limestone() -> Surface:
    """One block without joints, for mouldings, columns and steps."""
    c = Canvas(256, 6)
    pits = ramp(c.noise(30) + 0.6 * c.noise(3, 9), 1.8, 2.8)
    cracks = c.cracks(3, 0.005)
    color = palette(0.5 + 0.2 * c.noise(2) + 0.1 * c.noise(6, stretch=0.2), "968e80 aea592 bdb39c")
    color = shade(color, 1 + 0.03 * c.noise(40) - 0.2 * pits - 0.25 * cracks)
    height = 0.0014 * facets(c, 10) + 0.0007 * c.noise(12) - 0.003 * (pits + cracks)
    return weathered(c, Surface(color, height, 0.7 + 0.08 * c.noise(8) + 0.2 * pits), 0.6, 0.12)


def plaster() -> Surface:
    """Pale, so that each house can tint it; it has fallen from the bricks in places."""
    c = Canvas(512, 7)
    bricks = Courses(c, (11, 30), 0.08, c.warped(0.001, 5, 50), soft=0.002)
    under = dressed(c, bricks, "7d5a4a 9c6c52 a88264", "8f8676 8f8676", 0.005)
    assert under.height is not None
    decay = c.noise(2, 6, stretch=0.7) + 0.12 * c.noise(14)
    coat, skim = ramp(decay, 1.8, 1.72), ramp(decay + 0.15 * c.noise(12), 1.25, 1.18)
    cracks = c.cracks(4, 0.002)
    color = palette(0.55 + 0.16 * c.noise(3) + 0.07 * c.noise(30), "b9ad97 d6ccb8 e4dccb")
    color = shade(mix(color * (0.87, 0.85, 0.81), color, skim), 1 - 0.3 * cracks)
    top = (0.008 + 0.0012 * skim + 0.0007 * facets(c, 14) + 0.00018 * c.noise(40)
           - 0.001 * cracks)
    wall = Surface(mix(under.color, color, coat), under.height + (top - under.height) * coat,
                   0.92 - 0.1 * skim + 0.04 * c.noise(12))
    return weathered(c, wall, 0.35, 0.1)


def roof_tiles() -> Surface:
    """Round-ended clay tiles, each lapping the row below."""
    c = Canvas(256, 8)
    u, v = c.warped(0.002, 3, 14)
    columns, rows = 8, 8
    height, ids, shadow = c.u * 0, np.zeros(c.u.shape, int), c.u * 0
    slips = c.random.uniform(-0.09, 0.09, rows * columns)
    for above in (-1, 0, 1):
        row = np.floor(v * rows).astype(int) - above
        along = u * columns + row % 2 / 2
        tile = row % rows * columns + np.floor(along).astype(int) % columns
        x, y = repeat(along, 1), v * rows - row + slips[tile]
        inset = np.minimum(1.2 - 1.5 * x * x - 5 * x**4 - y, (0.485 - abs(x)) * 2)
        cover = inset > 0
        top = 0.008 + (0.011 * y + 0.005 * (1 - 4 * x * x)) * (0.5 + 0.5 * ramp(inset, 0, 0.1))
        shadow = np.where(cover, 0, np.maximum(shadow, ramp(inset, -0.3, 0.05)))
        height, ids = np.where(cover, top, height), np.where(cover, tile, ids)
    color = palette(c.each(ids) + 0.1 * c.noise(8), "6a4a40 8f5540 a66545 b07c58 7d5a4c")
    color = shade(color, (1 + 0.07 * c.noise(24)) * (1 - 0.5 * shadow))
    roof = Surface(color, blur(height, 0.0012) + 0.0003 * c.noise(24),
                   0.5 + 0.2 * c.each(ids) + 0.3 * shadow + 0.06 * c.noise(20))
    return weathered(c, roof, 0.8, 0.7)


def veins(c: Canvas) -> Field:
    broad = abs(np.sin(np.pi * (2 * c.u + 3 * c.v + 0.3 * c.noise(1.5, 7) + 0.04 * c.noise(12))))
    fine = abs(np.sin(np.pi * (5 * c.u - 2 * c.v + 0.5 * c.noise(2, 9) + 0.05 * c.noise(14))))
    return np.asarray(np.exp(-broad * 9) * ramp(c.noise(3, 8), -1.5, 1) + 0.25 * np.exp(-broad * 2)
                      + 0.4 * np.exp(-fine * 12))


def marble() -> Surface:
    """A polished floor of white octagons and small dark diamonds."""
    c = Canvas(512, 9)
    x, y = abs(repeat(c.u, 3)), abs(repeat(c.v, 3))
    corner = (x + y - 0.76) / np.sqrt(2)
    edge = np.where(corner > 0, corner, np.minimum(0.5 - np.maximum(x, y), -corner)) / 3
    ids = np.where(corner > 0, 9, (c.u * 3).astype(int) * 3 + (c.v * 3).astype(int))
    vein = c.broken(veins(c), ids)
    light = mix(palette(c.each(ids) + 0.12 * c.noise(5), "c2bfb8 d9d3c6 d0c4b0"), "6f7076", vein)
    color = mix(light, mix("1f3532", "7f9c8c", vein), corner > 0)
    joint = ramp(edge + 0.0005 * c.noise(30), 0.0035, 0.001)
    height = 0.0006 * c.noise(3, 7) - 0.002 * joint
    return Surface(mix(color, "4a453c", joint * 0.8), height,
                   0.2 + 0.05 * c.noise(8) + 0.7 * joint)


def rock() -> Surface:
    """Bedded sandstone, broken into ledges."""
    c = Canvas(512, 10)
    u, v = c.warped(0.01, 2, 30)
    beds = sample(c.noise(3, stretch=1), u * 0, v + 0.015 * c.noise(1, 3))
    height = 0.0035 * beds + 0.0006 * c.noise(20)
    gain = 1 + 0.04 * c.noise(50)
    for counts, depth in (((3, 6), 0.016), ((8, 18), 0.004)):
        slabs = Cells(c, counts, 1, (u, v))
        open_joint = ramp(c.noise(3, 9), -0.8, 0.8)
        face = 1 - ramp(slabs.edge, 0.012, -0.002) * open_joint
        height += blur(depth * face * (0.5 + c.each(slabs.ids)) + tilt(c, slabs, 0.16), 0.002)
        gain += 0.1 * (c.each(slabs.ids) - 0.5)
    color = palette(0.55 + 0.13 * beds + 0.1 * c.noise(4), "7d6554 a08468 b59c7e c9b597")
    return Surface(shade(color, gain), height, 0.85 + 0.06 * c.noise(14))


def sand() -> Surface:
    """Wind ripples that fork and rejoin."""
    c = Canvas(512, 11)
    across, down = np.meshgrid(*[np.fft.fftfreq(c.side, 1 / c.side)] * 2)
    band = np.exp(-((across - 12) / 1.7) ** 2 - (down / 3.2) ** 2)
    wave = np.fft.ifft2(np.fft.fft2(c.random.standard_normal(c.u.shape)) * band)
    phase, strength = np.angle(wave), np.tanh(2 * abs(wave) / abs(wave).mean())
    ripples = (np.sin(phase) + 0.28 * np.sin(2 * phase)) * strength
    grains = c.noise(160)
    color = palette(0.55 + 0.07 * ripples + 0.06 * c.noise(3) + 0.09 * grains,
                    "b8895a d6aa76 e8c794")
    return Surface(color, 0.0022 * ripples + 0.00012 * grains, 0.8 - 0.5 * ramp(grains, 1.2, 2.4))
