"""Columns, arcades, towers and vaults."""
import numpy as np

from meshes import Floats, Mesh, floats, grid, join

from .houses import ARCHIVOLT, DIM, LEADED
from .props import ARCADE, FOILS, PLAIT
from .shapes import (X, Y, Z, arch, block, card, creased, moulding, pierced_wall, projected, rod,
                     squared, strip, turned, with_jambs, yaw)
from .stage import Part


def ring(radius: float, y: float, sides: int) -> Floats:
    """The corners that `turned` makes."""
    angle = np.linspace(0, 2 * np.pi, sides + 1) + np.pi / sides
    return np.column_stack([radius * np.sin(angle), y + 0 * angle, radius * np.cos(angle)])


def collar(radius: float, top: float, bottom: float, sides: int, band: tuple[float, float],
           repeats: float) -> Mesh:
    return strip(ring(radius, top, sides), ring(radius, bottom, sides), band, repeats)


def frieze(width: float, top: float, height: float, band: tuple[float, float]) -> Mesh:
    """A carved band, centred on a wall that faces +Z."""
    edge = floats([(-width / 2, top, 0), (width / 2, top, 0)])
    return strip(edge, edge - Y * height, band, round(4 * width * (band[1] - band[0]) / height) / 4)


def column(height: float, radius: float = 0.19, sides: int = 10) -> Part:
    r, h = radius, height
    part = Part("column").add("limestone", turned(
        [(r * 1.55, h - 0.12), (r, h - 0.45), (r * 1.2, h - 0.5), (r * 0.88, h - 0.56),
         (r, 0.48), (r * 1.35, 0.38), (r * 1.35, 0.3)], sides, 60))
    return part.add("limestone", squared([(r * 1.7, h), (r * 1.7, h - 0.12), (0, h - 0.12)]),
                    squared([(0, 0.3), (r * 1.5, 0.3), (r * 1.5, 0)]))


def arcade_bay(width: float = 3, spring: float = 2.9, height: float = 5.15) -> Part:
    """An arch and the wall above it; the columns stand at either end."""
    curve = arch(width - 0.5, spring, 0.25)
    part = Part("arcade").add("ashlar", pierced_wall(width, height, 0.5, curve))
    face = Part("face").trim("limestone", moulding(curve + Z * 0.25, ARCHIVOLT))
    face.trim("carving", frieze(width, height - 0.1, 0.375, FOILS).placed(Z * 0.265))
    part.include(face).include(face, turn=180)
    coping = [(-0.12, -0.27), (0, -0.4), (0.1, -0.4), (0.25, 0), (0.1, 0.4), (0, 0.4),
              (-0.12, 0.27)]
    edge = [(-width / 2, height, 0), (width / 2, height, 0)]
    return part.trim("limestone", moulding(edge, coping[::-1], Z, 20))


def balustrade(width: float) -> Part:
    baluster = turned([(0.06, 0.82), (0.04, 0.62), (0.095, 0.3), (0.05, 0.12)], 5, 180)
    part = Part("balustrade").add(
        "limestone", block((-width / 2, 0.82, -0.14), (width / 2, 0.95, 0.14), without="xX"))
    part.trim("limestone", block((-width / 2, 0, -0.14), (width / 2, 0.12, 0.14), without="xXy"))
    count = round(width / 0.42)
    return part.add("limestone", *(baluster.placed(X * width * ((i + 0.5) / count - 0.5))
                                   for i in range(count)))


def tower(radius: float = 2, height: float = 10) -> Part:
    r, h = radius, height
    shaft = turned([(r + 0.35, h), (r + 0.35, h - 1.6), (r, h - 2.1), (r, h * 0.5), (r, 1.4),
                    (r + 0.2, 1), (r + 0.2, 0)], 12, 33)
    part = Part("tower").add("ashlar", shaft)
    part.add(
        "roof-tiles",
        turned([(0, h + r * 2.3), (r * 0.4, h + r * 1.15), (r * 0.9, h + r * 0.3),
                (r + 0.75, h - 0.1)], 12), tint=(0.55, 0.7, 0.9))
    part.trim("timber", turned([(r + 0.75, h - 0.1), (r, h - 0.1)], 12))
    part.trim("carving", collar(r + 0.37, h - 1.2, h - 1.6, 12, PLAIT, 9))
    part.trim("brass", rod([Y * (h + r * 2.3 + y) for y in (-0.2, 0.2, 0.35, 0.5, 1.3)],
                           [0.07, 0.03, 0.14, 0.03, 0], 5))
    for angle in range(0, 360, 60):
        loop = card(0.5, 0.8, LEADED).placed((0, h - 1.1, (r + 0.35) * 0.966 + 0.02))
        part.trim("windows", loop.placed(turn=yaw(angle)))
    for angle, y in ((-30, 2.4), (-60, 6), (-120, 5.2)):
        outline = with_jambs(arch(0.45, 0.8, 0.4, 2))
        slit = Part("slit").trim("windows", card(0.5, 1.12, DIM).placed(Z * 0.02))
        slit.trim("limestone", moulding(np.vstack([outline, outline[:1]]), ARCHIVOLT))
        part.include(slit, yaw(angle) @ Z * r * 0.966 + Y * y, angle)
    return part


def gateway(width: float, height: float, span: float, spring: float, thickness: float) -> Part:
    opening = with_jambs(arch(span, spring, 0.2))
    part = Part("gateway").add("ashlar", pierced_wall(width, height, thickness, opening))
    surround = moulding(opening, floats(ARCHIVOLT) * 1.6).placed(Z * thickness / 2)
    return part.trim("limestone", surround, surround.placed(turn=yaw(180)))


def webs(side: float, spring: float, steps: int) -> Mesh:
    """The four curved faces of a square groined bay."""
    curve = arch(side, spring, 0.3, steps)
    across = np.linspace(0, 1, 2)[:, None, None]
    groin, wall = curve + Z * abs(curve[:, :1]), curve + Z * side / 2
    points = groin * (1 - across) + wall * across
    along = np.cumsum([0, *np.linalg.norm(np.diff(curve, axis=0), axis=1)])
    web = creased(grid(points, np.stack([points[..., 2], along + 0 * points[..., 2]], -1)), 35)
    return join([web.flipped().placed(turn=yaw(a)) for a in range(0, 360, 90)])


def vault(side: float, spring: float, material: str = "brick") -> Part:
    """A square ribbed bay, with the arches on its -X and -Z sides."""
    curve = arch(side, spring, 0.3, 4)
    part = Part("vault").trim(material, webs(side, spring, 4))
    rib = [(0, 0.14), (-0.14, 0.11), (-0.22, 0), (-0.14, -0.11), (0, -0.14)][::-1]
    diagonal = moulding(curve * (np.sqrt(2), 1, 1), floats(rib) * 0.7, Z, 70)
    transverse = moulding(curve, rib, Z, 70).placed(-Z * side / 2)
    part.trim("limestone", diagonal.placed(turn=yaw(45)), diagonal.placed(turn=yaw(-45)),
              transverse, transverse.placed(turn=yaw(90)))
    top = curve[4, 1]
    return part.trim("limestone", turned([(0.3, top - 0.05), (0.24, top - 0.24), (0, top - 0.32)],
                                         6))


def pier(height: float, radius: float = 0.36) -> Part:
    r, h = radius, height
    part = Part("pier").add("ashlar", turned([(r, h), (r, h / 2), (r, 0)], 8, 30).mapped(1.25))
    part.trim(
        "limestone",
        turned([(0, h + 0.05), (r * 1.6, h + 0.05), (r * 1.6, h - 0.08), (r * 1.2, h - 0.25)], 8,
               30), turned([(r * 1.2, h - 0.6), (r, h - 0.7)], 8, 30),
        turned([(r, 0.65), (r * 1.3, 0.5), (r * 1.3, 0.3), (r * 1.55, 0.22), (r * 1.55, 0)], 8, 30))
    return part.trim("carving", collar(r * 1.2, h - 0.25, h - 0.6, 8, PLAIT, 2))


def panelled_wall(width: float, height: float, material: str = "ashlar") -> Part:
    """One bay of a wall, with a carved dado."""
    part = Part("wall").trim(material,
                             block((-width / 2, 0, -1), (width / 2, height, 0), 1.4, "xXyYz"))
    part.trim("carving", frieze(width, 1.15, 1, ARCADE).placed(Z * 0.1))
    for y, profile in ((1.15, [(0, 0.1), (0.05, 0.18), (0.12, 0.18), (0.18, 0)]),
                       (0, [(0, 0.2), (0.1, 0.2), (0.16, 0.1)])):
        part.trim("limestone", moulding([(-width / 2, y, 0), (width / 2, y, 0)], profile, Z, 20))
    return part


def steps(width: float, count: int, rise: float = 0.18, tread: float = 0.4) -> Mesh:
    """They climb towards -Z from the origin."""
    return projected(join([block((-width / 2, i * rise, -count * tread),
                                 (width / 2, (i + 1) * rise, -i * tread), 2, "yz")
                           for i in range(count)]))
