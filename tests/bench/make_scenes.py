"""Writes the benchmark's scenes, one for each kind of work, from the demo's textures.

    make_scenes.py FOLDER SEED

The seed moves, turns and reshapes everything, so that nothing can be tuned to one layout.
It needs data/art on the module path.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

import meshes
from glb import Channel, Glb
from meshes import Floats, Mesh, floats, quaternion, rotation, unit

TEXTURES = Path(__file__).resolve().parents[2] / "data" / "textures"
TIMES = np.linspace(0, 8, 49)
PHASES = 2 * np.pi * TIMES / TIMES[-1]
UP = (0, 1, 0)
NEAREST = 9728


def facing(ahead: ArrayLike) -> Floats:
    """The turn that points -Z along `ahead`."""
    back = -unit(ahead)
    right = unit(meshes.cross(UP, back))
    return floats(np.column_stack([right, meshes.cross(back, right), back]))


class Stage:
    def __init__(self, seed: int) -> None:
        self.file = Glb(compact=False)
        self.random = np.random.default_rng(seed)
        self.channels: list[Channel] = []

    def picture(self, name: str) -> int:
        return self.file.texture(Image.open(TEXTURES / name).convert("RGB"))

    def bumpy(self, name: str) -> int:
        color, normal, rough = (self.picture(f"{name}{end}.jpg")
                                for end in ("", "-normal", "-rough"))
        return self.file.material(name, color=color, normal=normal, rough=rough, roughness=0.7)

    def unlit(self, name: str) -> int:
        return self.file.material(name, color=self.picture(f"{name}.jpg"), unlit=True)

    def mesh(self, shape: Mesh, material: int) -> int:
        return self.file.mesh("", [(shape, material)])

    def heading(self) -> Floats:
        return rotation(UP, self.random.uniform(0, 360))

    def spots(self, count: int, radius: float) -> Floats:
        """Evenly over a disc, like a sunflower's seeds."""
        index = np.arange(count)
        angle = self.random.uniform(0, 7) + 2.399963 * index
        reach = radius * np.sqrt((index + 0.5) / count)
        return floats(np.column_stack([reach * np.cos(angle), 0 * reach, reach * np.sin(angle)]))

    def circle(self, radius: float, height: float) -> Floats:
        angle = PHASES + self.random.uniform(0, 7)
        return floats(np.column_stack(
            [radius * np.cos(angle), height + 0 * angle, radius * np.sin(angle)]))

    def turn(self, node: int, turns: list[Floats]) -> None:
        self.channels.append((node, "rotation", TIMES, floats([quaternion(t) for t in turns])))

    def tumble(self, node: int) -> None:
        axis = self.random.normal(size=3)
        self.turn(node, [rotation(axis, angle) for angle in np.degrees(PHASES)])

    def camera(self, eyes: Floats, target: ArrayLike) -> None:
        lens = {"type": "perspective", "perspective": {"yfov": 1.0, "znear": 0.1}}
        node = self.file.node("camera", camera=self.file.add("cameras", lens))
        self.channels.append((node, "translation", TIMES, eyes))
        self.turn(node, [facing(floats(target) - eye) for eye in eyes])

    def lights(self, lamps: int, radius: float) -> None:
        sun = self.file.light("directional", (1, 0.95, 0.85), 2.2)
        self.file.node("sun", light=sun, turn=self.heading() @ facing((0, -1, -0.7)))
        for color in [(1, 0.7, 0.4), (0.5, 0.7, 1)][:lamps]:
            node = self.file.node("lamp", light=self.file.light("point", color, 70, 25))
            self.channels.append((node, "translation", TIMES, self.circle(radius, 4.5)))

    def yard(self, side: float, floor: int, wall: int) -> None:
        """A floor and four walls, so that nearly every pixel is drawn."""
        slab = meshes.box((side, 1, side)).mapped(side / 3)
        self.file.node("floor", mesh=self.mesh(slab, floor), at=(0, -0.5, 0))
        slab = meshes.box((side + 2, 9, 1)).mapped((side / 3, 3)).placed((0, 4, side / 2 + 0.4))
        mesh = self.mesh(slab, wall)
        for degrees in range(0, 360, 90):
            self.file.node("wall", mesh=mesh, turn=rotation(UP, degrees))

    def pebble(self, sides: int, bands: int) -> Mesh:
        ball = meshes.sphere(sides, bands).mapped((4, 2))
        return replace(ball, positions=ball.positions + self.lumps(ball, 0.08)).smoothed()

    def lumps(self, shape: Mesh, height: float) -> Floats:
        waves = np.sin(shape.positions @ self.random.normal(0, 3, (3, 4)) + self.random.random(4))
        return floats(unit(shape.positions) * height * waves.sum(axis=1, keepdims=True))


def colonnade(s: Stage, material: Callable[[str], int], sides: int, count: int) -> None:
    s.yard(30, material("flagstones"), material("brick"))
    heights = np.linspace(5, -0.1, sides // 2)
    profile = [(0, 5), *zip(0.42 + 0.1 * np.cos(heights * 2.5), heights), (0, -0.1)]
    pillar = s.mesh(meshes.lathe(profile, sides).mapped((2, 3)), material("marble"))
    crate = s.mesh(meshes.box((1.3, 1.3, 1.3)).placed((0, 0.6, 0)), material("planks"))
    for index, spot in enumerate(s.spots(count, 10)):
        s.file.node("", mesh=crate if index % 2 else pillar, at=spot, turn=s.heading())
    s.camera(s.circle(12.5, 2.5), (0, 1, 0))


def unlit(s: Stage) -> None:
    colonnade(s, s.unlit, 12, 90)


def bumps(s: Stage) -> None:
    colonnade(s, s.bumpy, 28, 50)
    s.lights(2, 11)


def shadows(s: Stage) -> None:
    colonnade(s, s.bumpy, 14, 16)
    stone = s.bumpy("rock")
    for spot in s.spots(8, 8):
        s.tumble(s.file.node("", mesh=s.mesh(s.pebble(32, 18), stone), at=spot + (0, 3, 0)))
    s.lights(1, 11)


def dense(s: Stage) -> None:
    s.yard(40, s.bumpy("cobbles"), s.bumpy("ashlar"))
    glazes = [s.file.material(name, color=s.picture(f"{name}.jpg"), roughness=0.4)
              for name in ("marble", "brass", "rock")]
    pebbles = [s.mesh(s.pebble(32, 17), glazes[index % 3]) for index in range(6)]
    for index, spot in enumerate(s.spots(500, 14)):
        node = s.file.node("", mesh=pebbles[index % 6], at=spot + (0, 0.7, 0), scale=0.42)
        if index % 4 == 0:
            s.tumble(node)
    s.camera(s.circle(16, 13), (0, -2, 0))
    s.lights(1, 7)


def skins(s: Stage) -> None:
    """A hundred tentacles of 16 joints, with four weights on every vertex."""
    s.yard(22, s.bumpy("sand"), s.bumpy("rubble"))
    joint_heights, heights = np.linspace(0, 2, 16), np.linspace(2, 0, 60)
    radii = 0.22 * np.sqrt(1 - heights / 2) * (1 + 0.15 * np.sin(heights * 25))
    body = meshes.lathe(np.column_stack([radii, heights]), 20).mapped((1, 2))
    pull = 1 / (np.abs(body.positions[:, 1:2] - joint_heights) + 0.15) ** 2
    mesh = s.mesh(replace(body, weights=floats(pull)), s.bumpy("cloth"))
    binds = np.tile(np.eye(4), (len(joint_heights), 1, 1))
    binds[:, 1, 3] = joint_heights
    sways = [[rotation(axis, 9 * np.sin(2 * phase + lag)) for phase in PHASES]
             for axis, lag in zip(s.random.normal(size=(24, 3)), s.random.uniform(0, 7, 24))]
    for spot in s.spots(100, 6.5):
        joints = [s.file.node("", at=spot, turn=s.heading())]
        for step in np.diff(joint_heights):
            joints.append(s.file.node("", parent=joints[-1], at=(0, step, 0)))
            s.turn(joints[-1], sways[s.random.integers(len(sways))])
        s.file.node("", mesh=mesh, skin=s.file.skin(joints, binds))
    s.camera(s.circle(9, 5), (0, 0, 0))
    s.lights(1, 4)


def morphs(s: Stage) -> None:
    """Four fine meshes, each with eight targets in play."""
    s.yard(14, s.bumpy("planks"), s.bumpy("plaster"))
    hide = s.bumpy("rock")
    for spot in s.spots(4, 2.6):
        body = s.pebble(140, 88)
        body = replace(body, targets={str(index): s.lumps(body, 0.04) for index in range(8)})
        node = s.file.node("", mesh=s.mesh(body, hide), at=spot + (0, 1.6, 0))
        beats = PHASES[:, None] * s.random.integers(1, 5, 8) + s.random.uniform(0, 7, 8)
        s.channels.append((node, "weights", TIMES, 0.5 + 0.4 * np.sin(beats)))
    s.camera(s.circle(5.6, 3.6), (0, 1.3, 0))
    s.lights(1, 4)


def blends(s: Stage) -> None:
    """Three masked and five blended sheets, each of which fills the view, before a wall."""
    wall = s.mesh(meshes.quad(60, 40).mapped((12, 8)), s.bumpy("brick"))
    s.file.node("", mesh=wall, at=(0, 0, -17))
    leaves = s.file.texture(Image.open(TEXTURES / "foliage.png").convert("RGBA"))
    foliage = s.file.material("leaves", color=leaves, alpha="MASK", double_sided=True)
    mist = s.file.material("mist", color=s.picture("marble.jpg"), tint=(1, 1, 1, 0.12),
                           alpha="BLEND", unlit=True)
    glass = s.file.material("glass", color=s.picture("brass.jpg"), tint=(1, 1, 1, 0.15),
                            alpha="BLEND")
    sheets = [foliage, foliage, mist, foliage, glass, mist, glass, mist]
    for material, distance in zip(sheets, np.linspace(15, 6, len(sheets))):
        pane = meshes.quad(0.28 * distance, 0.28 * distance)
        places = [(x + s.random.uniform(0, 0.06), y, 0) for x in range(-4, 5) for y in range(-3, 4)]
        sheet = meshes.join([pane.placed(0.3 * distance * floats(at)) for at in places])
        s.file.node("", mesh=s.mesh(sheet, material), at=(*s.random.uniform(-1, 1, 2), -distance))
    s.camera(s.circle(0.8, 0), (0, 0, -12))
    sun = s.file.light("directional", (1, 1, 1), 2.6)
    s.file.node("sun", light=sun, turn=facing((s.random.uniform(-0.5, 0.5), -0.5, -1)))


def sheet(s: Stage, cells: int, ripple: float = 0) -> None:
    """One tilted, unlit surface with nearest texels, which fills the view."""
    v, u = np.indices((cells + 1, cells + 1)) / cells
    points = np.dstack([(u - 0.5) * 2.2, (0.5 - v) * 1.6, ripple * np.sin(9 * u) * np.sin(7 * v)])
    texture = s.file.texture(Image.open(TEXTURES / "brick.jpg").convert("RGB").resize((256, 256)))
    s.file.json["samplers"][0] |= {"magFilter": NEAREST, "minFilter": NEAREST}
    paint = s.file.material("", color=texture, unlit=True)
    mesh = s.mesh(meshes.grid(points, np.dstack([u, v])), paint)
    s.file.node("", mesh=mesh, at=(0, 0.1, -1.1), turn=rotation((1, 0, 0), -25))
    s.camera(s.circle(0.01, 0), (0, 0, -9))


def plane(s: Stage) -> None:
    sheet(s, 1)


def grid(s: Stage) -> None:
    sheet(s, 64)


def ripples(s: Stage) -> None:
    sheet(s, 64, 0.01)


def main() -> None:
    folder, seed = Path(sys.argv[1]), int(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for build in (unlit, bumps, dense, shadows, skins, morphs, blends, plane, grid, ripples):
        stage = Stage(seed)
        build(stage)
        stage.file.clip("all", stage.channels)
        stage.file.save(folder / f"{build.__name__}.glb")


if __name__ == "__main__":
    main()
