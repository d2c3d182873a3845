"""The dancer's fur, cloth, leather and brass, and where each lies in the texture."""

from __future__ import annotations

import numpy as np

from figures.atlas import Canvas, Tile, between, dome, noise, stripes, within
from figures.dancer_body import ARM_AXES, HEAD, LEG_X, SHOULDER
from figures.dancer_head import (CAP_AXES, CAP_ROOT, EAR_AXES, EAR_ROOT, EYE, EYE_OUTLINE, EYE_SIZE,
                                 LIPS)
from figures.rig import vectors
from meshes import Floats, floats, smoothstep

FUR, SUNLIT, RUST, CREAM, DARK = "e8702a", "f79a42", "a83c1c", "fff1d8", "3a1c18"
TEAL, NAVY, GOLD, SCARF, LEATHER = "169098", "3c4e8e", "f4c04e", "ffc530", "8c4a26"


def strands(c: Canvas, across: float, along: float) -> Floats:
    """Fur that lies along the rings' path."""
    turn = 2 * np.pi * c.u
    return noise(vectors(across * np.sin(turn), across * np.cos(turn), along * c.v))


def stud(c: Canvas, distance: Floats, radius: float) -> None:
    c.coat(0.6 * within(distance, radius * 1.25, radius * 0.25), DARK)
    c.coat(within(distance, radius), GOLD, 0.05, 0.002 + 0.5 * radius * dome(distance, radius))
    c.coat(within(distance, radius * 0.35, radius * 0.35), "fff4c0")


def stitches(c: Canvas, distance: Floats, along: Floats, color: str) -> None:
    c.coat(within(np.abs(distance), 0.0014) * within(stripes(along, 0.014), 0.0042), color)


def iris(c: Canvas, x: Floats, y: Floats, inward: float) -> None:
    """x and y run from -1 to 1 across the eye; the nose is toward `inward`."""
    radius = np.hypot(x, y)
    cover = within(radius, 1.02, 0.02)
    pupil = np.hypot((x - 0.17 * inward) / 0.96, (y - 0.04) / 1.04)
    c.coat(cover, "ffffff", 0.88, 0)
    c.coat(cover * smoothstep(0.1, 0.9, y), "b8b4d0")
    c.coat(within(pupil, 0.72, 0.02), "0c3438")
    c.coat(within(pupil, 0.63, 0.03), "12786e")
    c.coat(within(pupil, 0.62, 0.03) * smoothstep(0.15, -0.55, y), "62e0b0")
    c.coat(within(pupil, 0.44, 0.02), "0c0c16")
    c.coat(within(np.hypot(x - 0.15 * inward + 0.2, (y - 0.27) * 1.15), 0.18, 0.02), "ffffff")
    c.coat(within(np.hypot(x - 0.15 * inward - 0.22, (y + 0.28) * 1.15), 0.075, 0.02), "ffffff")
    lid = np.hypot(x, y + 0.12 * (y > 0) * (1 - 0.5 * x * inward))
    c.coat(cover * (1 - within(lid, EYE_OUTLINE - 0.01, 0.02)), DARK, 1)


def left_eye(c: Canvas) -> None:
    iris(c, 2 * c.u - 1, 1 - 2 * c.v, -1)


def right_eye(c: Canvas) -> None:
    iris(c, 2 * c.u - 1, 1 - 2 * c.v, 1)


def markings(c: Canvas) -> None:
    x, y, z = np.abs(c.x), c.y - HEAD[1], c.z - HEAD[2]
    fur = strands(c, 15, 13)
    ragged = 0.005 * fur
    c.coat(1, FUR, 0.9)
    c.coat(within(np.hypot(x, (y - 0.07) * 0.6), 0.03, 0.06) * (z > 0), SUNLIT)
    c.coat(0.7 * smoothstep(0, -0.2, z + 0.5 * y), RUST)
    cheek = within(np.hypot((x - 0.175) * 0.9, y + 0.075) + ragged, 0.078, 0.004)
    c.coat(cheek * smoothstep(-0.03, -0.015, z + 2 * ragged), CREAM)
    socket = np.hypot((x - EYE[0] - 0.004) / EYE_SIZE[0], (y - EYE[1] + 0.004) / EYE_SIZE[1])
    tear = within(np.abs(x - 0.088 + 0.28 * y) + ragged, 0.017, 0.006)
    tear *= between(y, -0.08, -0.005, 0.015)
    c.coat(np.maximum(0.4 * within(socket, 1.1, 0.25), 0.85 * tear) * (z > 0.04), RUST)
    muzzle = within(np.hypot(x * 0.86, y + 0.088) + 0.5 * ragged, 0.08, 0.003)
    chin = within(y + ragged, -0.085, 0.004)
    c.coat(np.maximum(muzzle, chin) * smoothstep(-0.03, -0.015, z + 2 * ragged), CREAM)
    c.emboss(fur * smoothstep(3.5, 7, c.ring), 0.0011, 0.045)
    for dot_x, dot_y in (0.04, -0.05), (0.054, -0.043), (0.055, -0.057):
        c.coat(0.6 * within(np.hypot(x - dot_x, y - dot_y), 0.002) * (z > 0.1), RUST)
    c.coat(within(x, 0.0018) * (y < -0.04) * (np.abs(c.u - 0.5) < 0.2), DARK)


def head(c: Canvas) -> None:
    markings(c)
    c.coat(within(c.ring, LIPS + 0.24, 0.08), DARK)
    c.coat(within(c.ring, LIPS - 0.2, 0.1), "6c1424", 1)
    c.coat(within(c.ring, LIPS - 0.35, 0.1) * within(stripes(c.u, 1), 0.11, 0.01), "ff8c94", 0.7)


def flat_face(c: Canvas) -> None:
    """For the coarse head, which has no eyes, brows, nose or mouth of its own."""
    markings(c)
    y, front = c.y - HEAD[1], (c.z > 0.05) * (c.ring > LIPS)
    for side in -1, 1:
        across = np.where(front, (c.x - side * EYE[0]) / EYE_SIZE[0], 9)
        iris(c, across, (y - EYE[1]) / EYE_SIZE[1], -side)
    c.coat(front * within(np.hypot((np.abs(c.x) - 0.068) / 2.3, y - 0.11), 0.013), CREAM)
    grin = np.abs(y + 0.083 - 4.5 * c.x**2) + 0.04 * np.abs(c.x)
    c.coat((c.z > 0.05) * within(grin, 0.0045) * (np.abs(c.x) < 0.075), DARK)
    c.coat(front * within(np.hypot(c.x / 1.5, y + 0.04), 0.019), DARK, 0.2)


def cream_fur(c: Canvas) -> None:
    c.coat(1, CREAM, 0.95)
    c.emboss(strands(c, 3, 2), 0.001, 0.03)


def tuft(c: Canvas) -> None:
    c.coat(1, "f4e2ca", 0.95)
    c.emboss(strands(c, 3.5, 1.5), 0.002, 0.06)


def nose(c: Canvas) -> None:
    c.coat(1, "2a1a20", 0.15)
    c.coat(within(np.hypot(c.x * 0.6, c.y - HEAD[1] + 0.026), 0.005, 0.005), "8a7078")


def ear(c: Canvas) -> None:
    x, y, _ = ((c.points - HEAD - EAR_ROOT) @ EAR_AXES).T
    fur = noise(vectors(np.arctan2(x, y + 0.02) * 11, y * 22, 0))
    side = np.abs(c.u - 0.5) + 0.014 * fur
    c.coat(1, RUST, 0.9)
    c.coat(smoothstep(0.04, 0.17, y), DARK)
    c.coat(within(side, 0.3, 0.012), CREAM)
    c.coat(within(side + 0.07 * smoothstep(0.1, 0.2, y), 0.14, 0.015) * (y < 0.185), "6e2a22")
    wisps = within(np.hypot(x, y * 0.6) + 0.014 * fur, 0.046, 0.004)
    c.coat(within(side, 0.2, 0.02) * wisps, CREAM)
    c.coat(smoothstep(0.05, 0.02, y + 0.01 * fur), FUR)
    c.emboss(fur, 0.0015, 0.04)


def cap(c: Canvas) -> None:
    x, y, z = ((c.points - HEAD - CAP_ROOT) @ CAP_AXES).T
    c.coat(1, TEAL, 0.85)
    c.emboss(-within(stripes(c.u + 1 / 12, 1 / 6), 0.004, 0.008) * (c.ring < 3), 0.002, 0.25)
    c.coat(c.ring > 3, "222a4c", 0.25)
    c.coat(between(c.ring, 3.55, 3.9), GOLD, 0.2, 0.002 + 0.001 * np.sin(c.u * 150 + y * 500))
    stud(c, np.hypot(x, y - 0.052) + (z < 0), 0.015)


def shirt(c: Canvas, along: Floats) -> None:
    c.coat(1, "f6f0e4", 0.95)
    c.coat(within(stripes(along, 0.03), 0.0058), "2c4a8c")


def breeches(c: Canvas, mask: Floats) -> None:
    c.coat(mask, NAVY, 0.92, 0)
    c.emboss(mask * noise(c.points * 260), 0.0002, 0.05)
    seam = np.where(np.abs(c.x) > 0.12, c.z - 0.004, 1)
    c.coat(mask * within(np.abs(seam), 0.008), GOLD, 0.5, 0.0015)


def torso(c: Canvas) -> None:
    x, y, front = np.abs(c.x), c.y, c.z > 0
    shirt(c, y)
    breeches(c, floats(c.ring > 8.5))
    c.coat(between(y, 0.668, 0.712, 0.001) * (c.ring > 8.5), "5c3020", 0.45, 0.003)
    stitches(c, y - 0.675, c.u * 0.75, "c89860")
    buckle = np.maximum(x - 0.011, np.abs(y - 0.689)) + ~front
    frame = between(buckle, 0.012, 0.024, 0.001)
    c.coat(frame, GOLD, 0.05, 0.004 + 0.003 * dome(buckle - 0.018, 0.007))
    neckline = np.where(front, (x - 0.5 * (y - 0.845)) * 0.9, 1)
    hem = y - 0.716 - front * np.maximum(0.03 - 0.9 * x, 0)
    armhole = np.hypot(x - 0.15, (y - 0.935) * 0.75) - 0.058
    edge = np.minimum(np.minimum(neckline, hem), armhole)
    vest = within(-edge, 0)
    c.coat(0.45 * within(-edge, 0.005, 0.004), DARK)
    c.coat(vest, TEAL, 0.7, 0.004)
    lattice = np.minimum(stripes(c.u * 0.72 + y, 0.045), stripes(c.u * 0.72 - y, 0.045))
    c.emboss(vest * (smoothstep(0, 0.007, lattice) - 1), 0.0012, 0.13)
    c.coat(vest * smoothstep(0.85, 0.7, y) * 0.35, "0c5070")
    c.coat(vest * within(edge, 0.01), GOLD, 0.35, 0.006)
    c.coat(vest * front * within(x, 0.0015), "0a4048", height=0.002)
    pocket = within(np.abs(y - 0.765 - 0.15 * (x - 0.07)), 0.004) * between(x, 0.05, 0.095, 0.001)
    c.coat(front * pocket, GOLD, 0.35, 0.007)
    for height in 0.768, 0.797, 0.826:
        stud(c, np.hypot(x, y - height) + ~front, 0.0105)
    star = np.hypot(x, y - 0.84) / (1 + 0.3 * np.cos(8 * np.arctan2(x, y - 0.84))) + front
    c.coat(within(star, 0.036), GOLD, 0.3, 0.006)


def arm(c: Canvas) -> None:
    x, y, z = ((c.points - SHOULDER) @ ARM_AXES).T
    shirt(c, y)
    c.emboss(noise(vectors(x * 45, y * 14, z * 45)), 0.003, 0.04)
    c.coat(c.ring > 3, "f6f0e4", height=0.002 * np.sin(c.ring * 9 + 2 * np.sin(c.u * 4 * np.pi)))
    bare, fur = floats(c.ring > 5.8), strands(c, 7, 26)
    c.coat(bare, FUR, 0.9, 0)
    c.coat(bare * within(np.abs(c.u - 0.25) + 0.02 * fur, 0.08, 0.01), CREAM)
    c.coat(bare * within(np.abs(c.u - 0.75) + 0.02 * fur, 0.06, 0.03), RUST)
    c.emboss(bare * fur, 0.001, 0.06)
    glove(c, floats(c.ring > 11))
    c.coat(between(c.ring, 11.6, 13), LEATHER, 0.45, 0.002)
    seams = within(stripes(z, 0.022), 0.0018) * (np.abs(z) < 0.03) * (x > 0)
    c.emboss(-seams * between(y, -0.452, -0.405, 0.004), 0.002, 0.45)


def glove(c: Canvas, mask: Floats | float = 1) -> None:
    c.coat(mask, "f8dfae", 0.65, 0)


def leather(c: Canvas, mask: Floats | float, color: str) -> None:
    c.coat(mask, color, 0.4, 0)
    c.emboss(mask * (noise(c.points * 45) + 0.4 * noise(c.points * 170)), 0.0004, 0.05)


def leg(c: Canvas) -> None:
    breeches(c, np.ones_like(c.u))
    c.emboss(strands(c, 2.6, 3) * smoothstep(2.5, 6.5, c.ring), 0.009, 0.25)
    c.emboss(noise(vectors(c.x * 12, (c.y + 0.5 * c.x) * 38, c.z * 12)) * smoothstep(0, 1, c.ring),
             0.003, 0.09)
    c.coat(c.ring > 6.7, "f6f0e4", 0.95, 0.001 * np.sin(c.u * 40 * np.pi))
    leather(c, floats(c.ring > 8.1), LEATHER)
    leather(c, between(c.ring, 8.6, 10.3), "cf8c4c")
    stitches(c, (c.y - 0.195) + (np.abs(c.ring - 9.5) > 0.5), c.u * 0.392, DARK)
    c.coat(between(c.y, 0.128, 0.15, 0.001), "4a2618", 0.4, 0.003)
    stud(c, np.hypot(c.y - 0.139, c.z + 0.005) + (c.x < LEG_X), 0.013)


def boot(c: Canvas) -> None:
    leather(c, 1, LEATHER)
    toe = c.z - 0.125 + 3 * (c.x - LEG_X) ** 2
    leather(c, within(-toe, 0), "b86c34")
    c.emboss(within(-toe, 0), 0.002)
    c.roughness -= 0.2 * within(-toe, 0)
    stitches(c, toe - 0.008, c.u * 0.4, "f0d0a0")
    laces = stripes(c.z + 0.6 * np.abs(c.x - LEG_X), 0.02) + (np.abs(c.x - LEG_X) > 0.024)
    c.coat(within(laces, 0.003) * between(c.z, 0.03, 0.105, 0.002), "f0d8a8", 0.9, 0.003)
    sole = c.y - 0.014 * smoothstep(0.14, 0.22, c.z)
    c.coat(within(sole, 0.026), "e0b878", 0.7, 0.003)
    c.coat(within(sole, 0.018), "4a3028", 0.8, 0.003)
    c.emboss(within(sole, 0.002) * within(stripes(c.z, 0.03), 0.008), 0.003, 0.5)


def tail(c: Canvas) -> None:
    fur = strands(c, 6, 11) + 0.5 * strands(c, 13, 18)
    along = c.v + 0.017 * fur
    c.coat(1, FUR, 0.9)
    c.coat(within(stripes(along - 0.05, 0.17), 0.036, 0.005) * (along > 0.15), "ffdcaa")
    c.coat(smoothstep(0.8, 0.815, along), "5a261c")
    c.emboss(fur, 0.003, 0.06)


def scarf(c: Canvas) -> None:
    c.coat(1, SCARF, 0.9)
    folds = np.abs(np.sin(c.ring * 3.2 + 1.3 * np.sin(c.u * 2 * np.pi + 1))) - 0.7
    c.emboss(folds, 0.005, 0.1)
    c.coat(-0.7 * folds, "e07818")


def scarf_end(c: Canvas) -> None:
    c.coat(1, SCARF, 0.9)
    c.coat(between(c.ring, 4.5, 4.8) + between(c.ring, 5, 5.3), "d8402c")
    c.emboss(np.sin(c.u * 8 * np.pi), 0.0015, 0.04)
    c.emboss(-smoothstep(5.4, 5.6, c.ring) * within(stripes(c.u, 1 / 14), 0.012, 0.01), 0.002, 0.4)


def brass(c: Canvas) -> None:
    c.coat(1, "d09a38", 0.15)
    c.emboss(noise(c.points * 90), 0.0002, 0.1)


def lantern(c: Canvas) -> None:
    brass(c)
    pane = stripes(c.u, 1 / 6) * 6
    vents = within(np.hypot(pane - 0.5, c.ring - 2.55), 0.16, 0.04)
    c.emboss(-vents, 0.002, 0.8)
    glass = between(c.ring, 4.1, 5.9) * smoothstep(0.07, 0.1, pane)
    c.coat(glass, "ff9c28", 0.05, -0.002)
    c.coat(glass * within(np.hypot(pane - 0.5, (c.ring - 5.1) * 0.5), 0.25, 0.25), "fffad0")
    c.glow = glass


TILES = {
    "head": Tile((0, 0, 320, 160), head),
    "eye.L": Tile((320, 0, 64, 64), left_eye, shaded=False),
    "eye.R": Tile((384, 0, 64, 64), right_eye, shaded=False),
    "brow": Tile((448, 0, 32, 32), cream_fur, shaded=False),
    "tuft": Tile((480, 0, 32, 64), tuft, shaded=False),
    "finger": Tile((448, 32, 32, 32), glove, shaded=False),
    "ear": Tile((320, 64, 192, 96), ear),
    "torso": Tile((0, 160, 272, 160), torso),
    "arm": Tile((272, 160, 112, 208), arm),
    "leg": Tile((384, 160, 128, 208), leg),
    "tail": Tile((0, 320, 112, 192), tail),
    "scarf": Tile((112, 320, 160, 48), scarf),
    "boot": Tile((112, 368, 112, 144), boot),
    "scarf end": Tile((224, 368, 48, 144), scarf_end),
    "cap": Tile((272, 368, 144, 144), cap),
    "lantern": Tile((416, 368, 96, 112), lantern, shaded=False),
    "brass": Tile((416, 480, 48, 32), brass, shaded=False),
    "nose": Tile((464, 480, 48, 32), nose, shaded=False),
}
LOW_TILES = TILES | {"head": Tile(TILES["head"].box, flat_face)}
