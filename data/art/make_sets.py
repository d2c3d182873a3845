"""Builds the environment models in data/models: all of them, or those that are named."""
import sys
from collections.abc import Callable

from glb import MODELS
from sets import cellar, courtyard, crypt, desert, harbour, rooms, theatre
from sets.stage import Stage

SETS: list[Callable[[], Stage]] = [
    courtyard.courtyard, courtyard.armillary, cellar.cellar, cellar.cage, harbour.harbour,
    harbour.boat, harbour.lantern, crypt.crypt, desert.desert, rooms.rooms, theatre.theatre,
]

if __name__ == "__main__":
    MODELS.mkdir(exist_ok=True)
    for build in SETS:
        if build.__name__ in sys.argv or len(sys.argv) == 1:
            build().save()
