"""Times `fixel info` on ever larger models, to show that cost grows in step with size."""

import json
import os
import struct
import subprocess
import sys
import tempfile
from multiprocessing import Process
from pathlib import Path
from typing import Any, Callable

FLOAT, UNSIGNED_INT = 5126, 5125


def write_gltf(path: Path, content: dict[str, Any], binary: bytes = b"") -> None:
    text = json.dumps({"asset": {"version": "2.0"}, **content}).encode()
    text += b" " * (-len(text) % 4)
    with path.open("wb") as file:
        file.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(binary)))
        file.write(struct.pack("<I4s", len(text), b"JSON") + text)
        file.write(struct.pack("<I4s", len(binary), b"BIN"))
        file.write(binary)


def write_grid(path: Path, triangles: int) -> None:
    import numpy as np  # here, in the writer's process alone

    side = round((triangles / 2) ** 0.5) + 1
    y, x = np.indices((side, side), dtype="<f4")
    vertices = np.dstack([x, y, np.sin(x / 9), 0 * x, 0 * x, 0 * x + 1]).tobytes()
    first = np.arange(side * side, dtype="<u4").reshape(side, side)[:-1, :-1]
    indices = np.dstack([first + step for step in (0, 1, side, side, 1, side + 1)]).tobytes()
    vector = {"bufferView": 0, "componentType": FLOAT, "type": "VEC3", "count": side * side}
    write_gltf(path, {
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}],
        "accessors": [vector, {**vector, "byteOffset": 12},
                      {"bufferView": 1, "componentType": UNSIGNED_INT, "type": "SCALAR",
                       "count": len(indices) // 4}],
        "bufferViews": [{"buffer": 0, "byteLength": len(vertices), "byteStride": 24},
                        {"buffer": 0, "byteOffset": len(vertices), "byteLength": len(indices)}],
        "buffers": [{"byteLength": len(vertices) + len(indices)}],
    }, vertices + indices)


def write_chain(path: Path, count: int) -> None:
    nodes = [{"name": f"link {i}", "translation": [0, 1, 0], "children": [i + 1]}
             for i in range(count - 1)]
    write_gltf(path, {"nodes": [*nodes, {}]})


def measure(program: str, unit: str, count: int, write: Callable[[Path, int], None]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.glb")
        # A child's peak memory starts from its parent's, so this process must stay small.
        writer = Process(target=write, args=(path, count))
        writer.start()
        writer.join()
        child = subprocess.Popen([program, "info", str(path)], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{program} failed on {count} {unit}")
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{count:>11,} {unit:<10}{seconds:9.3f}{usage.ru_maxrss / 1024:9.0f}"
          f"{seconds / count * 1e6:11.2f}{usage.ru_maxrss * 1024 / count:12.0f}")


def main() -> None:
    print(f"{'':22}{'CPU s':>9}{'peak MB':>9}{'us each':>11}{'bytes each':>12}")
    for triangles in (100_000, 1_000_000, 10_000_000):
        measure(sys.argv[1], "triangles", triangles, write_grid)
    for nodes in (1_000, 10_000, 100_000):
        measure(sys.argv[1], "nodes", nodes, write_chain)


if __name__ == "__main__":
    main()
