"""Lists what each effect costs a pixel, when it covers the whole picture.

Usage: effects.py FIXEL FOLDER [--count] [NAME...]
The scenes are written to FOLDER. With --count, Valgrind counts instructions in place of time.
"""
import json
import os
import re
import subprocess
import sys
from pathlib import Path

WIDTH, HEIGHT, FRAMES, ROUNDS = 640, 480, 8, 5

# A floor seen at a slant, under one lamp, with no post-processing.
# `@` stands for the folder of textures.
PLAIN = """[scene]
shadows = off
tonemap = clamp
bloom = 0
[camera]
position = 0 2 2
target = 0 0 0
[plane]
size = 12
cells = 4
material = floor
[light spot]
type = spot
position = 0 7 0
angle = 50
{spot}
[material floor]
color_map = @/cobbles.jpg
normal_map = @/cobbles-normal.jpg
roughness_map = @/cobbles-rough.jpg
tile = 3
{material}
"""
HEIGHTS = "height_map = @/cobbles-height.jpg\n"
SKY = "[environment]\npanorama = @/dusk.jpg"
EFFECTS = {
    "plain": "",
    "scroll": "scroll_u = spin 0.1",
    "parallax": HEIGHTS + "parallax = 0.02",
    "detail": "detail_map = @/limestone-normal.jpg",
    "triplanar": "triplanar = on",
    "coat": HEIGHTS + "coat = 0.5\ncoat_map = @/limestone.jpg\ncoat_patches = 1\ncoat_up = 1",
    "decal": "[decal]\npicture = @/foliage.png\nsize = 12\nrotation = -90 0 0",
    "reflection": "reflection = 1\n" + SKY,
    "metal": "metalness = 1\n" + SKY,
    "brushed": "brushed = 0.8",
    "rim": "rim = 1",
    "back-lit": "emission_map = @/windows-glow.jpg",
    "rooms": "emission_map = @/windows-glow.jpg\nroom_map = @/room.jpg\nrooms = 4 2",
    "sharpen": "sharpen = 1",
    "contrast, sheen": "contrast = 0.5\nsheen = 0.5",
    "glitter": "glitter = 0.5",
    "ripples": "ripples = 0.5",
    "warp": "warp = 0.05",
    "undertow": "undertow = 0.1",
    "rings": "rings = 0.5\nring_radius = 9",
    "creep": "creep = 7\nedge_width = 12",
    "dissolve": "dissolve = 0.8\ndissolve_from = 0 20 0\ndissolve_to = 0 -1 0\nedge_width = 12",
    "fade": "fade = 0.02",
    "sway": "sway = 0.1",
    "fog": "[fog]\ndensity = 0.1",
    "billows": "[fog]\ndensity = 0.1\nbillows = 0.8",
    "pattern": "",
}


def write_scene(folder: Path, name: str) -> Path:
    spot = "pattern = @/rose.jpg" if name == "pattern" else ""
    text = PLAIN.format(spot=spot, material=EFFECTS[name])
    path = folder / f"{name.split(',')[0]}.ini"
    path.write_text(text.replace("@", os.path.relpath("data/textures", folder)))
    return path


def cost_of(fixel: str, scene: Path, counts: bool) -> float:
    """In nanoseconds or instructions for a pixel."""
    common = [str(scene), "--size", f"{WIDTH}x{HEIGHT}", "--threads", "1"]
    if counts:
        log = subprocess.run(
            ["valgrind", "--tool=callgrind", "--toggle-collect=fx_render",
             f"--callgrind-out-file={scene.with_suffix('.out')}", fixel, "render", *common,
             "-o", str(scene.with_suffix(".png"))], check=True, capture_output=True, text=True)
        return int(re.findall(r"Collected : (\d+)", log.stderr)[0]) / (WIDTH * HEIGHT)
    report = subprocess.check_output([fixel, "bench", *common, "--frames", str(FRAMES), "--json"])
    return float(json.loads(report)["ms_min"]) * 1e6 / (WIDTH * HEIGHT)


def main() -> None:
    fixel, folder, counts = sys.argv[1], Path(sys.argv[2]), "--count" in sys.argv
    names = [name for name in EFFECTS if name in sys.argv[3:]]
    folder.mkdir(parents=True, exist_ok=True)
    scenes = {name: write_scene(folder, name) for name in (["plain", *names] if names else EFFECTS)}
    rounds = [{name: cost_of(fixel, scene, counts) for name, scene in scenes.items()}
              for _ in range(1 if counts else ROUNDS)]
    best = {name: min(costs[name] for costs in rounds) for name in scenes}
    print(f"\n{'effect':16}{'instructions' if counts else 'ns':>13} a pixel  over plain")
    for name, cost in best.items():
        print(f"{name:16}{cost:21.2f}{cost / best['plain']:11.2f}x")


if __name__ == "__main__":
    main()
