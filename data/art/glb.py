"""Writes binary glTF.

    file = Glb()
    stone = file.material("stone", color=file.texture(picture), roughness=0.8)
    file.node("wall", mesh=file.mesh("wall", [(meshes.box((4, 3, 0.3)), stone)]))
    file.save(path)

Methods return the index of what they add. Positions stay floats, so that edges which meet still
meet exactly; the other attributes are quantised.
"""

from __future__ import annotations

import io
import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from meshes import Floats, Mesh, floats, quaternion, smooth_normals

Json = dict[str, Any]
Channel = tuple[int, str, Floats, Floats]  # node, path, times, and a row of values per time

MODELS = Path(__file__).resolve().parent.parent / "models"
COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963
LINEAR, TRILINEAR, REPEAT, CLAMP = 9729, 9987, 10497, 33071


def numbers(values: ArrayLike) -> list[float]:
    return [round(float(value), 6) for value in floats(values).ravel()]


def present(**fields: object) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def texture_info(texture: int | None) -> Json | None:
    return None if texture is None else {"index": texture}


class Glb:
    def __init__(self, compact: bool = True, tangents: bool = True) -> None:
        """Without `compact`, the file has plain floats and no sparse accessors."""
        self.compact, self.tangents = compact, tangents
        self.json: Json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.binary = bytearray()
        self.known: dict[object, int] = {}

    def add(self, kind: str, item: Json) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def share(self, kind: str, item: Json) -> int:
        """Adds an item unless an equal one is there."""
        key = (kind, json.dumps(item))
        if key not in self.known:
            self.known[key] = self.add(kind, item)
        return self.known[key]

    def use(self, extension: str, required: bool = False) -> None:
        for key in ("extensionsUsed", "extensionsRequired")[: 1 + required]:
            self.json[key] = sorted({extension, *self.json.get(key, [])})

    def view(self, data: bytes, target: int | None = None, stride: int | None = None) -> int:
        if data not in self.known:
            self.known[data] = len(self.binary)
            self.binary += data + bytes(-len(data) % 4)
        place = {"buffer": 0, "byteOffset": self.known[data], "byteLength": len(data)}
        return self.share("bufferViews", place | present(target=target, byteStride=stride))

    def accessor(self, values: NDArray[Any], kind: str = "f4", target: int | None = None,
                 normalized: bool = False, bounds: bool = False) -> int:
        """Stores the rows of `values` as the NumPy type `kind`."""
        rows = values.reshape(len(values), -1)
        if normalized:
            rows = np.round(rows * np.iinfo(kind).max)
        rows = rows.astype("<" + kind)
        item: Json = {"componentType": COMPONENTS[kind], "count": len(rows)}
        item |= present(type=TYPES[rows.shape[1]], normalized=normalized or None)
        if bounds:
            item |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        padding = -rows[0].nbytes % 4 // rows.itemsize if target == VERTICES else 0
        rows = np.pad(rows, ((0, 0), (0, padding)))
        stride = rows[0].nbytes if target == VERTICES else None
        item["bufferView"] = self.view(rows.tobytes(), target, stride)
        return self.share("accessors", item)

    def fractions(self, values: Floats, kind: str, target: int | None = VERTICES) -> int:
        """Quantises values if they fit the normalised range of `kind`."""
        fits = self.compact and values.max() <= 1 and values.min() >= -(kind[0] == "i")
        return self.accessor(values, kind if fits else "f4", target, normalized=bool(fits))

    def displacements(self, moves: Floats) -> int:
        """One attribute of a morph target: sparse, if most vertices stay put."""
        rows = np.where(np.abs(moves) < 1e-5, 0, moves).astype("<f4")
        moved = np.flatnonzero(np.any(rows, axis=1)).astype("<u4")
        if not self.compact or not 0 < len(moved) < len(rows) / 2:
            return self.accessor(rows, target=VERTICES, bounds=True)
        indices = {"bufferView": self.view(moved.tobytes()), "componentType": COMPONENTS["u4"]}
        values = {"bufferView": self.view(rows[moved].tobytes())}
        return self.share("accessors", {
            "componentType": COMPONENTS["f4"], "count": len(rows), "type": "VEC3",
            "min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist(),
            "sparse": {"count": len(moved), "indices": indices, "values": values},
        })

    def texture(self, picture: Image.Image | Floats, quality: int | None = 88,
                repeat: bool = True) -> int:
        """Embeds a picture, or encoded values in [0, 1]: as PNG with alpha or with no quality."""
        if isinstance(picture, np.ndarray):
            picture = Image.fromarray(np.round(np.clip(picture, 0, 1) * 255).astype(np.uint8))
        data, kind = io.BytesIO(), "png" if quality is None or "A" in picture.mode else "jpeg"
        picture.save(data, kind, optimize=True, quality=quality, subsampling=0)
        image = {"bufferView": self.view(data.getvalue()), "mimeType": f"image/{kind}"}
        wrap = REPEAT if repeat else CLAMP
        sampler = {"magFilter": LINEAR, "minFilter": TRILINEAR, "wrapS": wrap, "wrapT": wrap}
        parts = {"source": self.share("images", image), "sampler": self.share("samplers", sampler)}
        return self.share("textures", parts)

    def material(self, name: str, *, color: int | None = None, normal: int | None = None,
                 rough: int | None = None, glow: int | None = None,
                 tint: ArrayLike = (1, 1, 1, 1), roughness: float = 1, metal: float = 0,
                 emission: ArrayLike | None = None, alpha: str | None = None,
                 double_sided: bool = False, unlit: bool = False,
                 extras: Json | None = None) -> int:
        """The first four are textures; `rough` has roughness in green and metalness in blue.

        `alpha` is "MASK" or "BLEND". `emission` may exceed 1.
        """
        surface = present(
            baseColorFactor=(numbers(tint) + [1])[:4], baseColorTexture=texture_info(color),
            metallicFactor=metal, roughnessFactor=roughness,
            metallicRoughnessTexture=texture_info(rough))
        emitted = floats(float(glow is not None) if emission is None else emission) * np.ones(3)
        strength = max(float(emitted.max()), 1)
        extensions: Json = {"KHR_materials_unlit": {}} if unlit else {}
        if strength > 1:
            extensions["KHR_materials_emissive_strength"] = {"emissiveStrength": strength}
        for extension in extensions:
            self.use(extension)
        return self.add("materials", present(
            name=name, pbrMetallicRoughness=surface, normalTexture=texture_info(normal),
            emissiveTexture=texture_info(glow),
            emissiveFactor=numbers(emitted / strength) if emitted.any() else None,
            alphaMode=alpha, doubleSided=double_sided or None, extensions=extensions or None,
            extras=extras))

    def skin_attributes(self, weights: Floats) -> Json:
        weights = np.pad(weights, ((0, 0), (0, 3)))
        joints = np.argsort(-weights, axis=1, kind="stable")[:, :4]
        largest = np.take_along_axis(weights, joints, axis=1)
        steps = np.round(255 * largest / largest.sum(axis=1, keepdims=True))
        steps[:, 0] += 255 - steps.sum(axis=1)  # they must sum to exactly 1
        return {"JOINTS_0": self.accessor(joints * (steps > 0), "u1", VERTICES),
                "WEIGHTS_0": self.fractions(steps / 255, "u1")}

    def primitive(self, mesh: Mesh, material: int, target_names: Sequence[str]) -> Json:
        attributes = {"POSITION": self.accessor(mesh.positions, target=VERTICES, bounds=True),
                      "NORMAL": self.fractions(np.clip(mesh.normals, -1, 1), "i1")}
        look = self.json["materials"][material]
        if any(key.endswith("Texture") for key in look | look["pbrMetallicRoughness"]):
            attributes["TEXCOORD_0"] = self.fractions(mesh.uvs, "u2")
        if self.tangents and "normalTexture" in look:
            attributes["TANGENT"] = self.fractions(np.clip(mesh.tangents(), -1, 1), "i1")
        if mesh.colors is not None:
            attributes["COLOR_0"] = self.fractions(mesh.colors, "u1")
        if mesh.weights is not None:
            attributes |= self.skin_attributes(mesh.weights)
        targets = []
        for name in target_names:
            moves = mesh.targets.get(name, 0 * mesh.positions)
            turns = (smooth_normals(mesh.positions + moves, mesh.triangles)
                     - smooth_normals(mesh.positions, mesh.triangles))
            targets.append({"POSITION": self.displacements(moves),
                            "NORMAL": self.displacements(turns)})
        kind = "u2" if len(mesh.positions) < 65535 else "u4"
        return present(attributes=attributes, material=material, targets=targets or None,
                       indices=self.accessor(mesh.triangles.ravel(), kind, INDICES))

    def mesh(self, name: str, parts: Sequence[tuple[Mesh, int]]) -> int:
        """Each part is a mesh and its material."""
        if self.compact:
            self.use("KHR_mesh_quantization", required=True)
        names = list(dict.fromkeys(target for mesh, _ in parts for target in mesh.targets))
        item = {"name": name, "primitives": [self.primitive(*part, names) for part in parts]}
        morphs = {"weights": [0] * len(names), "extras": {"targetNames": names}} if names else {}
        return self.add("meshes", item | morphs)

    def node(self, name: str, *, parent: int | None = None, at: ArrayLike | None = None,
             turn: Floats | None = None, scale: ArrayLike | None = None, mesh: int | None = None,
             skin: int | None = None, camera: int | None = None, light: int | None = None,
             extras: Json | None = None) -> int:
        """`turn` is a 3x3 rotation."""
        index = self.add("nodes", present(
            name=name, mesh=mesh, skin=skin, camera=camera, extras=extras,
            translation=None if at is None else numbers(at),
            rotation=None if turn is None else numbers(quaternion(turn)),
            scale=None if scale is None else numbers(floats(scale) * np.ones(3)),
            extensions=None if light is None else {"KHR_lights_punctual": {"light": light}}))
        if parent is None:
            self.json["scenes"][0]["nodes"].append(index)
        else:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        return index

    def light(self, kind: str, color: ArrayLike, intensity: float,
              reach: float | None = None) -> int:
        """`kind` is "point", "spot" or "directional"; the last two shine along the node's -Z."""
        self.use("KHR_lights_punctual")
        extensions = self.json.setdefault("extensions", {"KHR_lights_punctual": {"lights": []}})
        lights = extensions["KHR_lights_punctual"]["lights"]
        lights.append(present(type=kind, color=numbers(color), intensity=intensity, range=reach,
                              spot={} if kind == "spot" else None))
        return len(lights) - 1

    def skin(self, joints: Sequence[int], bind_matrices: Floats) -> int:
        """`bind_matrices` holds each joint's 4x4 place in the world, in the mesh's own pose."""
        columns = np.linalg.inv(bind_matrices).transpose(0, 2, 1)
        return self.add("skins", {"joints": list(joints),
                                  "inverseBindMatrices": self.accessor(columns)})

    def clip(self, name: str, channels: Sequence[Channel]) -> int:
        """Keys are joined linearly. A path is "translation", "rotation", "scale" or "weights"."""
        samplers, targets = [], []
        for index, (node, path, times, values) in enumerate(channels):
            if path == "rotation":
                flips = np.where(np.sum(values[1:] * values[:-1], axis=1) < 0, -1, 1)
                values = values * np.cumprod(np.append(1, flips))[:, None]
                output = self.fractions(np.clip(values, -1, 1), "i2", None)
            else:
                output = self.accessor(values.ravel() if path == "weights" else values)
            samplers.append({"input": self.accessor(times, bounds=True), "output": output})
            targets.append({"sampler": index, "target": {"node": node, "path": path}})
        return self.add("animations", {"name": name, "samplers": samplers, "channels": targets})

    def save(self, path: Path) -> None:
        document = self.json | {"buffers": [{"byteLength": len(self.binary)}]}
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
