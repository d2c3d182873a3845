"""Counts the instructions that an i686 build held to MMX spends on each pixel of the low tour, and
finds its peak memory.

Usage: old_machine.py PROGRAM [FRAMES]. It fails if either is over its budget.
"""
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

WIDTH, HEIGHT = 320, 240
BUDGET = 300  # a 733 MHz CPU has 318 cycles for each pixel, at 30 frames a second
MOST_BYTES = 16_000_000
LIBRARIES = "/usr/i686-linux-gnu/lib"  # the cross compiler's, so this system needs none of its own
LOADER = [f"{LIBRARIES}/ld-linux.so.2", "--library-path", LIBRARIES]
SETTINGS = ["--quality", "low", "--size", f"{WIDTH}x{HEIGHT}", "--isa", "mmx", "--threads", "1"]


def tour() -> list[str]:
    lines = Path("data/tour.txt").read_text().splitlines()
    return [line.split()[0] for line in lines if line.strip() and not line.startswith("#")]


def field(pattern: str, path: Path) -> float:
    found = re.search(pattern, path.read_text(), re.MULTILINE)
    if not found:
        sys.exit(f"{path} has no line like {pattern}")
    return float(found[1])


def count(program: str, scene: str, frames: int) -> list[float]:
    """For frames that are spread evenly through the scene. Loading is not counted."""
    step = field(r"^length = (\S+)", Path(f"data/scenes/{scene}.ini")) / frames
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["valgrind", "-q", "--tool=callgrind", "--toggle-collect=fx_render",
             "--dump-after=fx_render", f"--callgrind-out-file={folder}/frame", *LOADER, program,
             "render", f"{scene}-low", *SETTINGS, "--frames", str(frames), "--fps", str(1 / step),
             "--time", str(step / 2), "-o", f"{folder}/pictures.y4m"], check=True)
        return [field(r"^(?:summary|totals): (\d+)", Path(f"{folder}/frame.{i + 1}"))
                / (WIDTH * HEIGHT) for i in range(frames)]


def peak_bytes(program: str) -> int:
    """Of the whole tour. A child of this process would start with Python's own peak."""
    run = subprocess.run(["time", "-f", "%M", *LOADER, program, "bench", *SETTINGS],
                         capture_output=True, text=True, check=True)
    return int(run.stderr.split()[-1]) * 1024


def main() -> int:
    program, frames = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 24
    with ThreadPoolExecutor() as pool:
        counts = list(pool.map(lambda scene: count(program, scene, frames), tour()))
    print(f"{'instructions a pixel':<22}{'mean':>6}{'least':>7}{'most':>6}")
    for scene, own in zip(tour(), counts):
        print(f"{scene:<22}{sum(own) / frames:>6.0f}{min(own):>7.0f}{max(own):>6.0f}")
    peak = peak_bytes(program)
    print(f"The tour peaks at {peak / 1e6:.1f} MB resident.")
    return int(peak >= MOST_BYTES or any(sum(own) / frames > BUDGET for own in counts))


if __name__ == "__main__":
    sys.exit(main())
