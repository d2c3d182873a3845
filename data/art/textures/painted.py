"""Pictures of what a full scene builds or works out, for the sets of old machines."""
import numpy as np

from .fields import Canvas, Cells, blur, mix, palette, ramp, repeat, shade
from .surface import Surface


def framing() -> Surface:
    """One storey of a half-timbered wall: a braced bay, and a bay for a window."""
    c = Canvas(256, 61)
    u, v = c.warped(0.0012, 4, 20)
    x, is_braced = repeat(u, 2), c.u < 0.5
    brace = np.where(is_braced, abs(abs(x) - abs(v - 0.48) * 1.1) / 2.2,
                     np.where(v > 0.68, abs(abs(x) - abs(v - 0.81) * 3.6) / 5, 1))
    members = [(0.5 - abs(x)) / 2 - 0.036, v - 0.07, 0.91 - v, brace - 0.026,
               np.where(is_braced, 1, abs(v - 0.67) - 0.024)]
    wood = ramp(np.min(members, axis=0), 0.004, -0.004)
    plaster = palette(0.55 + 0.16 * c.noise(3) + 0.05 * c.noise(20, 50), "b9ad97 d6ccb8 e4dccb")
    oak = palette(0.5 + 0.2 * c.noise(12, stretch=4), "3a2a20 56402e 6a5038")
    color = mix(shade(plaster, 1 - 0.35 * blur(wood, 0.025)), oak, wood)
    return Surface(color, 0.012 * blur(wood, 0.004) + 0.0002 * c.noise(8, 24))


def shallows() -> Surface:
    """Sand under a net of light."""
    c = Canvas(256, 62)
    net = sum(weight * np.exp(-Cells(c, (count, count), 1, c.warped(0.02, 3, 7)).edge / width)
              for count, width, weight in ((4, 0.012, 0.75), (6, 0.008, 0.35)))
    sand = palette(0.5 + 0.2 * c.noise(3, 8), "85744e a08c5e b09c6c")
    return Surface(mix(sand, "fffbe0", np.asarray(net)))
