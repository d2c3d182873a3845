"""Turns a painted surface into the colour, normal and roughness files of a material."""
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from .fields import Field, blur, shade

OVERSAMPLING = 2


@dataclass
class Surface:
    """Painted at OVERSAMPLING times the size that is saved."""

    color: Field  # gamma-encoded
    height: Field | None = None  # in fractions of the side
    roughness: Field | None = None
    alpha: Field | None = None
    emission: Field | None = None
    is_metal: bool = False  # blue multiplies metalness, so a metal's roughness map has it full
    keeps_height: bool = False


def reduced(field: Field) -> Field:
    rows, columns = (n // OVERSAMPLING for n in field.shape[:2])
    blocks = field.reshape(rows, OVERSAMPLING, columns, OVERSAMPLING, *field.shape[2:])
    return np.asarray(blocks.mean(axis=(1, 3)))


def normals(height: Field) -> Field:
    """In glTF's convention: red leans right, green leans up the picture."""
    scale = height.shape[1] / 2
    right = (np.roll(height, 1, 1) - np.roll(height, -1, 1)) * scale
    up = (np.roll(height, -1, 0) - np.roll(height, 1, 0)) * scale
    normal = np.stack([right, up, np.ones_like(up)], axis=-1)
    normal = reduced(normal / np.linalg.norm(normal, axis=-1, keepdims=True))
    return np.asarray(normal / np.linalg.norm(normal, axis=-1, keepdims=True))


def with_cavities(color: Field, height: Field) -> Field:
    """Darkens hollows and lightens edges, so that relief shows in ambient light too."""
    rise = sum((height - blur(height, radius)) / radius for radius in (0.003, 0.008, 0.02))
    return shade(color, 1 + np.clip(0.2 * np.asarray(rise), -0.45, 0.14))


def picture(field: Field) -> Image.Image:
    return Image.fromarray((np.clip(field, 0, 1) * 255).round().astype(np.uint8))


def save_jpeg(field: Field, path: Path, quality: int) -> None:
    picture(field).save(path, quality=quality, subsampling=0, optimize=True)


def save_cutout(color: Field, alpha: Field, path: Path) -> None:
    """Spreads colour into the clear texels, or filtering would give every leaf a dark fringe."""
    weight = blur(alpha, 0.02) + 1e-3
    mean = (color * alpha[..., None]).sum(axis=(0, 1)) / alpha.sum()
    spread = np.stack([(blur(color[..., c] * alpha, 0.02) + 1e-3 * mean[c]) / weight
                       for c in range(3)], axis=-1)
    filled = np.where(alpha[..., None] > 0.5, color, spread)
    picture(reduced(np.dstack([filled, alpha]))).save(path, optimize=True)


def save(surface: Surface, folder: Path, name: str) -> None:
    color = surface.color
    if surface.height is not None:
        color = with_cavities(color, surface.height)
        save_jpeg(normals(surface.height) / 2 + 0.5, folder / f"{name}-normal.jpg", 86)
        if surface.keeps_height:
            height = blur(surface.height, 0.003)
            low, high = np.percentile(height, [1, 99.5])
            save_jpeg(reduced((height - low) / (high - low)), folder / f"{name}-height.jpg", 75)
    if surface.alpha is None:
        save_jpeg(reduced(color), folder / f"{name}.jpg", 88)
    else:
        save_cutout(color, surface.alpha, folder / f"{name}.png")
    if surface.roughness is not None:
        rough = reduced(surface.roughness)
        if surface.is_metal:
            rough = np.stack([rough, rough, np.ones_like(rough)], axis=-1)
        save_jpeg(rough, folder / f"{name}-rough.jpg", 70)
    if surface.emission is not None:
        save_jpeg(reduced(surface.emission), folder / f"{name}-glow.jpg", 88)
