# Tests that mistreat the readers.

WRAPPED := malloc calloc realloc free \
           fx_arena_alloc fx_arena_alloc_raw fx_arena_grow fx_arena_strdup
$(BUILD)/tests/io/allocation_test$(EXE): private LIBS += $(WRAPPED:%=-Wl,--wrap=%)
