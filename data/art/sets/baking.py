"""Ambient occlusion at vertices, from rays that step through a grid of filled cells."""
import numpy as np

from meshes import Floats, Ints, Mesh, face_normals, floats, length, unit

RAYS, STEPS = 48, 12


def directions() -> Floats:
    """Spread evenly over the sphere."""
    i = np.arange(RAYS) + 0.5
    y, turn = 1 - 2 * i / RAYS, i * np.pi * (3 - np.sqrt(5))
    return np.column_stack(
        [np.sqrt(1 - y * y) * np.cos(turn), y,
         np.sqrt(1 - y * y) * np.sin(turn)])


class Occluders:
    def __init__(self, solids: list[Mesh], bounds: Floats, cell: float) -> None:
        self.low, self.cell = bounds[0], cell
        self.filled = np.zeros(np.ceil((bounds[1] - bounds[0]) / cell).astype(int), bool)
        random = np.random.RandomState(0)
        for solid in solids:
            areas = length(face_normals(solid.positions, solid.triangles)) / 2
            counts = np.minimum(np.ceil(areas * 5 / cell**2), 30000).astype(int)
            corners = solid.positions[np.repeat(solid.triangles, counts, axis=0)]
            points = np.einsum("tc,tcx->tx", random.dirichlet((1, 1, 1), len(corners)), corners)
            self.filled.flat[self.index(points)] = True
        self.filled.flat[0] = False  # it stands for everywhere outside the bounds

    def index(self, points: Floats) -> Ints:
        cells = np.floor((points - self.low) / self.cell).astype(np.int64)
        inside = np.all((cells >= 0) & (cells < self.filled.shape), axis=-1)
        _, rows, columns = self.filled.shape
        return np.asarray(cells @ (rows * columns, columns, 1) * inside)

    def openness(self, mesh: Mesh) -> Floats:
        """For each vertex, from 0 when it is buried to 1 when nothing is near."""
        inward = np.zeros_like(mesh.positions)
        corners = mesh.positions[mesh.triangles]
        np.add.at(inward, mesh.triangles, unit(corners.mean(axis=1, keepdims=True) - corners))
        inward /= np.bincount(mesh.triangles.ravel())[:, None]
        # A corner is often hidden within whatever it abuts, so look from a little way in.
        start = mesh.positions + (mesh.normals * 1.3 + inward * 1.5) * self.cell
        rays = directions()
        blocked = np.zeros((len(start), RAYS))
        for step in range(STEPS, 0, -1):
            hit = self.filled.flat[self.index(start[:, None] + rays * step**1.15 * self.cell)]
            blocked[hit] = 1 - (step / (STEPS + 1)) ** 2
        weights = np.maximum(mesh.normals @ rays.T - 0.15, 0)
        return floats(1 - (blocked * weights).sum(axis=1) / weights.sum(axis=1))
