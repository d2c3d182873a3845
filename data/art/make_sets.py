"""Builds the environment models in data/models: all of them, or those that are named."""
import sys
from collections.abc import Callable

from glb import MODELS
from sets import cellar, courtyard, creatures, crypt, desert, harbour, rooms, theatre
from sets.coarse import coarse
from sets.stage import Stage

SETS: list[Callable[[], Stage]] = [
    courtyard.courtyard, courtyard.armillary, cellar.cellar, cellar.cage, harbour.harbour,
    harbour.boat, harbour.lantern, harbour.bell, creatures.shoal, creatures.gull, crypt.crypt,
    desert.desert, rooms.rooms, theatre.theatre,
]

# The sets that have a coarse form: its most triangles, and how many metres a surface may move.
COARSE = {"harbour": (1900, 0.4), "boat": (200, 0.2), "crypt": (1700, 0.33), "rooms": (1000, 0.25),
          "theatre": (1330, 0.25)}

if __name__ == "__main__":
    MODELS.mkdir(exist_ok=True)
    for build in SETS:
        name, everything = build.__name__, len(sys.argv) == 1
        if everything or name in sys.argv:
            build().save()
        if name in COARSE and (everything or f"{name}-low" in sys.argv):
            coarse(build(), *COARSE[name]).save()
