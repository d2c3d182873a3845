#!/usr/bin/env bash
# The Makefile and its checks, on a tiny tree in which each fault is planted.
source tests/support/check.sh

new_tree() {
    local tree
    tree=$(mktemp -d "$scratch/XXXX")
    cp --parents -r Makefile platform/{packages.txt,scripts} platform/make/{setup,checks.mk,test.mk} \
        platform/make/cross.mk "$tree"
    cd "$tree" || return
    mkdir -p src/{app,base,raster/kernels} tests/base
    echo 'int main(void) { return 0; }' >src/app/main.c
    echo 'enum { ONE = 1 };' >src/base/one.h
    plant src/raster/stage.c 'x + ONE'
}

plant() {
    printf '#include "base/one.h"\nint f(int x);\nint f(int x) { return %s; }\n' "$2" >"$1"
}

only_what_changed_is_rebuilt() {
    new_tree
    make >/dev/null
    [[ -z $(make) ]]
    touch -d '2 seconds' src/base/one.h
    [[ $(make 2>/dev/null | grep CC) == *' build/src/raster/stage.o' ]]
    [[ $(make CFLAGS=-O1 2>/dev/null | grep -c CC) == 2 ]]
}

a_float_in_the_pipeline_is_caught() {
    new_tree
    make check-no-float
    plant src/raster/stage.c '(int)(x * 0.3f)'
    fails_with 'stage\.[co].*(error|floating point)' make check-no-float
}

a_float_in_one_vector_kernel_is_caught() {
    new_tree
    plant src/raster/kernels/shade.c $'\n#if __AVX2__ || __ARM_NEON\n(int)(x * 0.3f) +\n#endif\nx'
    fails_with 'shade\..*(error|uses floating point)' make check-no-float
}

a_call_to_libm_is_caught() {
    new_tree
    plant src/raster/kernels/shade.c '({ int sqrtf(int); sqrtf(x); })'
    fails_with 'uses floating point: sqrtf' make check-no-float CPPFLAGS=-fno-builtin
}

a_newer_instruction_outside_the_kernels_is_caught() {
    [[ $(uname -m) == x86_64 ]] || return 0
    new_tree
    plant src/raster/kernels/shade.c '__builtin_popcount(x)'
    make check-baseline
    plant src/raster/stage.c '({ __asm__("popcnt %0, %0" : "+r"(x)); x; })'
    fails_with 'newer than x86-64' make check-baseline
}

an_include_against_the_layers_is_caught() {
    new_tree
    make lint-layers
    echo '#include "scene/model.h"' >>src/raster/stage.c
    echo '#include "base/one.h"' >>src/app/main.c
    fails_with 'stage.c:4: raster may not include scene/model.h' make lint-layers
    fails_with 'main.c:2: app may not include base/one.h' make lint-layers
}

failures_and_crashes_are_counted() {
    new_tree
    local start=$'#include <stdio.h>\nint main(void) { puts("[ RUN      ] a\\n[       OK ] a");'
    echo "$start }" >tests/base/good_test.c
    echo "$start return 1; }" >tests/base/leak_test.c
    echo "$start puts(\"[ RUN      ] b\"); fflush(0); __builtin_trap(); }" >tests/base/crash_test.c
    ulimit -c 0
    fails_with '^3 passed, 2 failed$' make test
    [[ $(make test TEST=good | tail -n 1) == '1 passed, 0 failed' ]]
    fails_with 'No test matches' make test TEST=absent
}

a_missing_package_is_named_for_each_system() {
    new_tree
    echo 'build pc:not-installed deb-name rpm-name arch-name brew-name' >>platform/packages.txt
    fails_with 'apt-get install deb-name$' make
    fails_with 'dnf install rpm-name$' make
}

run_cases only_what_changed_is_rebuilt a_float_in_the_pipeline_is_caught \
    a_float_in_one_vector_kernel_is_caught a_call_to_libm_is_caught \
    a_newer_instruction_outside_the_kernels_is_caught \
    an_include_against_the_layers_is_caught failures_and_crashes_are_counted \
    a_missing_package_is_named_for_each_system
