# Remakes the pictures and models in data/. They are committed, so a build never needs this.
ART_PYTHON ?= /usr/bin/python3

art:
	$(ART_PYTHON) -B data/art/make_textures.py
	$(ART_PYTHON) -B data/art/make_sets.py
	$(ART_PYTHON) -B data/art/make_figures.py

.PHONY: art
