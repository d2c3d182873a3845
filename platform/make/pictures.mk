# `make pictures` draws the pictures in docs/images and the lessons' figures again. They are committed.

# $(call picture,NAME,what follows `fixel`)
define picture
pictures: picture/$(1)
picture/$(1): $(LAUNCHER)
	$(LAUNCHER) $(2) -o docs/images/$(1).png
.PHONY: picture/$(1)
endef
still = $(eval $(call picture,$(1),render $(2) --aa 16))

$(eval $(call picture,techniques,compare))
$(call still,water,water --size 400x250 --time 10)
$(call still,particles,data/examples/particles.ini --size 400x250 --time 3.3)
$(call still,lightning,data/examples/lightning.ini --size 400x250 --time 3.3)
$(call still,terrain,data/examples/terrain.ini --size 400x250)

# `make gallery` draws just the README's: $(call poster,SCENE,SECONDS,SIZE)
poster = $(call still,tour-$(1),$(1) --size $(3) --time $(2))$(eval gallery: picture/tour-$(1))

$(call poster,harbour,2.4,832x416)
$(call poster,ritual,19.2,416x234)
$(call poster,dunes,8.2,416x234)
$(call poster,rooms,17.1,416x234)
$(call poster,dancers,19.9,416x234)

EFFECT_EXAMPLES := $(filter-out common night,$(basename $(notdir $(wildcard data/examples/effects/*))))
$(foreach name,$(EFFECT_EXAMPLES),\
  $(call still,effect-$(name),data/examples/effects/$(name).ini --size 224x140 --time 3))

pictures: lessons
lessons: $(LAUNCHER)
	platform/scripts/lessons.sh $(LAUNCHER) docs/lessons/figures

.PHONY: pictures lessons gallery
