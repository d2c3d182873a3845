"""The materials that the sets share. Their pictures stay in data/textures, outside the models."""
from dataclasses import dataclass

from glb import MODELS, Glb

TEXTURES = MODELS.parent / "textures"


@dataclass(frozen=True)
class Material:
    metres: float  # the side of one repeat; 1 for an atlas
    specular: float = 0.4
    metal: float = 0
    brightness: float = 1
    emission: tuple[float, float, float] | None = None
    double_sided: bool = False


MATERIALS = {
    "ashlar": Material(2.3),
    "brass": Material(0.9, specular=1, metal=0.7, brightness=0.7),
    "brick": Material(1.7),
    "carving": Material(1, specular=0.6),
    "cloth": Material(1, double_sided=True),
    "cobbles": Material(2, specular=0.7),
    "flagstones": Material(2.6, specular=0.5),
    "flame": Material(1, emission=(3.6, 1.5, 0.35)),
    "foliage": Material(1, double_sided=True),
    "framing": Material(1, specular=0),
    "iron": Material(0.8, specular=0.5, metal=0.3),
    "lamp": Material(1, emission=(2.6, 2, 1.2)),
    "limestone": Material(1.2),
    "liquid": Material(1.2, brightness=0.1, emission=(1.6, 1.6, 1.6)),
    "marble": Material(3, specular=0.7),
    "paint": Material(1, double_sided=True),
    "planks": Material(1.3),
    "plaques": Material(1, specular=0),
    "plaster": Material(3.2),
    "plates": Material(2.4, specular=0.5),
    "posters": Material(1, double_sided=True),
    "rock": Material(5),
    "roof-tiles": Material(1.9),
    "rubble": Material(2.2),
    "runes": Material(1, emission=(0.2, 2, 1.3)),
    "sand": Material(3.5),
    "shallows": Material(2.8, specular=0),
    "timber": Material(0.9),
    "water": Material(2, specular=1),
    "windows": Material(1, emission=(1.7, 1.6, 1.4)),
}


def link(file: Glb, stem: str) -> int | None:
    """A texture that refers to the picture of this name, if there is one."""
    for path in TEXTURES.glob(f"{stem}.*"):
        image = file.share("images", {"uri": f"../textures/{path.name}"})
        return file.share("textures", {"source": image})
    return None


def add_material(file: Glb, name: str, shade: float = 1) -> int:
    look = MATERIALS[name]
    color = link(file, name)
    index = file.material(
        name, color=color, normal=link(file, f"{name}-normal"), rough=link(file, f"{name}-rough"),
        glow=link(file, f"{name}-glow"),
        tint=[0 if color is None and look.emission else look.brightness * shade] * 3,
        metal=look.metal, emission=look.emission,
        alpha="MASK" if (TEXTURES / f"{name}.png").exists() else None,
        double_sided=look.double_sided)
    file.use("KHR_materials_specular")
    extensions = file.json["materials"][index].setdefault("extensions", {})
    extensions["KHR_materials_specular"] = {"specularFactor": look.specular}
    return index
