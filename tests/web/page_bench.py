"""Times the page in Chromium beside the native program, which is held to one thread."""

import argparse
import json
from pathlib import Path
from typing import Any

from chromium import PAGE, Chromium, native

NOTE_TIMES = """
    addEventListener('drop', () => window.droppedAt = performance.now(), true);
    addEventListener('frame', () => window.firstAt = {[document.title]: performance.now(),
                                                      ...window.firstAt}, true);
"""


def bench(page: Chromium, command: str, isa: str, rounds: int) -> None:
    """The two take turns, and each figure counts by its best round."""
    ours: list[Any] = []
    theirs: list[Any] = []
    for _ in range(rounds):
        page.open(command)
        ours.append(json.loads(page.log()))
        theirs.append(json.loads(native(*command.split(), "--isa", isa, "--threads", "1")))
    if ours[0]["checksum"] != theirs[0]["checksum"]:
        raise SystemExit("The page and the native program drew different pictures.")
    print(f"{command}; native is {theirs[0]['isa']}; in ms")
    print(f"{'':10}" + "".join(f"{title:>12}  native  ratio" for title in ("frame", "load")))
    for index, scene in enumerate(ours[0]["scenes"]):
        row = f"{scene['name']:10}"
        for figure in ("ms_median", "ms_load"):
            web, own = (min(r["scenes"][index][figure] for r in runs) for runs in (ours, theirs))
            row += f"{web:12.1f}{own:8.1f}{web / own:7.2f}"
        print(row)


def time_opening(page: Chromium, model: Path) -> None:
    page.open(script=NOTE_TIMES, size=(1280, 764))
    print(f"From opening the page ({PAGE.stat().st_size / 1e6:.1f} MB) to its first frame: "
          f"{page.value('frameTimes[0]'):.0f} ms")
    page.drop(model)
    page.wait_for_title(model.name)
    title = json.dumps(f"{model.name} - Fixel")
    page.wait(f"firstAt[{title}]")
    print(f"From dropping {model.name} ({model.stat().st_size / 1e6:.1f} MB) to its first frame: "
          f"{page.value(f'firstAt[{title}] - droppedAt'):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", type=Path, default=Path("data/models/dancer.glb"))
    parser.add_argument("--size", default="640x480")
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("--quality", default="high")
    parser.add_argument("--isa", default="sse4.1", help="the native program's")
    parser.add_argument("--rounds", type=int, default=3)
    asked = parser.parse_args()
    page = Chromium()
    try:
        bench(page, f"bench --json --size {asked.size} --frames {asked.frames} "
              f"--quality {asked.quality}", asked.isa, asked.rounds)
        time_opening(page, asked.model)
    finally:
        page.close()


if __name__ == "__main__":
    main()
