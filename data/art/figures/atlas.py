"""Paints a figure's maps. Painters work on the surface in 3D, so that patterns cross seams."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from figures.parts import Part
from figures.rig import basis, vectors
from meshes import Floats, Mesh, face_normals, floats, join, length, smoothstep, unit

SIZE = 512  # the unit of tiles
SAMPLES = 2 * SIZE
MARGIN = 3


def rgb(code: str) -> Floats:
    return floats(list(bytes.fromhex(code))) / 255


def within(distance: ArrayLike, limit: float, soft: float = 0.001) -> Floats:
    """A mask: 1 where the distance is under the limit."""
    return smoothstep(limit + soft, limit - soft, distance)


def between(value: Floats, low: float, high: float, soft: float = 0.03) -> Floats:
    return within(np.abs(value - (low + high) / 2), (high - low) / 2, soft)


def stripes(value: Floats, period: float) -> Floats:
    """The distance to the nearest multiple of the period."""
    return floats(np.abs((value + period / 2) % period - period / 2))


def dome(distance: Floats, radius: float) -> Floats:
    return floats(np.sqrt(np.maximum(1 - (distance / radius) ** 2, 0)))


def noise(points: Floats) -> Floats:
    """Smooth noise in [-1, 1], with features one unit apart."""
    lattice = np.random.RandomState(1).uniform(-1, 1, (32, 32, 32))
    cell = np.floor(points).astype(int)
    share, total = smoothstep(0, 1, points - cell), np.zeros(len(points))
    for corner in np.ndindex(2, 2, 2):
        total += lattice[tuple((cell + corner).T % 32)] * np.where(corner, share, 1 - share).prod(1)
    return total


class Canvas:
    """The samples of one tile. Masks and values have one entry per sample."""

    def __init__(self, points: Floats, uvs: Floats, stations: Floats) -> None:
        self.points = points
        self.x, self.y, self.z = points.T
        self.u, self.v = uvs.T
        self.ring = floats(np.interp(self.v, stations, np.arange(len(stations))))
        self.color = np.zeros((len(points), 3))
        self.height = np.zeros(len(points))  # metres
        self.roughness = np.ones(len(points))
        self.glow = np.zeros(len(points))

    def coat(self, mask: ArrayLike, color: str, roughness: float | None = None,
             height: ArrayLike | None = None) -> None:
        cover = np.clip(floats(mask), 0, 1) * np.ones_like(self.u)
        self.color += (rgb(color) - self.color) * cover[:, None]
        if roughness is not None:
            self.roughness += (roughness - self.roughness) * cover
        if height is not None:
            self.height += (floats(height) - self.height) * cover

    def emboss(self, relief: Floats, depth: float, shade: float = 0) -> None:
        """Raises the surface, and lightens it to match."""
        self.height += depth * relief
        self.color *= 1 + shade * relief[:, None]


@dataclass(frozen=True)
class Tile:
    box: tuple[int, int, int, int]  # left, top, width, height
    paint: Callable[[Canvas], None]
    shaded: bool = True  # takes and gives ambient occlusion

    def place(self, mesh: Mesh) -> Mesh:
        box = floats(self.box)
        return mesh.mapped((box[2:] - 2 * MARGIN) / SIZE, (box[:2] + MARGIN) / SIZE)


def rasterise(mesh: Mesh, values: Floats, out: Floats) -> None:
    """Draws the vertices' values, then metres per sample in u and v, into the mesh's texels.

    Mirrored faces are skipped: they borrow the paint of their twins.
    """
    for corners in mesh.triangles:
        uv = mesh.uvs[corners] * SAMPLES
        if np.linalg.det(uv[1:] - uv[0]) > -1e-6:
            continue
        to_shares = np.linalg.inv(np.column_stack([uv, np.ones(3)]))
        (left, top), (right, bottom) = uv.min(axis=0).astype(int), uv.max(axis=0).astype(int) + 1
        y, x = np.mgrid[top:bottom, left:right]
        shares = vectors(x + 0.5, y + 0.5, 1) @ to_shares
        hit = np.all(shares > -1e-6, axis=-1)
        out[y[hit], x[hit], :-2] = shares[hit] @ values[corners]
        out[y[hit], x[hit], -2:] = length(to_shares[:2] @ mesh.positions[corners])


def openness(points: Floats, normals: Floats, blockers: Mesh) -> Floats:
    """How much of the sky each point sees, by depth maps of samples scattered on the blockers."""
    random, cell = np.random.RandomState(2), 0.012
    areas = length(face_normals(blockers.positions, blockers.triangles))
    faces = blockers.triangles[random.choice(len(areas), 120_000, p=areas / areas.sum())]
    dust = (random.dirichlet((1, 1, 1), len(faces))[:, None] @ blockers.positions[faces])[:, 0]
    seen, total = np.zeros(len(points)), np.full(len(points), 1e-6)
    for toward in unit(random.normal(size=(72, 3)) + (0, 0.35, 0)):
        view = basis(toward, (0.1, 0.2, 1)) / cell
        far, near = dust @ view + 200, (points + normals * cell) @ view + 200
        far = far[np.argsort(far[:, 0])]
        depth = np.zeros((400, 400))
        depth[far[:, 1].astype(int), far[:, 2].astype(int)] = far[:, 0]
        facing = np.maximum(normals @ toward, 0)
        seen += facing * (near[:, 0] + 0.7 > depth[near[:, 1].astype(int), near[:, 2].astype(int)])
        total += facing
    return floats(seen / total)


def neighbours(picture: Floats) -> Floats:
    return floats(sum(np.roll(picture, step, axis) for step in (-1, 1) for axis in (0, 1)))


def spread(picture: Floats, filled: NDArray[np.bool_], steps: int) -> Floats:
    """Grows the filled samples outward, so that filtering never reads an empty one."""
    known = floats(filled)[..., None]
    picture = picture * known
    for _ in range(steps):
        count = neighbours(known)
        picture = picture + (1 - known) * neighbours(picture) / np.maximum(count, 1)
        known = floats(known + count > 0)
    return floats(picture + (1 - known) * picture[filled].mean(axis=0))


def ambient_shade(surface: Floats, shaded: NDArray[np.bool_], blockers: Mesh) -> Floats:
    """A colour to multiply by. Creases go warm and purple, as a painter would have them."""
    coarse, used = surface[::4, ::4], shaded[::4, ::4]
    light = np.ones((*used.shape, 1))
    light[used, 0] = openness(coarse[used, :3], unit(coarse[used, 3:6]), blockers)
    light = spread(light, used, 2).repeat(4, axis=0).repeat(4, axis=1)
    for _ in range(8):
        light = (light + neighbours(light)) / 5
    return floats(1 - (1 - light) * shaded[..., None] * floats((0.46, 0.58, 0.54)))


def bake(parts: Sequence[Part], tiles: Mapping[str, Tile]) -> dict[str, Image.Image]:
    """The "color", "normal", "rough" and "glow" maps, at SAMPLES across."""
    surface = np.zeros((SAMPLES, SAMPLES, 11))  # place, normal, uv, tile number, sample size
    numbers = {name: number + 1 for number, name in enumerate(tiles)}
    for part in parts:
        mesh = part.mesh
        number = np.full(len(mesh.uvs), numbers[part.tile])
        values = np.column_stack([mesh.positions, mesh.normals, mesh.uvs, number])
        rasterise(tiles[part.tile].place(mesh), values, surface)
    owner = np.round(surface[..., 8])
    layers = np.zeros((SAMPLES, SAMPLES, 6))
    for name, stations in {part.tile: part.stations for part in parts}.items():
        own = owner == numbers[name]
        canvas = Canvas(surface[own, :3], surface[own, 6:8], stations)
        tiles[name].paint(canvas)
        layers[own] = np.column_stack([canvas.color, canvas.height, canvas.roughness, canvas.glow])
    shaded = np.isin(owner, [numbers[name] for name, tile in tiles.items() if tile.shaded])
    blockers = join([part.mesh for part in parts if tiles[part.tile].shaded])
    layers[..., :3] *= ambient_shade(surface, shaded, blockers)
    layers = spread(np.dstack([layers, surface[..., 9:]]), owner > 0, 2 * MARGIN + 2)
    down, right = np.gradient(layers[..., 3])
    step = np.maximum(layers[..., 6:], 4e-4)
    maps = {"color": layers[..., :3],
            "normal": unit(vectors(-right / step[..., 0], down / step[..., 1], 1)) / 2 + 0.5,
            "rough": layers[..., 4],
            "glow": layers[..., :3] * layers[..., 5:6]}
    return {name: Image.fromarray(np.round(np.clip(values, 0, 1) * 255).astype(np.uint8))
            for name, values in maps.items()}
