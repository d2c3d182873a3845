"""Gathers shapes into parts, and parts into a set that is saved as one model."""
from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from glb import MODELS, Glb
from meshes import Floats, Mesh, floats, join

from .baking import Occluders
from .materials import MATERIALS, add_material
from .shapes import wobble, yaw

DARKEST = 0.22  # the shade of a buried vertex
UNBAKED = 0.8  # how open every vertex is taken to be, where none is baked


@dataclass(frozen=True)
class Piece:
    material: str
    mesh: Mesh
    casts: bool


class Part:
    """A prop or a piece of architecture. It stands on its origin and faces +Z."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.pieces: list[Piece] = []

    def add(self, material: str, *shapes: Mesh, tint: ArrayLike = 1, casts: bool = True) -> Part:
        mesh = join(shapes).mapped(1 / MATERIALS[material].metres)
        colors = np.ones_like(mesh.positions) * floats(tint)
        self.pieces.append(Piece(material, replace(mesh, colors=colors), casts))
        return self

    def trim(self, material: str, *shapes: Mesh, tint: ArrayLike = 1) -> Part:
        """Adds what is too flat or too fine for its shadow to be worth the time."""
        return self.add(material, *shapes, tint=tint, casts=False)

    def include(self, part: Part, at: ArrayLike = 0, turn: float | Floats = 0,
                scale: ArrayLike = 1) -> Part:
        matrix = turn if isinstance(turn, np.ndarray) else yaw(turn)
        self.pieces += [replace(p, mesh=p.mesh.placed(at, matrix, scale)) for p in part.pieces]
        return self

    def tinted(self, tint: ArrayLike) -> Part:
        self.pieces = [replace(p, mesh=replace(p.mesh, colors=p.mesh.colors * floats(tint)))
                       for p in self.pieces if p.mesh.colors is not None]
        return self

    def groups(self, casts: bool) -> dict[str, Mesh]:
        pieces = [piece for piece in self.pieces if piece.casts == casts]
        return {name: indexed(join([piece.mesh for piece in pieces if piece.material == name]))
                for name in dict.fromkeys(piece.material for piece in pieces)}


@dataclass(frozen=True)
class Placement:
    at: Floats
    turn: Floats
    scale: Floats
    casts: bool

    def of(self, mesh: Mesh) -> Mesh:
        return mesh.placed(self.at, self.turn, self.scale)


def indexed(mesh: Mesh) -> Mesh:
    """With equal vertices merged, and unused ones dropped."""
    assert mesh.colors is not None
    rows = np.hstack([mesh.positions.round(4), mesh.normals.round(2), mesh.uvs.round(3),
                      mesh.colors.round(2)]) + 0.0
    corners = mesh.triangles.ravel()
    _, first, group = np.unique(rows[corners], axis=0, return_index=True, return_inverse=True)
    order = np.argsort(first)
    kept = corners[first[order]]
    return Mesh(rows[kept, :3], np.argsort(order)[group].reshape(-1, 3), mesh.normals[kept],
                mesh.uvs[kept], mesh.colors[kept])


class Stage:
    """Shade is baked within `bounds`, if there are any: a pair of corners, cut into `cell`s."""

    brightness = 1.0  # multiplies the colour of every material

    def __init__(self, name: str, bounds: ArrayLike | None, cell: float = 0.12) -> None:
        self.name, self.bounds, self.cell = name, bounds, cell
        self.placements: dict[Part, list[Placement]] = {}

    def place(self, part: Part, at: ArrayLike = (0, 0, 0), turn: float | Floats = 0,
              scale: ArrayLike = 1, casts: bool = True) -> None:
        """`turn` is a rotation, or degrees about Y. Every copy of a part shares its meshes."""
        matrix = turn if isinstance(turn, np.ndarray) else yaw(turn)
        self.placements.setdefault(part, []).append(
            Placement(floats(at), matrix, floats(scale), casts))

    def occluders(self) -> Occluders | None:
        if self.bounds is None:
            return None
        solids = [place.of(piece.mesh) for part, places in self.placements.items()
                  for piece in part.pieces for place in places if piece.casts
                  or piece.material in ("cobbles", "flagstones", "marble", "sand", "ashlar")]
        return Occluders(solids, floats(self.bounds), self.cell)

    def shade(self, mesh: Mesh, places: list[Placement], occluders: Occluders | None) -> Mesh:
        return shaded(mesh, places, occluders)

    def build(self, file: Glb) -> None:
        occluders = self.occluders()
        materials: dict[str, int] = {}
        for part, places in self.placements.items():
            for casts, name in ((True, part.name), (False, f"{part.name}-trim")):
                primitives = []
                for material, mesh in part.groups(casts).items():
                    if material not in materials:
                        materials[material] = add_material(file, material, self.brightness)
                    primitives.append((self.shade(mesh, places, occluders), materials[material]))
                if primitives:
                    add_nodes(file, name, file.mesh(name, primitives), places, casts)

    def save(self) -> None:
        file = Glb(tangents=False)
        self.build(file)
        file.save(MODELS / f"{self.name}.glb")


def add_nodes(file: Glb, name: str, mesh: int, places: list[Placement], casts: bool) -> None:
    for place in places:
        file.node(name, mesh=mesh, at=place.at if place.at.any() else None,
                  turn=None if np.allclose(place.turn, np.eye(3)) else place.turn,
                  scale=None if np.all(place.scale == 1) else place.scale,
                  extras=None if casts and place.casts else {"node.shadow": False})


def shaded(mesh: Mesh, places: list[Placement], occluders: Occluders | None) -> Mesh:
    """Darkened in its corners, and blotched so that its texture seems not to repeat."""
    assert mesh.colors is not None
    openness = np.full(len(mesh.positions), UNBAKED) if occluders is None else np.mean(
        [occluders.openness(place.of(mesh)) for place in places[:4]], axis=0)
    blotches = np.column_stack(
        [wobble(mesh.positions, 4) * 0.1 + wobble(mesh.positions, 6, c) * 0.03 for c in (1, 2, 3)])
    shade = (DARKEST + (1 - DARKEST) * openness**1.4)[:, None] * (0.93 + blotches)
    return replace(mesh, colors=np.clip(mesh.colors * shade, 0, 1))
