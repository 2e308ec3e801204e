#!/usr/bin/env bash
# Times `grade` on distinct submissions of lab 02 and of lab 12 on gtx-970. Needs GNU time.
#
#   benchmarks/grade_class.sh [STUDENTS [ROUNDS]]      (default: 200 and 5)
#
# First it compares the cost of one more submission with compiling, linking and running it by hand. The
# two are interleaved, so that other load on the machine affects both equally, and CPU time is given too.
# Then it grades a tenth of the class, and the whole class, on each lab.
set -euo pipefail
export LC_ALL=C

course=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/..")
build=${WARPLAB_BUILD_DIR:-$course/build/student}
students=${1:-200}
rounds=${2:-5}
batch=4
lab=02-count-sms-and-warps
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# make_class COUNT. Each submission has a unique function, so no cache or comparison sees two as equal.
make_class() {
  local i
  for ((i = 1; i <= $1; i++)); do
    mkdir -p "class-$1/student-$i"
    { cat "$course/solutions/$lab"/*.cu && echo "int signature() { return $i; }"; } \
      >"class-$1/student-$i/count_sms_and_warps.cu"
    { cat "$course"/solutions/12-*/*.cu && echo "int signature() { return $i; }"; } \
      >"class-$1/student-$i/reduction_steps.cu"
    cp "$course/labs/$lab/answers.md" "class-$1/student-$i"
  done
}

# timed NAME COMMAND... adds a line of wall time, CPU time and the largest process's KiB to NAME.
timed() {
  /usr/bin/time -o time -f '%e %U %S %M' "${@:2}" >log 2>&1 || { cat log >&2 && exit 1; }
  awk '{ print $1, $2 + $3, $4 }' time >>"$1"
}

# grade NAME COUNT
grade() {
  rm -rf out
  timed "$1" "$course/warplab" grade "class-$2" --out out --labs 2 --gpu gtx-970
}

field() { sed -n "s/^ *\"$2\": \"\(.*\)\",\{0,1\}$/\1/p" "$build/$1.json"; }

for count in 1 $((1 + batch)) $((students / 10)) "$students"; do make_class "$count"; done
grade warm-up 1
cp "out/students/student-1/runs/$lab/plan.json" .
host=$(field paths nvcc_host_compiler)
cat >by-hand.sh <<EOF
set -e
for source in class-$((1 + batch))/student-[2-9]/count_sms_and_warps.cu; do
  "$(field paths nvcc)" ${host:+-ccbin "$host"} $(field recipe compile_flags) \
    $(field recipe $lab | grep -e -gencode) -I"$course/labs/$lab" -I"$course/common/include" -c \$source -o lab.o
  "$(field recipe linker)" lab.o "$(field recipe $lab | grep "\.a$")" "$(field recipe common)" "$(field recipe files)" \
    "$(field recipe cudart)" -Wl,-rpath,"$(field paths cudart_folder)" -o lab
  LD_LIBRARY_PATH="$build/lib" LD_PRELOAD=libwarplab-vgpu.so WARPLAB_VGPU_MODELS="$course/tools/vgpu/models" \
    WARPLAB_VGPU_MODEL="$course/tools/vgpu/models/gtx-970.json" ./lab --plan plan.json --record record.json
done
EOF
for ((round = 0; round < rounds; round++)); do
  WARPLAB_JOBS=1 grade few 1
  # Linux divides CPU time between sessions (autogroup), and each sandbox is its own session.
  timed hand setsid --wait bash by-hand.sh
  WARPLAB_JOBS=1 grade more $((1 + batch))
done
echo "Seconds for one submission, as means of $((rounds * batch)) (target: a ratio of 1.3)"
paste few more hand | awk -v count=$((rounds * batch)) -v rounds="$rounds" '
  { for (i = 1; i <= 2; i++) { few[i] += $i; graded[i] += $(i + 3) - $i; hand[i] += $(i + 6) } }
  END { for (i = 1; i <= 2; i++)
    printf "  %-4s grade %.2f, by hand %.2f, ratio %.2f; once for a class %.2f\n", i == 1 ? "wall" : "CPU",
      graded[i] / count, hand[i] / count, graded[i] / hand[i], few[i] / rounds - graded[i] / count }'

# The largest process is a compiler, so the command's own peak is read from /proc as it runs.
own_peak() {
  local process kib=0 now
  process=$1
  while now=$(awk '/^Name:/ && $2 != "warplab-grade" { print 0; exit } /^VmHWM:/ { print $2 }' \
    "/proc/$process/status" 2>/dev/null) && [[ -n $now ]]; do
    kib=$((now > kib ? now : kib))
    sleep 0.1
  done
  echo "$kib"
}

echo "Whole classes, $(bash "$course/tools/setup/jobs.sh") at a time (targets: 200 in 480 s and 900 s on two cores, memory flat)"
for class in {2,12}:{$((students / 10)),"$students"}; do
  count=${class#*:}
  rm -rf out pid whole
  # shellcheck disable=SC2016
  timed whole bash -c 'echo $$ >pid; exec "$@"' bash "$course/warplab" grade "class-$count" --out out \
    --labs "${class%:*}" --gpu gtx-970 &
  until [[ -s pid ]]; do sleep 0.01; done
  kib=$(own_peak "$(<pid)")
  wait $!
  awk -v lab="${class%:*}" -v count="$count" -v own="$kib" '{ printf "  lab %02d, %3d students: %.0f s, %.0f s of CPU; grade itself %.1f MiB, " \
    "the largest process %.0f MiB\n", lab, count, $1, $2, own / 1024, $3 / 1024 }' whole
done
