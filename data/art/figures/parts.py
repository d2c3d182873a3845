"""The pieces of a figure: sheets of rings, each with a tile of the texture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from figures.rig import MIRROR, Skeleton, vectors
from meshes import Floats, Mesh, floats, grid, join, length, tube, unit, welded


@dataclass(frozen=True)
class Part:
    tile: str
    mesh: Mesh
    stations: Floats  # each ring's v, so that paint can be placed by ring

    def weighted(self, weights: Floats) -> Part:
        rows = np.broadcast_to(weights, (len(self.mesh.positions), weights.shape[1]))
        return replace(self, mesh=replace(self.mesh, weights=rows))

    def morphing(self, targets: dict[str, Floats]) -> Part:
        return replace(self, mesh=replace(self.mesh, targets=targets))

    def softened(self, centre: Floats, share: float) -> Part:
        """Lit partly as a ball about `centre`, so that it reads as one with what it grows from."""
        normals = (1 - share) * self.mesh.normals + share * unit(self.mesh.positions - centre)
        return replace(self, mesh=replace(self.mesh, normals=unit(normals)))

    def pair(self, skeleton: Skeleton) -> list[Part]:
        """This left-hand part, and its mirror image."""
        assert self.mesh.weights is not None
        other = replace(self, mesh=self.mesh.placed(scale=MIRROR))
        return [self, other.weighted(skeleton.mirrored(self.mesh.weights))]


def around(sides: int) -> Floats:
    """A ring's angles: 0 is the front, and the seam is at the back."""
    return floats(np.linspace(-np.pi, np.pi, sides + 1))


def rings(sections: ArrayLike, sides: int) -> Floats:
    """Level ellipses, from rows of (x, y, z, half width, half depth) listed from the top down."""
    x, y, z, wide, deep = floats(sections).T[:, :, None]
    angle = around(sides)
    plump = 1 if sides > 5 else 1.2  # a coarse polygon has much less area than its ellipse
    return vectors(x + plump * wide * np.sin(angle), y, z + plump * deep * np.cos(angle))


def swept(sections: ArrayLike, sides: int, across: ArrayLike = (1, 0, 0)) -> Floats:
    """Like `rings`, but each is square to the path through their centres."""
    rows = floats(sections)
    return tube(rows[:, :3], rows[:, 3:], sides, across).positions.reshape(len(rows), -1, 3)


def shell(sections: ArrayLike, sides: int) -> Floats:
    """Rings about Z, listed from the front to the back, with the seam underneath.

    A row holds the ring's top (y, z), side (x, y, z) and bottom (y, z), then a power: 1 gives an
    ellipse, less is squarer, and more pinches the sides.
    """
    top_y, top_z, side_x, side_y, side_z, low_y, low_z, pinch = floats(sections).T[:, :, None]
    up = np.round(np.cos(around(sides)), 12)
    y, z = np.where(up > 0, top_y, low_y), np.where(up > 0, top_z, low_z)
    return vectors(-side_x * np.sin(around(sides)), side_y + (y - side_y) * np.abs(up) ** pinch,
                   side_z + (z - side_z) * up**2)


def sheet(tile: str, points: Floats, keep: Sequence[int] | None = None) -> Part:
    """A part through points[ring, side]. Rings keep their numbers when only some are kept."""
    steps = length(np.diff(points, axis=0))[:, :-1].mean(axis=1)
    stations = np.append(0, np.cumsum(steps)) / steps.sum()
    uvs = np.stack(np.meshgrid(np.linspace(0, 1, points.shape[1]), stations), axis=-1)
    kept = list(keep or range(len(points)))
    return Part(tile, grid(points[kept], uvs[kept]), stations)


def grafted(points: Floats, hole: Floats) -> Floats:
    """Replaces the first ring by the rim of a hole, turned to line up with the second ring."""
    rims = [np.roll(rim, shift, axis=0) for rim in (hole, hole[::-1]) for shift in range(len(hole))]
    rim = min(rims, key=lambda rim: float(np.sum((rim - points[1, :-1]) ** 2)))
    return np.concatenate([np.vstack([rim, rim[:1]])[None], points[1:]])


def fused(meshes: Sequence[Mesh]) -> Mesh:
    """One skin: vertices that meet share a place, a normal and weights, so it never cracks."""
    mesh = join(meshes)
    same = welded(mesh.positions)
    used, triangles = np.unique(mesh.triangles, return_inverse=True)
    source, normals = same[used], np.zeros_like(mesh.normals)
    np.add.at(normals, source, mesh.normals[used])
    return Mesh(mesh.positions[source], triangles.reshape(-1, 3), unit(normals[source]),
                mesh.uvs[used], weights=None if mesh.weights is None else mesh.weights[source],
                targets={name: moves[source] for name, moves in mesh.targets.items()})
