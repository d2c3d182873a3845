"""Builds the environment models in data/models: all of them, or those that are named."""
import sys
from collections.abc import Callable

from glb import MODELS
from sets import cellar, courtyard, creatures, crypt, desert, harbour, rooms, theatre
from sets.low import crypt as low_crypt
from sets.low import desert as low_desert
from sets.low import harbour as low_harbour
from sets.low import rooms as low_rooms
from sets.low import theatre as low_theatre
from sets.stage import Stage

SETS: list[Callable[[], Stage]] = [
    courtyard.courtyard, courtyard.armillary, cellar.cellar, cellar.cage, harbour.harbour,
    harbour.boat, harbour.lantern, harbour.bell, creatures.shoal, creatures.gull, crypt.crypt,
    desert.desert, rooms.rooms, theatre.theatre,
]
LOW_SETS: list[Callable[[], Stage]] = [
    low_harbour.harbour, low_harbour.boat, low_harbour.depths, low_crypt.crypt,
    low_desert.desert, low_rooms.rooms, low_rooms.armillary, low_theatre.theatre,
]

if __name__ == "__main__":
    MODELS.mkdir(exist_ok=True)
    for builds, suffix in ((SETS, ""), (LOW_SETS, "-low")):
        for build in builds:
            if len(sys.argv) == 1 or build.__name__ + suffix in sys.argv:
                build().save()
