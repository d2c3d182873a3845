"""Shapes for building. Their texture coordinates are in metres, but for cards and strips."""
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

import meshes
from meshes import Floats, Mesh, cross, floats, grid, join, length, rotation, unit

X, Y, Z = np.eye(3)


def yaw(degrees: float) -> Floats:
    return rotation(Y, degrees)


def wobble(points: Floats, wavelength: float, seed: int = 0) -> Floats:
    """Smooth noise through space, from about -1 to 1."""
    random = np.random.RandomState(seed)
    waves = unit(random.normal(size=(9, 3))) * random.uniform(3.5, 9, (9, 1)) / wavelength
    return floats(np.sin(points @ waves.T + random.uniform(0, 7, 9)).sum(axis=-1) / 4)


def creased(mesh: Mesh, degrees: float = 40) -> Mesh:
    """Smooth, except where faces meet at more than this angle."""
    has_area = length(meshes.face_normals(mesh.positions, mesh.triangles)) > 1e-9
    flat = replace(mesh, triangles=mesh.triangles[has_area]).faceted()
    place = meshes.welded(flat.positions)
    sharp = flat.normals.copy()
    for first in np.unique(place):
        normals = flat.normals[place == first]
        distinct = np.unique(normals.round(4), axis=0)
        sharp[place == first] = (normals @ distinct.T > np.cos(np.radians(degrees))) @ distinct
    return replace(flat, normals=unit(sharp))


def projected(mesh: Mesh) -> Mesh:
    """Textured from whichever axis each triangle faces, so that courses line up across parts."""
    flat = mesh.faceted()
    x, y, z = flat.positions.T
    axis = np.argmax(abs(flat.normals) * (1, 0.99, 1.01), axis=1)
    uvs = np.column_stack([np.where(axis == 0, z, x), np.where(axis == 1, z, -y)])
    return replace(flat, uvs=uvs, normals=mesh.normals[mesh.triangles.ravel()])


def sheet(corner: ArrayLike, right: ArrayLike, down: ArrayLike, step: float = 99) -> Mesh:
    """A flat rectangle, divided about every `step` so that it can take baked shade."""
    u, v = np.meshgrid(*(np.linspace(0, 1, max(1, round(float(length(side)) / step)) + 1)
                         for side in (right, down)))
    points = floats(corner) + u[..., None] * floats(right) + v[..., None] * floats(down)
    return grid(points, np.stack([points @ unit(right), points @ unit(down)], axis=-1))


def block(low: ArrayLike, high: ArrayLike, step: float = 99, without: str = "") -> Mesh:
    """A box, less any faces in `without`: x, y or z for the low side, and capitals for the high."""
    a, b = np.minimum(low, high), np.maximum(low, high)
    x, y, z = np.diag(b - a)
    faces = {"Z": (b - x, x, -y), "z": (b - z, -x, -y), "X": (b, -z, -y), "x": (a + y, z, -y),
             "Y": (a + y, x, z), "y": (a + z, x, -z)}
    return join([sheet(*face, step) for name, face in faces.items() if name not in without])


def loft(points: Floats, crease: float = 40) -> Mesh:
    """A sheet through points[row, column], textured by distance along its longest lines."""
    across = length(np.diff(points, axis=1)).max(axis=0)
    down = length(np.diff(points, axis=0)).max(axis=1)
    uvs = np.stack(np.meshgrid(np.cumsum([0, *across]), np.cumsum([0, *down])), axis=-1)
    return creased(grid(points, uvs), crease)


def turned(profile: ArrayLike, sides: int, crease: float = 50) -> Mesh:
    """Spins (radius, y) pairs, listed from the top down; a flat side faces +Z."""
    radius, y = floats(profile).T[:, :, None]
    angle = np.linspace(0, 2 * np.pi, sides + 1) + np.pi / sides
    return loft(np.stack([radius * np.sin(angle), y + 0 * angle, radius * np.cos(angle)], -1),
                crease)


def squared(profile: ArrayLike) -> Mesh:
    """A square pedestal or pier, from (half width, y) pairs."""
    return projected(turned(floats(profile) * (np.sqrt(2), 1), 4, 20))


def moulding(path: ArrayLike, profile: ArrayLike, normal: ArrayLike = Z,
             crease: float = 40) -> Mesh:
    """Runs a profile along a flat path, mitring the corners.

    Seen from `normal`, a profile's points are (left of the path, towards you), from right to left.
    """
    points, shape = floats(path), floats(profile)
    left = unit(cross(normal, np.diff(points, axis=0)))
    closed = np.allclose(points[0], points[-1])
    before = np.vstack([left[-1 if closed else 0], left])
    after = np.vstack([left, left[0 if closed else -1]])
    mitre = (before + after) / (1 + np.sum(before * after, axis=1, keepdims=True))
    rows = points[:, None] + mitre[:, None] * shape[:, :1] + floats(normal) * shape[:, 1:]
    return loft(rows, crease)


def batten(start: ArrayLike, end: ArrayLike, width: float, depth: float = 0.06) -> Mesh:
    """A beam that lies against a wall facing +Z, with its grain along it."""
    w = width / 2
    beam = moulding(np.array([start, end]),
                    [(-w, 0), (-w * 0.8, depth), (w * 0.8, depth), (w, 0)], Z, 89)
    return beam.mapped(1, (float(np.sum(start)) * 1.7 % 1, 0))


def rod(path: ArrayLike, radii: ArrayLike, sides: int = 4, crease: float = 180) -> Mesh:
    points = floats(path)
    tube = meshes.tube(points, radii, sides, np.eye(3)[np.argmin(abs(points[1] - points[0]))])
    size = (2 * np.pi * float(np.max(radii)), float(length(np.diff(points, axis=0)).sum()))
    return creased(tube.mapped(size), crease)


def beam(start: ArrayLike, end: ArrayLike, width: float) -> Mesh:
    """A square timber with closed ends."""
    along = floats(end) - floats(start)
    side = unit(cross(along, Z if abs(unit(along)[1]) > 0.99 else Y))
    post = block((-width / 2, 0, -width / 2), (width / 2, float(length(along)), width / 2))
    return post.placed(start, np.column_stack([side, unit(along), cross(side, unit(along))]))


def arc(radius: float, start: float, end: float, steps: int) -> Floats:
    """Points in the XY plane, at degrees counter-clockwise from +X."""
    angle = np.radians(np.linspace(start, end, steps + 1))
    return radius * np.column_stack([np.cos(angle), np.sin(angle), 0 * angle])


def arch(span: float, spring: float, point: float = 0, steps: int = 5) -> Floats:
    """An arch from left to right. `point` moves its centres apart, as a share of the half span."""
    half = span / 2
    left = arc(half * (1 + point), 180, 180 - np.degrees(np.arccos(point / (1 + point))), steps)
    left += (half * point, spring, 0)
    return np.vstack([left, left[-2::-1] * (-1, 1, 1)])


def with_jambs(curve: Floats, foot: float = 0) -> Floats:
    return np.vstack([(curve[0, 0], foot, 0), curve, (curve[-1, 0], foot, 0)])


def pierced_wall(width: float, height: float, thickness: float, opening: Floats) -> Mesh:
    """A wall centred on z = 0, round an opening whose outline runs from left to right."""
    outline = opening.copy()
    middle = len(opening) // 2
    corner = max(1, middle - 3)
    outline[:corner + 1, 0], outline[corner:middle + 1, 1] = -width / 2, height
    outline[:middle:-1] = outline[:middle] * (-1, 1, 1)
    out = Z * thickness / 2
    rows = floats([opening + out, opening - out, outline - out, outline + out, opening + out])
    return projected(creased(grid(rows), 30))


def infill(outline: Floats) -> Mesh:
    """The flat shape within a convex outline that runs clockwise, seen from its front."""
    fan = np.array([(0, i + 1, i) for i in range(1, len(outline) - 1)])
    normal = unit(meshes.face_normals(outline, fan).sum(axis=0))
    return projected(Mesh(outline, fan, normal + 0 * outline, outline[:, :2]))


def card(width: float, height: float, cell: ArrayLike) -> Mesh:
    """A rectangle that stands on the origin and shows (u, v, width, height) of an atlas."""
    u, v, du, dv = floats(cell)
    return meshes.quad(width, height).placed(Y * height / 2).mapped((du, dv), (u, v))


def strip(top: Floats, bottom: Floats, band: tuple[float, float], repeats: float) -> Mesh:
    """Shows one band of a trim sheet between two paths."""
    ribbon = loft(floats([top, bottom]), 35)
    return ribbon.mapped((repeats, band[1] - band[0]) / ribbon.uvs.max(axis=0), (0, band[0]))


def droop(start: ArrayLike, end: ArrayLike, sag: float, steps: int = 8) -> Floats:
    t = np.linspace(0, 1, steps + 1)[:, None]
    return floats(floats(start) * (1 - t) + floats(end) * t - Y * sag * 4 * t * (1 - t))
