#!/usr/bin/env bash
# Times what a student waits for, in a fresh clone of the last commit: the first verdict, the tour, and a
# check after an edit. Also finds the peak memory of the build's largest process. Needs GNU time.
#
# CMAKE_GENERATOR="Unix Makefiles" times Make, which is all that a Jetson Nano comes with.
#
#   benchmarks/student_loop.sh [options of check]
set -euo pipefail
export LC_ALL=C

course=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet "$course" "$scratch/clone"
cd "$scratch/clone"
build=$PWD/build/student
repeats=7

# Status 1 means that a check did not pass, which is still a finished run.
check() { ./warplab check "$@" >"$scratch/log" 2>&1 || (($? == 1)) || { cat "$scratch/log" >&2 && exit 1; }; }

# timed NAME COMMAND...
timed() {
  local start
  start=$(date +%s%N)
  "${@:2}"
  echo $((($(date +%s%N) - start) / 1000000)) >>"$scratch/$1.ms"
}

median() { sort -n "$scratch/$1.ms" | sed -n "$((repeats / 2 + 1))p"; }

/usr/bin/time -o "$scratch/first" -q -f '%e %M' ./warplab check 0 "$@" >"$scratch/log" 2>&1 || (($? == 1))
read -r seconds kib <"$scratch/first"
echo "Clone to first verdict: $seconds s with $(bash tools/setup/jobs.sh) jobs (target: 90 s on two cores)"
echo "Largest process of the build: $((kib / 1024)) MiB"

timed tour ./warplab tour >/dev/null 2>&1
timed built_tour ./warplab tour --gpu gtx-970 >/dev/null 2>&1
echo "The first tour after that: $(<"$scratch/tour.ms") ms (target: 240 s with the first verdict)"
echo "The built tour on gtx-970: $(<"$scratch/built_tour.ms") ms (target: 45 s)"

edit_and_check() {
  echo "// edited" >>"$source"
  check "$lab" "${options[@]}"
}

# With the flags that the build gives it.
nvcc_alone() { "$nvcc" "${flags[@]}" -Icommon/include -c "$source" -o "$scratch/alone.o"; }

# The program by itself, with the plan and on the GPU that check used.
run_alone() { env "${on_gpu[@]}" "$build/bin/lab-$lab" --plan "out/check/$lab/plan.json" >/dev/null; }

options=(--seed 1 "$@")
nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt")
printf '\n%-24s %8s %8s %8s  %s\n' lab check nvcc run "(check - run) / nvcc (target: 1.5)"
for solution in solutions/0[1-9]-*/*.cu; do
  lab=$(basename "$(dirname "$solution")")
  source=labs/${solution#solutions/}
  cp "$solution" "$source"
  check "$lab" "${options[@]}"
  mapfile -t flags < <(grep -m1 "\"command\".*staged/$lab/" "$build/compile_commands.json" |
    tr ' ' '\n' | grep -E '^-(O|gencode|lineinfo|std|Xfatbin|ccbin=|Wno)')
  on_gpu=("LC_ALL=C")
  if grep -q '"virtual": true' "out/check/$lab/run.json"; then
    on_gpu=("LD_PRELOAD=$build/lib/libwarplab-vgpu.so" "WARPLAB_VGPU_MODELS=tools/vgpu/models"
      "WARPLAB_VGPU_MODEL=$(grep -lF "$(sed -nE 's/.*("name": ".*) \(simulated\)".*/\1"/p' "out/check/$lab/run.json")" tools/vgpu/models/*)")
  fi
  # Interleaved, so that a change in the machine's speed affects all three equally.
  rm -f "$scratch"/*.ms
  for ((i = 0; i < repeats; i++)); do
    timed check edit_and_check
    timed nvcc nvcc_alone
    timed run run_alone
  done
  check_ms=$(median check)
  nvcc_ms=$(median nvcc)
  run_ms=$(median run)
  hundredths=$((100 * (check_ms - run_ms) / nvcc_ms))
  printf '%-24s %5d ms %5d ms %5d ms  %d.%02d\n' "$lab" "$check_ms" "$nvcc_ms" "$run_ms" \
    $((hundredths / 100)) $((hundredths % 100))
done

printf '\n%-24s %8s  %s\n' "kernel lab" check "(target: 6 s)"
for folder in solutions/{00,1[1-7]}-*; do
  lab=${folder##*/}
  cp "$folder"/*.cu "labs/$lab"
  source=$(find "labs/$lab" -name '*_steps.cu' -o -name first_kernels.cu)
  check "$lab" "${options[@]}"
  rm -f "$scratch"/*.ms
  for ((i = 0; i < repeats; i++)); do
    timed check edit_and_check
  done
  printf '%-24s %5d ms\n' "$lab" "$(median check)"
done
