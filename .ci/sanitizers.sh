#!/usr/bin/env bash
# Runs the project's tests with AddressSanitizer and UBSan in the host code, the virtual GPU included.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build=build/sanitized
cmake -S . -B $build -G Ninja -C .ci/unity.cmake -DWARPLAB_SANITIZE=address,undefined
cmake --build $build --target project-tests
# The launcher is bash. The others take minutes in this build, over code that the rest runs too.
left_out='Launcher|^(Nano|CutUpdate|Help|Usage)\.|IsFoundByTheSolutions/(h100|rtx-4090)'
[[ -n ${WARPLAB_ALL:-} ]] || left_out+='|RecordedMistake|IsFoundByTheSolutions|TheWholeTour|FindsNothingInTheSolutions'
ctest --test-dir $build -j"$(nproc)" --output-on-failure -L project -E "$left_out" | tail -n 40

[[ -n ${WARPLAB_ALL:-} ]] || exit 0
cmake --build $build --target matrix-tests differential
# Each suite with the fastest lanes, and the random kernels with the untimed engine too.
$build/bin/matrix-tests --gtest_brief=1 \
  --gtest_filter='*Differential.*/0:*Differential.*/4:*Differential.*/7:*Differential.*/8'
