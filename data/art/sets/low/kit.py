"""What the coarse sets share. A face is left out if it is hidden, or only a pixel wide."""
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from meshes import Floats, Mesh, floats, join, rotation

from .. import props
from ..baking import Occluders
from ..shapes import X, Z, arc, infill, loft, moulding, projected, strip, turned
from ..stage import Part, Placement, Stage


class LowStage(Stage):
    """Its corners are too far apart to bake. What is untinted is quicker without their colours."""

    brightness = 0.68  # about what baking leaves of a colour

    def __init__(self, name: str) -> None:
        super().__init__(f"{name}-low", None)

    def shade(self, mesh: Mesh, places: list[Placement], occluders: Occluders | None) -> Mesh:
        return replace(mesh, colors=None) if np.all(mesh.colors == 1) else mesh


def graded(part: Part, heights: ArrayLike, shades: ArrayLike) -> Part:
    """Shaded by height, in place of baking."""
    for i, piece in enumerate(part.pieces):
        assert piece.mesh.colors is not None
        shade = np.interp(piece.mesh.positions[:, 1:2], floats(heights), floats(shades))
        part.pieces[i] = replace(piece, mesh=replace(piece.mesh, colors=piece.mesh.colors * shade))
    return part


def shadowless(part: Part) -> Part:
    part.pieces = [replace(piece, casts=False) for piece in part.pieces]
    return part


def wall_face(width: float, height: float, opening: Floats, depth: float) -> Mesh:
    """The front of a wall at z = 0, and the sides of an opening that runs from left to right."""
    foot, top = floats((-width / 2, 0, 0)), floats((-width / 2, height, 0))
    left = opening[:(len(opening) + 1) // 2]
    half = join([infill(floats([left[1], left[0], foot, top])),
                 *(infill(floats([top, b, a])) for a, b in zip(left[1:], left[2:]))])
    crown = opening[len(left) - 1:len(opening) // 2 + 1]
    return projected(join([half, half.placed(scale=(-1, 1, 1)),
                           infill(floats([top, top + X * width, *crown[::-1]])),
                           loft(floats([opening, opening - Z * depth]), 20)]))


def prism(profile: ArrayLike, sides: int) -> Mesh:
    """Shaded as if it were round."""
    return turned(profile, sides, 180)


def banner(length: float) -> Part:
    """Hangs from the origin."""
    u, v = floats([(0, 0), (1, 0), (1, 0.87), (0.5, 1), (0, 0.87)]).T
    cloth = infill(np.column_stack([(u - 0.5) * length / 3.4, -v * length, 0.1 + 0 * u]))
    u, v = cloth.positions[:, 0] * 3.4 / length + 0.5, -cloth.positions[:, 1] / length
    return Part("banner").trim(
        "posters", replace(cloth, uvs=np.column_stack([0.755 + 0.24 * u, 0.005 + 0.985 * v])))


def lantern() -> Part:
    """Hangs from the origin."""
    part = Part("lantern").trim("iron", turned([(0, 0), (0.22, -0.25)], 4))
    return part.trim("flame", turned([(0.17, -0.25), (0.11, -0.6), (0, -0.62)], 4))


def barrel() -> Part:
    return Part("barrel").trim(
        "planks", turned([(0, 0.95), (0.31, 0.95), (0.4, 0.48), (0.31, 0)], 6, 70))


def boulder(seed: int, tint: ArrayLike) -> Part:
    return Part("boulder").include(props.boulder(seed, tint, (7, 4)), scale=(1.1, 1.2, 1.1))


def stone_ring(sides: int) -> Part:
    """The opening is 1.9 in radius."""
    path = arc(1.9, 270, -90, sides)
    part = Part("ring").trim("limestone", moulding(path, [(0, -0.35), (0, 0.33), (0.16, 0.33)]),
                             moulding(path, [(0.6, 0.33), (0.8, 0.33), (0.8, -0.35)]), tint=0.7)
    part.trim("runes", strip(arc(2.52, 270, -90, sides), arc(2.06, 270, -90, sides), (0.01, 0.24),
                             5).placed(Z * 0.33))
    for i in range(-5, 6):
        tip = 3.3 + 0.55 * (i % 2 == 0)
        ray = turned([(0, tip), (0.36, 2.6)], 3, 20)
        part.trim("limestone", ray.placed(turn=rotation(Z, i * 24)), tint=0.7)
    return part
