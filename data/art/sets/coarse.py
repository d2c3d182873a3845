"""Makes the coarse form of a set, for old machines: fewer corners, and fewer things."""
from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from meshes import Floats, Mesh, cross, face_normals, floats, length, unit, welded

from .stage import Part, Piece, Stage, indexed

SINKING = 3  # how much worse it is for a surface to sink than to swell: trim must clear its wall
# By the name of a material or a part: what multiplies its claim to be kept, and its tolerance.
WORTH: dict[str, float] = {
    "barrel": 3, "bulkhead": 3, "flame": 8, "lamp": 20, "liquid": 100, "pier": 3,
    "plaque": 10, "posters": 3, "ring": 6, "runes": 10, "stand": 20, "windows": 3}
SLACK: dict[str, float] = {
    "dais": 0.3, "liquid": 0.05, "plinth": 0.1, "ring": 0.22, "rock": 3, "sand": 5,
    "stand": 0.25, "windows": 0.25}
# How much taller a part is made, to meet what has worn away above it.
STRETCH: dict[str, float] = {"pier": 1.6}


def islands(mesh: Mesh) -> Iterator[Mesh]:
    """The groups of triangles that share corners."""
    corners = welded(mesh.positions)[mesh.triangles]
    label = np.arange(corners.max() + 1)
    while np.ptp(label[corners], axis=1).any():
        np.minimum.at(label, corners, label[corners].min(axis=1, keepdims=True))
    for island in np.unique(label[corners]):
        yield indexed(replace(mesh, triangles=mesh.triangles[label[corners[:, 0]] == island]))


class Collapser:
    """Slides corners along edges. A corner remembers the planes that it has come to stand for."""

    def __init__(self, mesh: Mesh) -> None:
        assert mesh.colors is not None
        self.rows = list(np.hstack([mesh.positions, mesh.normals, mesh.uvs, mesh.colors]))
        _, first, corner = np.unique(welded(mesh.positions), return_index=True, return_inverse=True)
        self.points = mesh.positions[first]
        # A face maps each of its corners to the row that it uses there.
        self.faces = [{int(corner[row]): int(row) for row in face} for face in mesh.triangles]
        self.faces = [face for face in self.faces if len(face) == 3]
        self.planes: list[list[Floats]] = [[] for _ in first]
        edges = {edge for face in self.faces for edge in self.edges(face)}
        for face in self.faces:
            normal = self.normal(list(face))
            for a, b in self.edges(face):
                self.add_plane(a, normal, SINKING)
                if (b, a) not in edges:
                    for end in (a, b):
                        self.add_plane(end, unit(cross(self.points[b] - self.points[a], normal)), 1)

    @staticmethod
    def edges(face: dict[int, int]) -> list[tuple[int, int]]:
        a, b, c = face
        return [(a, b), (b, c), (c, a)]

    def normal(self, corners: list[int]) -> Floats:
        a, b, c = self.points[corners]
        return unit(cross(b - a, c - a))

    def add_plane(self, corner: int, normal: Floats, behind: float) -> None:
        plane = np.append(normal, -normal @ self.points[corner])
        self.planes[corner] += [plane, -behind * plane]

    def cost(self, a: int, b: int) -> float:
        return float(np.max(floats(self.planes[a]) @ np.append(self.points[b], 1)))

    def folds(self, a: int, b: int) -> bool:
        return any(self.normal(list(face)) @ self.normal([b if c == a else c for c in face]) < 0.3
                   for face in self.faces if a in face and b not in face)

    def extended(self, face: dict[int, int], a: int, b: int) -> int:
        """A new row at b, with the face's texture carried on to there."""
        rows = floats([self.rows[row] for row in face.values()])
        steps = np.linalg.lstsq((rows[1:, :3] - rows[0, :3]).T, self.points[b] - rows[0, :3],
                                rcond=None)[0]
        row = self.rows[face[a]].copy()
        row[:3], row[6:8] = self.points[b], rows[0, 6:8] + steps @ (rows[1:, 6:8] - rows[0, 6:8])
        self.rows.append(row)
        return len(self.rows) - 1

    def collapse(self, a: int, b: int) -> None:
        heirs = {face[a]: face[b] for face in self.faces if a in face and b in face}
        self.faces = [face for face in self.faces if not (a in face and b in face)]
        for i, face in enumerate(self.faces):
            if a in face:
                row = heirs[face[a]] if face[a] in heirs else self.extended(face, a, b)
                self.faces[i] = dict((b, row) if c == a else (c, r) for c, r in face.items())
        self.planes[b] += self.planes[a]

    def moves(self, near: int | None = None) -> list[tuple[float, int, int]]:
        pairs = {pair for face in self.faces if near is None or near in face
                 for a, b in self.edges(face) for pair in ((a, b), (b, a))}
        return sorted((self.cost(a, b), a, b) for a, b in pairs)

    def simplified(self, tolerance: float) -> Mesh:
        queue = self.moves()
        while queue and queue[0][0] < tolerance:
            cost, a, b = heapq.heappop(queue)
            shared = sum(a in face and b in face for face in self.faces)
            if 0 < shared <= len(self.faces) - 2 and cost == self.cost(a, b) \
                    and not self.folds(a, b):
                self.collapse(a, b)
                for move in self.moves(b):
                    heapq.heappush(queue, move)
        rows = floats(self.rows)
        return Mesh(rows[:, :3], np.array([list(face.values()) for face in self.faces]),
                    rows[:, 3:6], rows[:, 6:8], rows[:, 8:])


@dataclass(frozen=True)
class Candidate:
    part: Part
    piece: Piece
    worth: float  # square metres for each triangle


def candidates(part: Part, scale: float, tolerance: float) -> Iterator[Candidate]:
    for piece in part.pieces:
        worth, slack = (by.get(piece.material, 1) * by.get(part.name, 1) for by in (WORTH, SLACK))
        for island in islands(piece.mesh):
            # A slender thing keeps some of its girth.
            girth = np.sort(np.ptp(island.positions, axis=0))[1]
            mesh = Collapser(island).simplified(min(slack * tolerance / scale, 0.7 * girth))
            area = float(length(face_normals(mesh.positions, mesh.triangles)).mean()) * scale**2
            tall = STRETCH.get(part.name, 1)
            mesh = replace(mesh, positions=mesh.positions * (1, tall, 1), uvs=mesh.uvs * (1, tall))
            yield Candidate(part, Piece(piece.material, mesh, False), area * worth)


def coarse(stage: Stage, triangles: int, tolerance: float) -> Stage:
    """Surfaces move by about `tolerance` metres, and the smallest things go. Nothing casts."""
    found = [candidate for part, places in stage.placements.items() for candidate in
             candidates(part, float(np.mean([abs(p.scale).mean() for p in places])), tolerance)]
    parts = {part: Part(part.name) for part in stage.placements}
    found.sort(key=lambda c: -round(c.worth, 6))
    # Every material survives, because scene files name them.
    best = {candidate.piece.material: candidate for candidate in reversed(found)}
    for candidate in sorted(found, key=lambda c: c is not best[c.piece.material]):
        price = len(candidate.piece.mesh.triangles) * len(stage.placements[candidate.part])
        if price <= triangles:
            triangles -= price
            parts[candidate.part].pieces.append(candidate.piece)
    low = Stage(f"{stage.name}-low", None)
    low.placements = {parts[part]: places for part, places in stage.placements.items()}
    return low
