"""Writes the dancer and the acolyte, each in full and coarse form, to data/models."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image

from figures import acolyte, acolyte_paint, dancer_body, dancer_clips, dancer_head, dancer_paint
from figures.atlas import Tile, bake
from figures.parts import Part, fused
from figures.rig import Motion, Skeleton
from glb import MODELS, Glb
from meshes import Mesh

Maps = Mapping[str, Image.Image]


def textures(file: Glb, maps: Maps, **sizes: int) -> dict[str, int]:
    return {name: file.texture(maps[name].resize((size, size), Image.Resampling.BOX), 90, False)
            for name, size in sizes.items()}


def skin(parts: Sequence[Part], tiles: Mapping[str, Tile]) -> Mesh:
    return fused([tiles[part.tile].place(part.mesh) for part in parts])


def add_figure(file: Glb, skeleton: Skeleton, meshes: Mapping[str, Mesh],
               material: int) -> dict[str, int]:
    """Adds the joints, and the meshes that they move. Returns their nodes by name."""
    nodes: dict[str, int] = {}
    binds = np.tile(np.eye(4), (len(skeleton.joints), 1, 1))
    for joint, bind in zip(skeleton.joints.values(), binds):
        at, turn = skeleton.rest(joint.name)
        nodes[joint.name] = file.node(joint.name, parent=nodes.get(joint.parent or ""), at=at,
                                      turn=None if np.allclose(turn, np.eye(3)) else turn)
        bind[:3] = np.column_stack([joint.axes, joint.at])
    joints = file.skin(list(nodes.values()), binds)
    for name, mesh in meshes.items():
        nodes[name] = file.node(name, mesh=file.mesh(name, [(mesh, material)]), skin=joints)
    return nodes


def save(file: Glb, name: str, clips: Mapping[str, Motion], nodes: Mapping[str, int],
         targets: Sequence[str] = ()) -> None:
    for clip, motion in clips.items():
        file.clip(clip, motion.channels(nodes, targets))
    file.save(MODELS / f"{name}.glb")


def write_dancer(low: bool) -> None:
    tiles = dancer_paint.LOW_TILES if low else dancer_paint.TILES
    body, face = dancer_body.body(low) + dancer_head.trimmings(low), dancer_head.face(low)
    lantern = dancer_body.lantern(low)
    maps = bake(body + face + lantern, tiles)
    file, size = Glb(), 256 if low else 512
    surface = textures(file, maps, color=size, normal=size, rough=size // 2)
    fur = file.material("dancer", color=surface["color"], normal=surface["normal"],
                        rough=surface["rough"])
    lamp = file.material("lantern", color=surface["color"], normal=surface["normal"], roughness=0.3,
                         glow=textures(file, maps, glow=256)["glow"], emission=1.6)
    groups = {"body": body + face} if low else {"body": body, "face": face}
    meshes = {name: skin(parts, tiles) for name, parts in groups.items()}
    nodes = add_figure(file, dancer_body.SKELETON, meshes, fur)
    prop = file.mesh("lantern", [(skin(lantern, tiles), lamp)])
    at, turn = dancer_clips.RIG.rest("lantern")
    nodes["lantern"] = file.node("lantern", parent=nodes["hand.L"], at=at, mesh=prop,
                                 turn=dancer_body.ARM_AXES.T @ turn)
    save(file, "dancer-low" if low else "dancer", dancer_clips.clips(), nodes,
         () if low else list(meshes["face"].targets))


def write_acolyte(low: bool) -> None:
    parts, tiles = acolyte.parts(low), acolyte_paint.TILES
    maps = bake(parts, tiles)
    file, size = Glb(), 128 if low else 256
    surface = textures(file, maps, color=2 * size, normal=size, rough=size, glow=size)
    robe = file.material("acolyte", color=surface["color"], normal=surface["normal"],
                         rough=surface["rough"], glow=surface["glow"], emission=2.5)
    nodes = add_figure(file, acolyte.SKELETON, {"acolyte": skin(parts, tiles)}, robe)
    save(file, "acolyte-low" if low else "acolyte", acolyte.clips(), nodes)


if __name__ == "__main__":
    for coarse in False, True:
        write_dancer(coarse)
        write_acolyte(coarse)
