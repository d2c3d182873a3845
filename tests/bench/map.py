"""Times each feature, size and command beside what it should cost, and ranks the gaps.

The par of a feature is the frame without it. The par of a larger job is the smaller one times the
growth. The par of a command is loading its file and drawing its frames.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROUNDS, FRAMES = 3, 4

YARD = """[scene]
shadows = off
tonemap = clamp
bloom = 0
[camera]
position = 0 3 9
target = 0 0.5 0
[material stone]
color_map = builtin:textures/cobbles.jpg
normal_map = builtin:textures/cobbles-normal.jpg
roughness_map = builtin:textures/cobbles-rough.jpg
[plane]
size = 60
material = stone
[box wall]
size = 60 20 1
position = 0 0 -8
material = stone
[light sun]
type = sun
rotation = -50 30 0
"""
FEATURES = {
    "shadows": ("", "--shadows on"),
    "tone map": ("", "--tonemap filmic"),
    "tone map and bloom": ("", "--tonemap filmic --bloom on --exposure 3"),
    "fog": ("", "--fog 0.05"),
    "rgb565": ("", "--color rgb565"),
    "water over half the picture": ("[water]\nsize = 60 10\nposition = 0 0.4 4\n", ""),
    "a portal over half the picture": (
        "[group far]\nposition = 3 0 9\nrotation = 0 180 0\n"
        "[portal]\nexit = far\nsize = 3.5 5\nposition = -1.7 0 5.5\n", ""),
    "a mirror over half the picture": ("[mirror]\nsize = 3.5 5\nposition = -1.7 0 5.5\n", ""),
    "10,000 particles": ("[particles]\ncount = 10000\nsize = 0.04\narea = 9 3 9\n", ""),
}
TECHNIQUES = ("sprite", "rigid", "vertex", "morph")
SIZES = ((320, 240), (1024, 768), (3840, 2160))


@dataclass
class Row:
    name: str
    ms: float
    par: float

    def __str__(self) -> str:
        return f"{self.name:64}{self.ms:9.2f}{self.par:9.2f}{self.ms / self.par:7.2f}"


@dataclass
class Bench:
    fixel: str
    library: str
    folder: Path
    seed: int
    options: list[str]

    def scene(self, more: str = "", balls: int = 60, sides: int = 24, radius: float = 0.5) -> str:
        path = self.folder / "map.ini"
        path.write_text(
            f"{YARD}[sphere]\nmaterial = stone\nradius = {radius}\nsides = {sides}\n"
            f"position = 0 1.5 -1\nscatter = {balls}\nscatter_area = 12 3 10\n"
            f"seed = {self.seed}\n{more}")
        return str(path)

    def frame_ms(self, file: str, options: str = "") -> float:
        report = subprocess.check_output(
            [self.fixel, "bench", file, "--json", f"--frames={FRAMES}", f"--runs={ROUNDS}",
             "--fps=1", *self.options, *options.split()])
        return float(json.loads(report)["ms_mean"])

    def command_ms(self, *words: str) -> float:
        times = []
        for _ in range(ROUNDS):
            start = time.perf_counter()
            subprocess.run([self.fixel, *words], check=True, stdout=subprocess.DEVNULL)
            times.append(1e3 * (time.perf_counter() - start))
        return min(times)


def growth(what: str, steps: dict[int, Callable[[], float]]) -> Iterator[Row]:
    times = [(count, measure()) for count, measure in steps.items()]
    for (before, smaller), (count, ms) in zip(times, times[1:]):
        yield Row(f"{count:,} {what} / {before:,}", ms, smaller * count / before)


def features(b: Bench) -> Iterator[Row]:
    for name, (text, options) in FEATURES.items():
        yield Row(name, b.frame_ms(b.scene(text), options), b.frame_ms(b.scene()))
    for name in ("skins", "dense"):
        file = str(b.folder / f"{name}.glb")
        yield Row(f"shadows in {name}.glb", b.frame_ms(file, "--shadows on"),
                  b.frame_ms(file, "--shadows off"))


def techniques(b: Bench) -> Iterator[Row]:
    for crowd in (1, 100):
        def timed(name: str) -> float:
            return b.frame_ms("builtin:models/dancer.glb",
                              f"--technique {name} --crowd {crowd} --shadows off")
        for name in TECHNIQUES:
            yield Row(f"{crowd} by {name} / skinned", timed(name), timed("skinned"))


def scaling(b: Bench) -> Iterator[Row]:
    for shadows in ("off", "on"):
        def of(options: str = "", more: str = "", balls: int = 60, sides: int = 24,
               radius: float = 0.5) -> Callable[[], float]:
            return lambda: b.frame_ms(b.scene(more, balls, sides, radius),
                                      f"--shadows {shadows} {options}")

        def lamps(count: int) -> str:
            return (f"[light]\nposition = 0 4 0\nintensity = {20 / count}\nscatter = {count}\n"
                    f"scatter_area = 12 2 10\nseed = {b.seed}\n") * (count > 0)

        suffix = " with shadows" * (shadows == "on")
        yield from growth("pixels" + suffix, {w * h: of(f"--size {w}x{h}") for w, h in SIZES})
        yield from growth("triangles" + suffix, {60 * n * n: of(sides=n) for n in (16, 50, 160)})
        yield from growth("instances" + suffix,
                          {n: of(balls=n, sides=8, radius=0.1) for n in (300, 3000, 30000)})
        yield from growth("lights" + suffix,
                          {1: of(), **{n: of(more=lamps(n - 1)) for n in (2, 4, 16)}})


def commands(b: Bench) -> Iterator[Row]:
    out = b.folder / "map"
    for file in ("builtin:models/dancer.glb", str(b.folder / "bumps.glb"), "harbour"):
        name, load, frame = Path(file).name, b.command_ms("info", file), b.frame_ms(file)
        for what, frames, words in (
                ("render", 1, ["render", "-o", f"{out}.png"]),
                ("render, 10 PNGs", 10, ["render", "--frames=10", "-o", f"{out}-%d.png"]),
                ("render, 10 in Y4M", 10, ["render", "--frames=10", "-o", f"{out}.y4m"]),
                ("explain", 1, ["explain", "--pixel", "320,300"]),
                ("inspect", 1, ["inspect", "-o", f"{out}.png"]),
                ("the viewer's first picture", 1, ["-o", f"{out}.png"])):
            yield Row(f"{what}: {name}", b.command_ms(*words, file, *b.options),
                      load + frames * frame)
    file = "builtin:models/dancer.glb"
    baked = sum(b.command_ms("render", file, "--technique", name, "-o", f"{out}.png", *b.options)
                for name in (*TECHNIQUES, "skinned"))
    yield Row("compare / rendering by each technique",
              b.command_ms("compare", file, "--json", *b.options), baked)


def library(b: Bench) -> Iterator[Row]:
    display = [] if "DISPLAY" in os.environ else ["xvfb-run", "-a"]
    for line in subprocess.check_output([*display, b.library], text=True).splitlines():
        name, ms, par = line.split("\t")
        yield Row(name, float(ms), float(par))


def main() -> None:
    groups = {f.__name__: f for f in (features, techniques, scaling, commands, library)}
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("fixel", "library", "folder"):
        parser.add_argument(name)
    parser.add_argument("groups", nargs="*", help=", ".join(groups))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--isa")
    args = parser.parse_intermixed_args()
    options = ["--size=640x480", "--threads=1", *(["--isa", args.isa] if args.isa else [])]
    bench = Bench(args.fixel, args.library, Path(args.folder), args.seed, options)
    rows = []
    for name in args.groups or groups:
        print(f"\n{name:64}{'ms':>9}{'par':>9}{'gap':>7}")
        for row in groups[name](bench):
            print(row, flush=True)
            rows.append(row)
    print("\nthe widest gaps", *sorted(rows, key=lambda row: row.par / row.ms)[:10], sep="\n")


if __name__ == "__main__":
    main()
