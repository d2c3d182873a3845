"""The dancer, a red panda who lights the harbour's lamps: skeleton, body, clothes and lantern.

With `low`, each function gives a coarse form of its part that the same painter can paint.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from figures.parts import Part, around, grafted, rings, sheet, swept
from figures.rig import Joint, Skeleton, euler, vectors
from meshes import Floats, floats, length, smoothstep

# The arm is modelled hanging from the origin, with the palm toward -X, and then raised.
SHOULDER, ARM_AXES = vectors(0.14, 0.935, 0), euler(z=62)
ELBOW, WRIST, KNUCKLES = -0.19, -0.375, -0.465
HEAD = vectors(0, 1.185, 0.01)
LEG_X, HEEL_Z, BALL_Z = 0.095, -0.07, 0.11
TAIL = floats([  # x, y, z, and two radii
    (0, 0.66, -0.06, 0, 0), (0, 0.645, -0.11, 0.036, 0.036), (0, 0.615, -0.18, 0.058, 0.058),
    (0, 0.595, -0.26, 0.084, 0.084), (0, 0.60, -0.345, 0.105, 0.105),
    (0, 0.64, -0.425, 0.118, 0.118), (0, 0.71, -0.485, 0.122, 0.122),
    (0, 0.795, -0.52, 0.114, 0.114), (0, 0.88, -0.545, 0.092, 0.092),
    (0, 0.95, -0.58, 0.056, 0.056), (0, 1.005, -0.645, 0, 0)])
TAIL_JOINTS = {"tail1": 1, "tail2": 3, "tail3": 5, "tail4": 7}  # the ring that each sits in
SCARF = floats([
    (0.03, 1.015, -0.07, 0, 0), (0.04, 1.01, -0.105, 0.024, 0.014),
    (0.065, 0.985, -0.155, 0.038, 0.010), (0.095, 0.945, -0.195, 0.046, 0.008),
    (0.125, 0.895, -0.225, 0.05, 0.008), (0.155, 0.84, -0.25, 0.052, 0.007),
    (0.18, 0.79, -0.275, 0.054, 0.006), (0.181, 0.788, -0.276, 0, 0)])


def on_arm(points: Floats) -> Floats:
    return points @ ARM_AXES.T + SHOULDER


def arm_joint(name: str, parent: str, y: float, x: float = 0, z: float = 0) -> Joint:
    return Joint(name, parent, on_arm(vectors(x, y, z)), ARM_AXES)


GRIP = arm_joint("lantern", "hand.L", KNUCKLES - 0.005, x=-0.03)
SKELETON = Skeleton([
    Joint("hips", None, vectors(0, 0.65, 0)),
    Joint("spine", "hips", vectors(0, 0.74, 0)),
    Joint("chest", "spine", vectors(0, 0.84, 0)),
    Joint("neck", "chest", vectors(0, 1.0, 0)),
    Joint("head", "neck", vectors(0, 1.07, 0)),
    Joint("ear.L", "head", HEAD + (0.125, 0.11, -0.02)),
    Joint("collar.L", "chest", vectors(0.04, 0.94, 0)),
    arm_joint("arm.L", "collar.L", 0),
    arm_joint("forearm.L", "arm.L", ELBOW),
    arm_joint("hand.L", "forearm.L", WRIST),
    arm_joint("fingers.L", "hand.L", KNUCKLES),
    arm_joint("fingertips.L", "fingers.L", KNUCKLES - 0.042),
    arm_joint("thumb.L", "hand.L", WRIST - 0.04, z=0.03),
    Joint("thigh.L", "hips", vectors(LEG_X - 0.01, 0.62, 0)),
    Joint("shin.L", "thigh.L", vectors(LEG_X, 0.36, 0.015)),
    Joint("foot.L", "shin.L", vectors(LEG_X, 0.10, -0.01)),
    Joint("toe.L", "foot.L", vectors(LEG_X, 0.02, BALL_Z)),
    *(Joint(name, parent, TAIL[ring, :3])
      for (name, ring), parent in zip(TAIL_JOINTS.items(), ["hips", *TAIL_JOINTS])),
    Joint("scarf1", "chest", SCARF[1, :3]),
    Joint("scarf2", "scarf1", SCARF[3, :3]),
])


def torso_rings(sides: int) -> Floats:
    return rings([(0, y, z, wide, deep) for y, z, wide, deep in (
        (1.08, 0, 0, 0), (1.005, 0, 0.06, 0.055), (0.985, 0, 0.118, 0.074),
        (0.95, 0.004, 0.134, 0.092), (0.915, 0.008, 0.132, 0.104), (0.875, 0.011, 0.124, 0.11),
        (0.82, 0.012, 0.117, 0.109), (0.765, 0.01, 0.117, 0.106), (0.715, 0.008, 0.133, 0.114),
        (0.712, 0.006, 0.122, 0.103), (0.675, 0.003, 0.132, 0.108), (0.635, -0.004, 0.15, 0.116),
        (0.585, -0.004, 0.166, 0.11), (0.54, 0, 0, 0))], sides)


def torso(low: bool) -> Part:
    """In full detail it is open at the shoulders and hips, where the limbs carry it on."""
    part = sheet("torso", torso_rings(6 if low else 20), (0, 2, 5, 8, 12, 13) if low else range(13))
    mesh = part.mesh
    if not low:
        ring, side = np.divmod(mesh.triangles, 21)
        armholes = np.all((ring >= 2) & (ring <= 5) & (abs(abs(side - 10) - 5) <= 1), axis=1)
        part = replace(part, mesh=replace(mesh, triangles=mesh.triangles[~armholes]))
    x, y, _ = mesh.positions.T
    weights = SKELETON.chain(y, "hips", {"spine": (0.68, 0.79), "chest": (0.77, 0.9),
                                         "neck": (0.99, 1.05)})
    for name, out in ("L", x), ("R", -x):
        near = smoothstep(0.13, 0.03, length(vectors(out, *mesh.positions.T[1:]) - SHOULDER))
        weights = SKELETON.blend(weights, f"collar.{name}", near)
        weights = SKELETON.blend(weights, f"arm.{name}", 0.25 * near**2)
        thigh = 0.5 * smoothstep(0.68, 0.57, y) * smoothstep(-0.05, 0.08, out)
        weights = SKELETON.blend(weights, f"thigh.{name}", thigh)
    return part.weighted(weights)


def arm(low: bool) -> Part:
    """A sleeve rolled above the elbow, a bare forearm, and a glove as far as the knuckles."""
    points = on_arm(rings([(0, y, 0, wide, deep) for y, wide, deep in (
        (0.03, 0, 0), (-0.035, 0.054, 0.05), (-0.08, 0.055, 0.054), (-0.122, 0.048, 0.048),
        (-0.126, 0.056, 0.056), (-0.152, 0.055, 0.055), (-0.155, 0.036, 0.036),
        (ELBOW, 0.036, 0.037), (-0.225, 0.041, 0.042), (-0.265, 0.04, 0.043),
        (-0.305, 0.034, 0.038), (-0.345, 0.029, 0.032), (-0.338, 0.049, 0.054),
        (-0.36, 0.045, 0.05), (-0.38, 0.029, 0.036), (-0.415, 0.031, 0.054),
        (KNUCKLES, 0.025, 0.06), (-0.545 if low else -0.484, 0, 0))], 4 if low else 10))
    if not low:
        body = torso_rings(20)
        rim = np.vstack([body[2, 14:16], body[2:5, 16], body[5, 16:14:-1], body[5:2:-1, 14]])
        points = grafted(points, rim)
    part = sheet("arm", points, (0, 1, 5, 8, 14, 16, 17) if low else None)
    down = ((part.mesh.positions - SHOULDER) @ ARM_AXES)[:, 1]
    return part.weighted(SKELETON.chain(down, "collar.L", {
        "arm.L": (0.03, -0.07), "forearm.L": (ELBOW + 0.045, ELBOW - 0.045),
        "hand.L": (-0.235, -0.37), "fingers.L": (KNUCKLES + 0.01, KNUCKLES - 0.05)}))


def fingers() -> list[Part]:
    digit = rings([(0, y, 0, radius, radius) for y, radius in (
        (0.03, 0), (0, 0.021), (-0.042, 0.0205), (-0.077, 0.0195), (-0.088, 0))], 6)
    down = digit[..., 1].ravel()
    weights = SKELETON.chain(down, "hand.L", {"fingers.L": (0.02, -0.02),
                                              "fingertips.L": (-0.02, -0.06)})
    shapes = [digit * size @ euler(-fan).T + (0, KNUCKLES, z)
              for z, fan, size in ((-0.039, -13, 0.9), (0, 0, 1.05), (0.039, 11, 1))]
    parts = [sheet("finger", on_arm(shape)).weighted(weights) for shape in shapes]
    thumb = digit @ euler(-55, z=-15).T + (-0.006, WRIST - 0.045, 0.038)
    weights = SKELETON.chain(down, "hand.L", {"thumb.L": (0.03, -0.02)})
    return [*parts, sheet("finger", on_arm(thumb)).weighted(weights)]


def leg(low: bool) -> Part:
    """Breeches gathered below the knee, and the shaft of a boot with its top turned down."""
    points = rings([(LEG_X, y, z, wide, deep) for y, z, wide, deep in (
        (0.68, 0, 0, 0), (0.52, 0.002, 0.084, 0.098), (0.46, 0.008, 0.084, 0.092),
        (0.405, 0.013, 0.08, 0.085), (0.36, 0.015, 0.078, 0.082), (0.315, 0.01, 0.076, 0.08),
        (0.28, 0.006, 0.062, 0.066), (0.262, 0.004, 0.044, 0.046), (0.235, 0.002, 0.04, 0.042),
        (0.243, 0.002, 0.068, 0.072), (0.185, -0.002, 0.061, 0.065), (0.183, -0.002, 0.047, 0.05),
        (0.125, -0.008, 0.044, 0.05), (0.075, -0.005, 0.052, 0.062), (0.03, 0, 0, 0))],
        5 if low else 12)
    if not low:
        points = grafted(points, np.vstack([torso_rings(20)[12, 10:], (0, 0.55, 0)]))
    part = sheet("leg", points, (0, 1, 5, 7, 10, 14) if low else None)
    weights = SKELETON.chain(part.mesh.positions[:, 1], "hips", {
        "thigh.L": (0.68, 0.49), "shin.L": (0.43, 0.29), "foot.L": (0.16, 0.07)})
    crotch = floats(part.mesh.positions[:, 0] == 0)
    return part.weighted(SKELETON.blend(weights, "hips", crotch))


def boot(low: bool) -> Part:
    """From the toe to the heel. The seam is under the sole."""
    z, wide, top, lift = floats([
        (0.215, 0, 0.045, 0.045), (0.203, 0.042, 0.083, 0.012), (0.165, 0.066, 0.108, 0.003),
        (BALL_Z, 0.071, 0.104, 0), (0.05, 0.06, 0.112, 0), (-0.01, 0.057, 0.125, 0),
        (HEEL_Z, 0.046, 0.095, 0), (-0.088, 0, 0.035, 0.035)]).T[:, :, None]
    outline = floats([(0, 0), (1, 0), (1.02, 0.24), (0.9, 0.62), (0.52, 0.91), (0, 1)])
    outline = np.vstack([outline, outline[-2::-1] * (-1, 1)])[[0, 1, 4, 6, 9, 10] if low else ...]
    points = vectors(LEG_X + wide * outline[:, 0], lift + (top - lift) * outline[:, 1], z)
    part = sheet("boot", points, (0, 2, 6, 7) if low else None)
    ahead = part.mesh.positions[:, 2]
    return part.weighted(SKELETON.chain(ahead, "foot.L", {"toe.L": (0.06, 0.15)}))


def tail(low: bool) -> Part:
    part = sheet("tail", swept(TAIL, 5 if low else 12), (0, 3, 5, 7, 9, 10) if low else None)
    ring = np.interp(part.mesh.uvs[:, 1], part.stations, np.arange(len(TAIL)))
    links = {name: (at - 1.5, at + 1.5) for name, at in TAIL_JOINTS.items()}
    return part.weighted(SKELETON.chain(ring, "hips", links))


def scarf(low: bool) -> list[Part]:
    """A thick turn about the neck that dips at the front, and an end that flies behind."""
    sides = 5 if low else 14
    wrap = rings([(0, y, 0.004, radius * 1.05, radius) for y, radius in (
        (1.05, 0), (1.058, 0.086), (1.032, 0.108), (1.0, 0.112), (0.976, 0.094), (0.98, 0))], sides)
    dip = np.maximum(np.cos(around(sides)), 0) ** 3 * floats((0, 0.3, 0.6, 1, 1.7, 0))[:, None]
    wrap += vectors(0, -0.036 * dip, 0.017 * dip)
    end = sheet("scarf end", swept(SCARF, 4 if low else 6), (0, 3, 6, 7) if low else None)
    weights = SKELETON.chain(end.mesh.uvs[:, 1], "chest", {"scarf1": (0, 0.3),
                                                           "scarf2": (0.25, 0.65)})
    collar = sheet("scarf", wrap, (0, 1, 3, 5) if low else None).weighted(SKELETON.only("chest"))
    return [collar, end.weighted(weights)]


def body(low: bool) -> list[Part]:
    left = [arm(low), leg(low), boot(low), *([] if low else fingers())]
    return [torso(low), tail(low), *scarf(low), *(p for part in left for p in part.pair(SKELETON))]


def lantern(low: bool) -> list[Part]:
    """It hangs from the origin."""
    profile = ((-0.066, 0), (-0.072, 0.018), (-0.092, 0.024), (-0.122, 0.07), (-0.128, 0.048),
               (-0.178, 0.064), (-0.228, 0.046), (-0.234, 0.058), (-0.254, 0.062), (-0.254, 0))
    points = rings([(0, y, 0, radius, radius) for y, radius in profile], 4 if low else 6)
    if low:
        return [sheet("lantern", points * (0.85, 1.15, 0.85) + (0, 0.05, 0), (0, 3, 8, 9))]
    angle = around(8)[:, None]
    spoke = vectors(0, np.cos(angle), np.sin(angle))
    hoop = spoke * (0.038 + 0.006 * np.cos(around(3)))[:, None] + vectors(0.006 * np.sin(around(3)))
    return [sheet("lantern", points), sheet("brass", hoop + (0, -0.036, 0))]
