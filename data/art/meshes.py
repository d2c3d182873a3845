"""Triangle meshes, and the basic shapes that the art is built from.

Units are metres and +Y is up. Front faces are counter-clockwise. As in glTF, texture coordinates
start at the picture's top left, and quaternions are (x, y, z, w).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def floats(values: ArrayLike) -> Floats:
    return np.array(values, dtype=np.float64)


def length(vectors: ArrayLike) -> Floats:
    return floats(np.linalg.norm(floats(vectors), axis=-1))


def unit(vectors: ArrayLike) -> Floats:
    return floats(floats(vectors) / np.maximum(length(vectors), 1e-20)[..., None])


def cross(a: ArrayLike, b: ArrayLike) -> Floats:
    u, v = floats(a), floats(b)
    return u[..., [1, 2, 0]] * v[..., [2, 0, 1]] - u[..., [2, 0, 1]] * v[..., [1, 2, 0]]


def smoothstep(start: float, end: float, x: ArrayLike) -> Floats:
    t = np.clip((floats(x) - start) / (end - start), 0, 1)
    return floats(t * t * (3 - 2 * t))


def rotation(axis: ArrayLike, degrees: float) -> Floats:
    """The 3x3 matrix of a counter-clockwise turn about an axis."""
    k, angle = cross(np.eye(3), unit(axis)), np.radians(degrees)
    return floats(np.eye(3) + np.sin(angle) * k + (1 - np.cos(angle)) * k @ k)


def quaternion(matrix: Floats) -> Floats:
    """The quaternion of a 3x3 rotation, with w >= 0."""
    m = matrix
    products = np.empty((4, 4))  # 4 q q^T
    products[:3, :3] = m + m.T + (1 - np.trace(m)) * np.eye(3)
    products[3, :3] = products[:3, 3] = (m - m.T)[[2, 0, 1], [1, 2, 0]]
    products[3, 3] = 1 + np.trace(m)
    q = unit(products[np.argmax(np.diag(products))])
    return -q if q[3] < 0 else q


@dataclass(frozen=True)
class Mesh:
    """Every array but `triangles` has a row per vertex."""

    positions: Floats
    triangles: Ints
    normals: Floats
    uvs: Floats
    colors: Floats | None = None  # linear RGB or RGBA
    weights: Floats | None = None  # a column per joint; the largest four are exported
    targets: dict[str, Floats] = field(default_factory=dict)  # morph targets, as displacements

    def placed(self, at: ArrayLike = 0, turn: Floats | None = None, scale: ArrayLike = 1) -> Mesh:
        """Scaled (a negative scale mirrors), then turned, then moved."""
        linear = (np.eye(3) if turn is None else turn) * floats(scale)
        return replace(
            self,
            positions=self.positions @ linear.T + floats(at),
            triangles=self.triangles[:, ::-1] if np.linalg.det(linear) < 0 else self.triangles,
            normals=unit(self.normals @ np.linalg.inv(linear)),
            targets={name: moves @ linear.T for name, moves in self.targets.items()},
        )

    def mapped(self, scale: ArrayLike, offset: ArrayLike = 0) -> Mesh:
        """With its texture repeated, or moved into one part of an atlas."""
        return replace(self, uvs=self.uvs * floats(scale) + floats(offset))

    def flipped(self) -> Mesh:
        return replace(self, triangles=self.triangles[:, ::-1], normals=-self.normals)

    def smoothed(self) -> Mesh:
        return replace(self, normals=smooth_normals(self.positions, self.triangles))

    def faceted(self) -> Mesh:
        """With a normal per triangle."""
        corners = self.triangles.ravel()
        return Mesh(
            self.positions[corners],
            np.arange(corners.size).reshape(-1, 3),
            np.repeat(unit(face_normals(self.positions, self.triangles)), 3, axis=0),
            self.uvs[corners],
            None if self.colors is None else self.colors[corners],
            None if self.weights is None else self.weights[corners],
            {name: moves[corners] for name, moves in self.targets.items()},
        )

    def tangents(self) -> Floats:
        """Tangents along +u, with the sign that points the bitangent up the picture."""
        p, t = self.positions[self.triangles], self.uvs[self.triangles]
        e1, e2, d1, d2 = p[:, 1] - p[:, 0], p[:, 2] - p[:, 0], t[:, 1] - t[:, 0], t[:, 2] - t[:, 0]
        side = np.sign(d1[:, :1] * d2[:, 1:] - d1[:, 1:] * d2[:, :1])
        right, up = np.zeros_like(self.positions), np.zeros_like(self.positions)
        np.add.at(right, self.triangles, (side * unit(e1 * d2[:, 1:] - e2 * d1[:, 1:]))[:, None])
        np.add.at(up, self.triangles, (side * unit(e1 * d2[:, :1] - e2 * d1[:, :1]))[:, None])
        right += 1e-6 * cross(self.normals, (0.3, 0.8, 0.5))  # for faces with no area in the map
        bitangents = cross(self.normals, right)
        signs = np.where(np.sum(bitangents * up, axis=1) < 0, -1.0, 1.0)
        return np.column_stack([unit(cross(bitangents, self.normals)), signs])


def face_normals(positions: Floats, triangles: Ints) -> Floats:
    """Their lengths are twice the triangles' areas."""
    p = positions[triangles]
    return cross(p[:, 1] - p[:, 0], p[:, 2] - p[:, 0])


def welded(positions: Floats) -> Ints:
    """For each vertex, the first that shares its place."""
    keys = np.round(positions * 1e6).astype(np.int64)
    _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    return np.array(first[group.ravel()], dtype=np.int64)


def smooth_normals(positions: Floats, triangles: Ints) -> Floats:
    """Normals weighted by area, smooth across texture seams."""
    same, sums = welded(positions), np.zeros_like(positions)
    np.add.at(sums, same[triangles], face_normals(positions, triangles)[:, None])
    return unit(sums[same])


def join(parts: Sequence[Mesh]) -> Mesh:
    """One mesh. Colours and weights are kept if every part has them."""
    starts = np.cumsum([0] + [len(part.positions) for part in parts])
    colors = [part.colors for part in parts if part.colors is not None]
    weights = [part.weights for part in parts if part.weights is not None]
    names = dict.fromkeys(name for part in parts for name in part.targets)
    return Mesh(
        np.vstack([part.positions for part in parts]),
        np.vstack([part.triangles + start for part, start in zip(parts, starts)]),
        np.vstack([part.normals for part in parts]),
        np.vstack([part.uvs for part in parts]),
        np.vstack(colors) if len(colors) == len(parts) else None,
        np.vstack(weights) if len(weights) == len(parts) else None,
        {n: np.vstack([part.targets.get(n, 0 * part.positions) for part in parts]) for n in names},
    )


def grid(points: Floats, uvs: Floats | None = None) -> Mesh:
    """A smooth sheet through points[row, column]. From its front, rows go down, columns right.

    Repeat the first column to close a tube, and shrink a row to a point to cap it.
    """
    rows, columns = points.shape[:2]
    if uvs is None:
        uvs = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), axis=-1)
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    triangles = (corner + [0, columns, columns + 1, 0, columns + 1, 1]).reshape(-1, 3)
    same = welded(points.reshape(-1, 3))
    positions, ends = points.reshape(-1, 3)[same], same[triangles]
    triangles = triangles[np.all(ends != np.roll(ends, 1, axis=1), axis=1)]
    return Mesh(positions, triangles, smooth_normals(positions, triangles), uvs.reshape(-1, 2))


def lathe(profile: ArrayLike, sides: int) -> Mesh:
    """Spins (radius, y) pairs, listed from the top down, about Y. The seam is at -Z."""
    radius, y = floats(profile).T[:, :, None]
    angle = np.linspace(-np.pi, np.pi, sides + 1)
    return grid(np.stack([radius * np.sin(angle), y + 0 * angle, radius * np.cos(angle)], axis=-1))


def sphere(sides: int, bands: int) -> Mesh:
    """Of radius 1."""
    angle = np.linspace(0, np.pi, bands + 1)
    return lathe(np.column_stack([np.sin(angle), np.cos(angle)]), sides)


def tube(path: ArrayLike, radii: ArrayLike, sides: int, across: ArrayLike = (1, 0, 0)) -> Mesh:
    """A tube along a path; a radius of 0 closes an end.

    `radii` is one number, one per point, or a pair per point: along `across`, then square to it.
    """
    points, radius = floats(path), floats(radii)
    radius = np.broadcast_to(radius[:, None] if radius.ndim == 1 else radius, (len(points), 2))
    angle = np.linspace(-np.pi, np.pi, sides + 1)[:, None]
    right, rings = floats(across), []
    for centre, ahead, (wide, deep) in zip(points, unit(np.gradient(points, axis=0)), radius):
        front = unit(cross(ahead, right))
        right = cross(front, ahead)
        rings.append(centre + wide * np.sin(angle) * right + deep * np.cos(angle) * front)
    return grid(floats(rings))


def quad(width: float, height: float) -> Mesh:
    """Centred in the XY plane, facing +Z."""
    x, y = width / 2, height / 2
    return grid(floats([[(-x, y, 0), (x, y, 0)], [(-x, -y, 0), (x, -y, 0)]]))


def box(size: ArrayLike) -> Mesh:
    """Centred on the origin, with the whole texture on each face."""
    turns = [rotation((0, 1, 0), degrees) for degrees in (0, 90, 180, 270)]
    turns += [rotation((1, 0, 0), degrees) for degrees in (90, 270)]
    face = quad(1, 1).placed((0, 0, 0.5))
    return join([face.placed(turn=np.round(turn)) for turn in turns]).placed(scale=size)
