"""Things with no surface: smoke, the inside of a vortex, and a hall as polished metal sees it."""
import numpy as np

from .fields import Canvas, Cells, mix, palette, ramp, repeat, sample
from .surface import Surface


def smoke() -> Surface:
    """One torn puff, for particles."""
    c = Canvas(128, 60)
    u, v = c.warped(0.035, 3, 9)
    body = ramp(np.hypot(u - 0.5, v - 0.5), 0.46, 0.02) * ramp(np.hypot(c.u - 0.5, c.v - 0.5),
                                                               0.49, 0.36)
    billows = c.noise(3, 20)
    return Surface(palette(0.6 + 0.15 * billows, "c8c8c8 ffffff"),
                   alpha=body * np.clip(0.75 + 0.25 * billows, 0, 1))


def vortex() -> Surface:
    """Bright filaments that wind down the picture, and so round a tube."""
    c = Canvas(512, 61)
    u, v = c.warped(0.012, 3, 8)
    clouds = sample(c.noise(3, stretch=3), u + v, v)
    threads = np.exp(-abs(sample(c.noise(5, 24, stretch=5), u + v, v)) * 5)
    heat = 0.26 + 0.12 * clouds + 0.55 * threads * ramp(clouds, -1.2, 1.2)
    return Surface(palette(heat, "04020f 240c58 4a38c8 58b0ff f0fcff"))


def plasma() -> Surface:
    """Grey, for a scene to colour: bubbles that rise through a stirred liquid."""
    c = Canvas(256, 63)
    bubbles = ramp(Cells(c, (9, 9), 1, c.warped(0.004, 6)).edge, 0.034, 0.046)
    veins = np.exp(-abs(c.noise(3, 10, stretch=2)) * 4)
    return Surface(palette(0.3 + 0.08 * c.noise(3) + 0.35 * veins + 0.5 * bubbles, "000000 ffffff"))


def hall() -> Surface:
    """A panorama: a dark floor, a row of bright windows, and lamps overhead."""
    c = Canvas(256, 62)
    color = palette(c.v + 0.02 * c.noise(4), "6a6258 38322e 4c443c 181614 504a44 686058")
    windows = ramp(abs(repeat(c.u, 5)), 0.2, 0.12) * ramp(abs(c.v - 0.41), 0.1, 0.06)
    lamps = ramp(np.hypot(repeat(c.u + 0.1, 3) / 5, c.v - 0.19), 0.08, 0.04)
    return Surface(mix(mix(color, "fff0d8", windows), "ffffff", lamps))
