"""An engine hall, with five chambers in a row to its north and a corridor to its east.

Frames stand ready for portals: see data/scenes/rooms.ini.
"""
import numpy as np

from meshes import Floats, floats, rotation

from . import masonry, props
from .shapes import (X, Y, Z, arc, block, moulding, pierced_wall, projected, rod, sheet, turned,
                     yaw)
from .stage import Part, Stage

HEIGHT, CHAMBER = 4.2, 4.8
DOORWAY = floats([(-1.1, 0, 0), (-1.1, 1.2, 0), (-1.1, 2.3, 0), (-0.6, 2.9, 0), (0, 2.9, 0),
                  (0.6, 2.9, 0), (1.1, 2.3, 0), (1.1, 1.2, 0), (1.1, 0, 0)])
ENAMEL, COPPER = (0.3, 0.48, 0.5), (1, 0.6, 0.5)


def bent(corners: list[tuple[float, float, float]], radius: float) -> Floats:
    """A path with its corners rounded."""
    points = floats(corners)
    path = [points[0]]
    for before, corner, after in zip(points, points[1:], points[2:]):
        back, on = ((p - corner) * radius / np.linalg.norm(p - corner) for p in (before, after))
        path += [corner + back * 1.1, corner + back, corner + (back + on) * 0.29, corner + on,
                 corner + on * 1.1]
    return floats(path + [points[-1]])


def frame() -> Part:
    """Surrounds a doorway on a wall that faces +Z."""
    outline = DOORWAY[[0, 2, 3, 5, 6, 8]]
    part = Part("frame").trim(
        "iron", moulding(outline, [(0, 0), (0.02, 0.12), (0.1, 0.12)]),
        moulding(outline, [(0.2, 0.12), (0.24, 0.2), (0.42, 0.2), (0.5, 0)], Z, 30))
    part.trim("brass", moulding(outline, [(0.1, 0.12), (0.15, 0.16), (0.2, 0.12)], Z, 89))
    part.trim("lamp", block((-0.45, 3.14, 0.2), (0.45, 3.24, 0.26), without="z"))
    return part.trim("brass", *(block((x - 0.27, y, 0), (x + 0.27, y + 0.2, 0.25), without="z")
                                for x in (-1.39, 1.39) for y in (0, 1.7)))


def mains(width: float) -> Part:
    """The pipes that run round under the ceiling."""
    part = Part("mains").trim("brass", *(rod([(-width / 2, y, 0.45), (width / 2, y, 0.45)], r, 6)
                                         for y, r in ((3.6, 0.13), (3.88, 0.07))), tint=COPPER)
    return part.trim("iron", *(block((x - 0.05, 3.42, 0), (x + 0.05, 4, 0.62), without="zY")
                               for x in np.arange(0.6 - width / 2, width / 2, 2)))


def bulkhead(width: float) -> Part:
    part = Part("bulkhead").add("plates", pierced_wall(width, HEIGHT, 0.4, DOORWAY))
    part.include(mains(width))
    for side in (-1, 1):
        skirt = moulding([(1.6, 0, 0.2), (width / 2, 0, 0.2)], [(0, 0.05), (0.8, 0.05), (0.85, 0)])
        part.trim("plates", skirt.placed(scale=(side, 1, 1)), tint=ENAMEL)
    return part.include(frame(), Z * 0.2).include(frame(), -Z * 0.2, 180)


def wall(width: float) -> Part:
    """Panels, a rib at the left, and conduits that run through."""
    half = width / 2
    part = Part("wall").trim("plates", sheet((-half, HEIGHT, 0), X * width, -Y * (HEIGHT - 1), 1.3))
    part.trim("plates", moulding([(-half, 0, 0), (0, 0, 0), (half, 0, 0)],
                                 [(0, 0.25), (0.8, 0.25), (1, 0)], Z, 20), tint=ENAMEL)
    rib = [(0, 0, 0.3), (0, 1, 0.3), (0, 1.3, 0.12), (0, 3.1, 0.12), (0, HEIGHT, 1.1)]
    part.add(
        "iron",
        moulding(rib, [(-0.1, -0.13), (-0.1, 0.13), (0.6, 0.13), (0.6, -0.13), (-0.1, -0.13)], -X,
                 30).placed(X * (0.5 - half)))
    return part.include(mains(width))


def conduits() -> Part:
    """Pipes, a valve and a lit sight glass, for the middle of a wall."""
    part = Part("conduits")
    part.add(
        "brass",
        rod(bent([(-0.5, 0, 0.45), (-0.5, 2.2, 0.45), (0.5, 2.2, 0.45), (0.5, 3.6, 0.45)], 0.3),
            0.12, 7))
    flange = turned([(0.12, 0.06), (0.19, 0.05), (0.19, -0.05), (0.12, -0.06)], 7)
    part.trim("iron",
              *(flange.placed((x, y, 0.45)) for x, y in ((-0.5, 0.1), (-0.5, 1.7), (0.5, 2.8))))
    wheel = [rod([-p, p], 0.018, 3) for p in arc(0.24, 0, 120, 2)]
    wheel.append(props.hoop(0.24, 0.04, 0.04, 10))
    part.add("plates", *(m.placed((-0.5, 1.3, 0.62)) for m in wheel), tint=(0.9, 0.08, 0.05))
    part.trim("lamp", turned([(0.07, 2), (0.07, 1.2)], 6).placed((1.1, 0, 0.18)))
    return part.trim(
        "iron",
        *(turned([(0, y + 0.1), (0.13, y + 0.06), (0.13, y - 0.06), (0, y - 0.1)], 6).placed(
            (1.1, 0, 0.18)) for y in (1.15, 2.05)))


def vat() -> Part:
    """The ends of a glass tank, whose contents are 0.4 in radius and reach from 0.6 to 2.6."""
    foot = turned([(0.38, 0.62), (0.5, 0.6), (0.5, 0.4), (0.62, 0.25), (0.62, 0)], 10, 30)
    head = turned([(0.14, HEIGHT), (0.14, 3.1), (0.5, 2.8), (0.5, 2.6), (0.38, 2.58)], 10, 30)
    bars = (rod([p, p + Y * 2], 0.025, 3) for p in masonry.ring(0.45, 0.6, 5)[:-1])
    return Part("vat").trim("brass", foot, head).trim("iron", *bars)


def deck(width: float, length: float) -> Part:
    """A floor and its ceiling."""
    corner = floats((-width / 2, 0, -length / 2))
    part = Part("deck").trim("marble", sheet(corner, X * width, Z * length, 1.2), tint=0.55)
    part.trim("iron", *(block((-width / 2, HEIGHT - 0.22, z - 0.12), (width / 2, HEIGHT, z + 0.12),
                              without="xXY") for z in np.arange(0.5 - length / 2, length / 2, 2.2)))
    return part.trim("plates", sheet(corner + Y * HEIGHT, Z * length, X * width, 2.4), tint=ENAMEL)


def plinth() -> Part:
    part = Part("plinth").add("plates", projected(turned([(0, 0.3), (1.3, 0.3), (1.5, 0)], 8, 20)),
                              tint=ENAMEL)
    part.add("brass", turned([(0, 1.1), (0.1, 1), (0.16, 0.7), (0.5, 0.55), (0.6, 0.3)], 12))
    return part.trim("lamp", props.hoop(0.95, 0.03, 0.06, 16).placed(Y * 0.31, rotation(X, 90)))


def rooms() -> Stage:
    stage = Stage("rooms", [(-7, -0.5, -25), (16, 5, 13)])
    panel, pipes, door = wall(CHAMBER), conduits(), bulkhead(7.2)
    floor, short, tank = deck(7.2, CHAMBER), wall(2.4), vat()
    stage.place(deck(12, 12), Z * 6)
    stage.place(plinth(), Z * 6)
    for turn in range(0, 360, 90):
        middle = Z * 6 - yaw(turn) @ Z * 6
        stage.place(door, middle, turn)
        for side in (-1, 1):
            stage.place(short, middle + yaw(turn) @ X * side * 4.8, turn, (side, 1, 1))
            stage.place(pipes, middle + yaw(turn) @ floats((side * 2.6, 0, 0.05)), turn,
                        (side, 1, 1))
    for i in range(5):
        z = -CHAMBER * (i + 0.5)
        stage.place(floor, Z * z)
        stage.place(door, Z * (z - CHAMBER / 2))
        for side in (-1, 1):
            stage.place(panel, (side * 3.6, 0, z), -90 * side)
            stage.place(pipes, (side * 3.6, 0, z), -90 * side)
            stage.place(tank, (side * 2.2, 0, z - 1.35))
    stage.place(floor, (6 + CHAMBER / 2, 0, 6), 90)
    stage.place(door, (6 + CHAMBER, 0, 6), 90)
    for side in (-1, 1):
        stage.place(panel, (6 + CHAMBER / 2, 0, 6 + side * 2.4), 90 + 90 * side)
        stage.place(pipes, (6 + CHAMBER / 2, 0, 6 + side * 2.4), 90 + 90 * side)
    return stage
