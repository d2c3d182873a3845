"""Paints the pictures in data/textures: all of them, or those that are named."""
import sys
from collections.abc import Callable
from dataclasses import replace

from sets.materials import TEXTURES
from textures import atlases, crafted, foliage, interior, painted, skies, stone, vapours
from textures.surface import Surface, save

PAINTERS: list[Callable[[], Surface]] = [
    stone.cobbles, stone.ashlar, stone.rubble, stone.brick, stone.flagstones, stone.limestone,
    stone.plaster, stone.roof_tiles, stone.marble, stone.rock, stone.sand,
    crafted.planks, crafted.timber, crafted.brass, crafted.iron, crafted.plates, crafted.cloth,
    crafted.carving, crafted.runes, crafted.water, crafted.liquid,
    foliage.foliage, atlases.windows, atlases.posters, skies.dusk, skies.desert,
    interior.room, interior.rose, atlases.plaques, vapours.smoke, vapours.vortex,
    vapours.plasma, vapours.hall, painted.framing, painted.shallows,
]
METALS = {"brass"}
DEEP = {"cobbles", "rubble"}

if __name__ == "__main__":
    TEXTURES.mkdir(exist_ok=True)
    for paint in PAINTERS:
        name = paint.__name__.replace("_", "-")
        if name in sys.argv or len(sys.argv) == 1:
            save(replace(paint(), is_metal=name in METALS, keeps_height=name in DEEP),
                 TEXTURES, name)
