"""The dancer's head and the face's morph targets. Shapes are given about the head's centre."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from figures.dancer_body import HEAD, SKELETON
from figures.parts import Part, around, rings, sheet, shell, swept
from figures.rig import SIDES, euler, vectors
from meshes import Floats, floats, length, smoothstep

EYE, EYE_SIZE = floats((0.076, 0.034)), floats((0.045, 0.055))
EYE_OUTLINE = 0.91  # where the dark rim starts, as a share of the eye's size
EAR_AXES, EAR_ROOT = euler(4, 16, -31), vectors(0.118, 0.095, -0.02)
CAP_AXES, CAP_ROOT = euler(-7, 12, -9), vectors(0.008, 0.142, 0.035)
LIPS = 2

# Rings that start in the throat, pass over the lips and end at the back of the skull.
SKULL = floats([
    (-0.070, 0.040, 0.000, -0.070, 0.040, -0.070, 0.040, 1.0),
    (-0.068, 0.170, 0.055, -0.068, 0.120, -0.100, 0.150, 1.0),
    (-0.087, 0.200, 0.074, -0.064, 0.140, -0.090, 0.195, 2.0),
    (-0.075, 0.218, 0.082, -0.062, 0.141, -0.102, 0.195, 1.6),
    (-0.045, 0.227, 0.091, -0.061, 0.138, -0.118, 0.181, 1.2),
    (-0.024, 0.205, 0.103, -0.059, 0.132, -0.130, 0.156, 1.1),
    (-0.004, 0.172, 0.122, -0.056, 0.123, -0.139, 0.126, 1.0),
    (0.035, 0.158, 0.150, -0.052, 0.106, -0.146, 0.095, 0.9),
    (0.085, 0.148, 0.180, -0.046, 0.076, -0.150, 0.060, 0.85),
    (0.132, 0.113, 0.201, -0.040, 0.037, -0.152, 0.030, 0.85),
    (0.163, 0.050, 0.208, -0.035, -0.005, -0.150, -0.005, 0.85),
    (0.166, -0.030, 0.188, -0.025, -0.060, -0.140, -0.050, 0.9),
    (0.134, -0.100, 0.150, -0.015, -0.110, -0.115, -0.095, 1.0),
    (0.075, -0.150, 0.085, -0.005, -0.150, -0.070, -0.142, 1.0),
    (0.000, -0.168, 0.000, 0.000, -0.168, 0.000, -0.168, 1.0)])


def on_face(flat: Floats, lift: ArrayLike) -> Floats:
    """Lays points given as (x, y) on the front of the skull."""
    skull = sheet("head", shell(SKULL, 24)).mesh
    corners = skull.positions[skull.triangles]
    outlines = vectors(corners[..., 0], corners[..., 1], 1)
    seen = np.linalg.det(outlines) > 1e-9
    x, y = flat[..., 0], flat[..., 1]
    shares = np.einsum("...i,tij->...tj", vectors(x, y, 1), np.linalg.inv(outlines[seen]))
    depths = np.where(np.all(shares > -1e-9, axis=-1), np.sum(shares * corners[seen, :, 2], -1), 0)
    return vectors(x, y, depths.max(axis=-1) + floats(lift))


def mouth_targets(points: Floats) -> dict[str, Floats]:
    ring = np.arange(len(points))[:, None]
    below = np.maximum(-np.round(np.cos(around(points.shape[1] - 1)), 12), 0)
    jaw = (below**0.6 * smoothstep(10.5, 3, ring) * (ring > 0))[..., None]
    hinge = vectors(0, -0.05, 0.03)
    opened = jaw * ((points - hinge) @ euler(19).T + hinge - points)
    side = points[..., :1] / SKULL[LIPS, 2]
    to_corner = length(vectors(np.abs(points[..., 0]), points[..., 1], points[..., 2])
                       - SKULL[LIPS, 2:5])
    corner = smoothstep(0.085, 0, to_corner)[..., None]
    lips = smoothstep(0.13, 0.04, length(points - (0, -0.085, 0.17)))[..., None]
    return {"smile": corner * (side * (0.016, 0, 0) + (0, 0.019, -0.006)),
            "open mouth": opened,
            "pout": lips * (side * (-0.034, 0, 0) + (0, 0, 0.006)) + corner * (0, -0.016, 0.022)
            + 0.3 * opened,
            "frown": corner * (side * (-0.006, 0, 0) + (0, -0.03, 0))}


def skull(low: bool) -> Part:
    points = shell(SKULL, 8 if low else 24)
    if low:  # no mouth: the muzzle closes at the lips
        points[LIPS] = points[LIPS, 4]
        return sheet("head", points + HEAD, (LIPS, 4, 6, 8, 10, 12, 14))
    targets = {name: moves.reshape(-1, 3) for name, moves in mouth_targets(points).items()}
    return sheet("head", points + HEAD).morphing(targets)


def disc(radii: ArrayLike, sides: int) -> Floats:
    """Circles in the XY plane that wind so as to face +Z."""
    circle = np.column_stack([-np.sin(around(sides)), np.cos(around(sides))])
    return floats(floats(radii)[:, None, None] * circle)


def eye(side: str) -> Part:
    """A lens on the face. It shuts by folding into its own rim, which leaves a curved lash."""
    flat = disc((0, 0.5, EYE_OUTLINE, 1, 0), 18)
    lift = floats((0.011, 0.009, 0.005, 0.003, -0.03))[:, None]
    centre = EYE * SIDES[side][:2]
    points = on_face(centre + flat * EYE_SIZE, lift)
    x, y = flat[..., 0], flat[..., 1]
    lash = 0.1 - 0.42 * x**2 + y * floats((0, 0, 0, 0.13, 0))[:, None]
    shut = on_face(centre + np.stack([x, lash], axis=-1) * EYE_SIZE, np.minimum(lift, 0) + 0.004)
    closing = (shut - points).reshape(-1, 3)
    part = sheet(f"eye.{side}", points + HEAD).softened(HEAD, 0.6)
    part = replace(part, mesh=replace(part.mesh, uvs=(0.5 + flat * (0.5, -0.5)).reshape(-1, 2)))
    return part.morphing({"blink": closing} | ({"wink": closing} if side == "R" else {}))


def brow() -> Part:
    flat = disc((0, 0.75, 1, 0), 10)
    lift = floats((0.009, 0.007, 0.002, -0.02))[:, None]

    def laid(height: float, slope: float) -> Floats:
        x, y = flat[..., 0], flat[..., 1]
        rise = height + 0.0135 * y * (1 - 0.4 * x) + slope * x - 0.007 * x**2
        return on_face(np.stack([0.068 + 0.033 * x, rise], axis=-1), lift)

    points = laid(0.108, -0.005)
    targets = {"brows up": laid(0.123, -0.009) - points, "frown": laid(0.099, 0.01) - points}
    part = sheet("brow", points + HEAD).softened(HEAD, 0.7)
    return part.morphing({name: moves.reshape(-1, 3) for name, moves in targets.items()})


def nose() -> Part:
    points = rings([(0, y, z, wide, deep) for y, z, wide, deep in (
        (-0.019, 0.216, 0, 0), (-0.023, 0.219, 0.022, 0.016), (-0.035, 0.223, 0.029, 0.021),
        (-0.05, 0.224, 0.016, 0.015), (-0.059, 0.226, 0, 0))], 8)
    return sheet("nose", points + HEAD)


def ear(low: bool) -> Part:
    """A leaf, hollow at the front."""
    sides = 4 if low else 10
    points = rings([(0, y, 0, wide, deep) for y, wide, deep in (
        (0.205, 0, 0), (0.182, 0.035, 0.014), (0.135, 0.069, 0.026), (0.075, 0.083, 0.036),
        (0.015, 0.072, 0.04), (-0.04, 0, 0))], sides)
    front = np.maximum(np.cos(around(sides)), 0)
    points[..., 2] *= 1 - 1.35 * front**2
    points[..., 2] += 3.5 * points[..., 0] ** 2
    part = sheet("ear", points @ EAR_AXES.T + EAR_ROOT + HEAD, (0, 2, 4, 5) if low else None)
    return part.weighted(SKELETON.chain(part.mesh.uvs[:, 1], "head", {"ear.L": (0.9, 0.4)}))


def tufts() -> list[Part]:
    """Locks of fur that sweep out from the cheek."""
    lock = swept([(-0.03, 0, 0.012, 0, 0), (0.022, -0.002, 0.004, 0.034, 0.036),
                  (0.066, -0.004, -0.012, 0.017, 0.024), (0.108, 0.012, -0.034, 0, 0)], 6,
                 across=(0, 0, 1))
    places = (
        ((0.156, -0.032, 0.026), 8, 0.92), ((0.15, -0.052, 0.03), -14, 1.08),
        ((0.132, -0.072, 0.03), -34, 0.92))
    return [sheet("tuft", lock * size @ euler(z=tilt).T + at + HEAD)
            .softened(HEAD - (0, 0, 0.1), 0.6) for at, tilt, size in places]


def cap(low: bool) -> Part:
    """A skipper's cap, too small for its head."""
    sides = 5 if low else 12
    points = rings([(0, y, z, radius, radius) for y, z, radius in (
        (0.088, 0, 0), (0.084, 0.004, 0.07), (0.064, 0.008, 0.096), (0.042, 0, 0.075),
        (0.012, 0, 0.077), (0.004, 0, 0.08), (-0.008, 0, 0.074), (-0.02, 0, 0))], sides)
    peak = np.maximum(np.cos(around(sides)), 0)
    points[5] += vectors(0, -0.01 * peak, 0.058 * peak)
    points[1:3, :, 1] += 0.16 * points[1:3, :, 2]
    return sheet("cap", points @ CAP_AXES.T + CAP_ROOT + HEAD, (0, 2, 5, 7) if low else None)


def face(low: bool) -> list[Part]:
    """The parts that morph."""
    rigid = SKELETON.only("head")
    if low:
        return [skull(low).weighted(rigid)]
    features = [part.weighted(rigid) for part in (eye("L"), eye("R"), skull(low))]
    return features + brow().weighted(rigid).pair(SKELETON)


def trimmings(low: bool) -> list[Part]:
    rigid = SKELETON.only("head")
    parts = [cap(low).weighted(rigid), *ear(low).pair(SKELETON)]
    if low:
        return parts
    locks = [side for tuft in tufts() for side in tuft.weighted(rigid).pair(SKELETON)]
    return [*parts, *locks, nose().weighted(rigid)]
