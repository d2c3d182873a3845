"""Panoramas: longitude across, with -Z in the middle and +X to its right; latitude down."""
import numpy as np

from .fields import Canvas, Field, blur, mix, palette, ramp, rgb, sample, shade
from .surface import Surface


class Dome:
    """The direction of each texel, and its angle from a sun that is placed in degrees."""

    def __init__(self, seed: int, bearing: float, elevation: float) -> None:
        self.c = Canvas(1024, seed)
        self.u, v = np.meshgrid((np.arange(2048) + 0.5) / 2048, (np.arange(1024) + 0.5) / 1024)
        longitude, self.latitude = (self.u - 0.5) * 2 * np.pi, (0.5 - v) * np.pi
        self.up, level = np.sin(self.latitude), np.cos(self.latitude)
        self.x, self.z = np.sin(longitude) * level, -np.cos(longitude) * level
        self.bearing, height = np.radians(bearing), np.radians(elevation)
        self.facing = 0.5 + 0.5 * np.cos(longitude - self.bearing) * level
        self.sun = np.arccos(np.clip(self.up * np.sin(height)
                                     + (2 * self.facing - 1) * np.cos(height), -1, 1))
        self.height = np.clip(self.up, 0, 1) ** 0.55

    def clouds(self, cover: float) -> tuple[Field, Field]:
        """The opacity of a level layer of cloud, and how much of the sun reaches each part."""
        density = self.c.noise(3, stretch=0.8)
        reach = 0.11 / (np.maximum(self.up, 0) + 0.09)
        cos, sin = np.cos(self.bearing), np.sin(self.bearing)
        u, v = (self.x * cos + self.z * sin) * reach, (self.z * cos - self.x * sin) * reach
        u, v = v * 0.9, u * 0.45
        here = sample(density, u, v) + 0.22 * sample(self.c.noise(30), u, v * 2)
        slope = sample(blur(density, 0.002), u, v) - sample(blur(density, 0.002), u - 0.008, v)
        thickness = here + cover - 1.1 * ramp(self.up, 0.25, 0.9) - np.exp(-self.sun * 9)
        opacity = ramp(thickness, 0, 1.1) * ramp(self.up, 0.02, 0.12)
        return opacity, np.clip(0.8 + 0.3 * slope - 0.36 * thickness, 0, 1)

    def with_hills(self, sky: Field, haze: Field, color: str, height: float) -> Field:
        """Three ranges, the farthest palest, which part where the sun sets."""
        for nearness in (0.25, 0.45, 0.7):
            ridge = sample(self.c.noise(4, 200), self.u, self.u * 0)
            crest = height * (1.1 - nearness) * (1 + 0.45 * ridge) * ramp(self.facing, 1.0, 0.93)
            land = mix(haze, color, nearness * ramp(self.latitude, -0.03, 0.03))
            sky = mix(sky, land, ramp(self.latitude - crest, 0.002, -0.002))
        return sky

    def with_sea(self, sky: Field) -> Field:
        """Mirrors the sky below the horizon, smeared and streaked as by distant waves."""
        mirrored = np.dstack([blur(sky[::-1, :, c], 0.002, 0.012) for c in range(3)])
        waves = sample(self.c.noise(60, stretch=0.15), self.u * 2, np.abs(self.up) ** 0.6 * 0.7)
        sea = mix(shade(mirrored, 0.92 + 0.05 * waves), "34406e",
                  (0.55 - 2 * self.up) * ramp(self.facing, 1, 0.985) - self.up)
        return mix(sky, sea, ramp(self.latitude, 0.002, -0.002))


def dusk() -> Surface:
    """The sun is setting 30 degrees left of -Z."""
    d = Dome(50, -30, 6)
    sky = mix(palette(d.height, "8a7490 77709a 4a5688 2c3c6c 1c2850"),
              palette(d.height, "f58a48 f8a860 c08a88 56639a 24335f"), d.facing**3)
    sky += shade(rgb("ffb860"), 0.55 * np.exp(-d.sun * 7))
    opacity, lit = d.clouds(0.25)
    cloud = mix(palette(lit, "2c3050 4c4668 8a6684 b8848c"),
                palette(lit, "433a58 7f5468 e8846a ffd09a"), d.facing**2.5)
    sky = mix(mix(sky, "fff4d0", ramp(d.sun, 0.034, 0.022)), cloud, opacity * 0.92)
    sky = d.with_hills(sky, mix("66607f", "d88458", d.facing**6), "2c2c48", 0.075)
    return Surface(d.with_sea(sky))


def desert() -> Surface:
    """Late afternoon: the sun is 80 degrees left of -Z, and 15 up."""
    d = Dome(51, -80, 15)
    sky = mix(palette(d.height, "e8bf94 d8c0a8 8fa8b4 4f80ac 2f5c94"),
              palette(d.height, "f4c890 f8d8a0 d0c8ac 7c9cb4 3a689c"), d.facing**3)
    sky += shade(rgb("ffd8a0"), 0.5 * np.exp(-d.sun * 6))
    opacity, lit = d.clouds(-0.3)
    sky = mix(sky, palette(lit, "a89098 e0bca4 fff0d4"), opacity * 0.85)
    sky = mix(sky, "fffcf0", ramp(d.sun, 0.04, 0.02))
    return Surface(d.with_hills(sky, mix("e4b98c", "f0c48c", d.facing**3), "a88078", 0.06))
