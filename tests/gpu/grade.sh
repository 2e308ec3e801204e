#!/usr/bin/env bash
# Grades a small class on this machine's GPU, in each sandbox that the machine allows. One kernel never
# ends and one faults. Each loses its steps, and those after them must still pass. Needs a configured
# build, and no libarchive.
#
#   tests/gpu/grade.sh [BWRAP [GPU]]
set -euo pipefail

course=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
export WARPLAB_BUILD_DIR=${WARPLAB_BUILD_DIR:-$course/build/student}
if [[ -n ${1:-} ]]; then WARPLAB_BWRAP=$(readlink -f "$1") && export WARPLAB_BWRAP; fi
gpu=${2:-real}
warplab=$WARPLAB_BUILD_DIR/bin/warplab
scratch=$(mktemp -d)
course_mode=$(stat -c %a "$course")
build_mode=$(stat -c %a "$WARPLAB_BUILD_DIR")
trap 'chmod "$course_mode" "$course"; chmod "$build_mode" "$WARPLAB_BUILD_DIR"; rm -rf "$scratch"' EXIT
cmake --build "$WARPLAB_BUILD_DIR" --target warplab >/dev/null

cd "$scratch"
lab=02-count-sms-and-warps
source=count_sms_and_warps.cu
mkdir -p class/{1-endless-kernel,2-illegal-address,3-starter,4-honest}
for fault in 1-endless-kernel 2-illegal-address; do
  patch --quiet --output="class/$fault/$source" "$course/solutions/$lab/$source" \
    "$course/tests/mistakes/$lab/fault-${fault#?-}.patch"
done
cp "$course/tests/starters/$lab/$source" class/3-starter
cp "$course"/solutions/{02,04,12}-*/*.cu class/4-honest

# grade SANDBOX LABS
grade() {
  local start=$SECONDS status=0
  printf '\n=== --sandbox %s\n' "$1"
  "$warplab" grade class --out "$1" --sandbox "$1" --gpu "$gpu" --labs "$2" --time-limit 4 2>&1 |
    grep -v '] building ' || status=$?
  echo "Status $status after $((SECONDS - start)) s"
  ((status == 1)) && grep -q '^3-starter,0,[0-9]*,fail,' "$1/grades.csv" &&
    (($(grep -c '^[12]-[a-z-]*,4\.5,[0-9]*,partial,' "$1/grades.csv") == 2)) &&
    grep -E '^4-honest,([0-9]+),\1,pass,' "$1/grades.csv" &&
    { [[ $2 != *12 ]] || grep -m1 'Bound by' "$1/feedback/4-honest.html"; } &&
    grep -hE '"(name|virtual|driver|kind)"' "$1"/students/[12]-*/runs/$lab/run.json | paste -s | tr -s ' \t' ' '
}

echo "Linux $(uname -r), user $(id -u)"
verdicts=()
"$warplab" doctor >doctor.txt 2>/dev/null || true
if ! grep -q 'bubblewrap works' doctor.txt; then
  sed -n '/bubblewrap/,/^$/p' doctor.txt
  verdicts+=("bubblewrap: UNAVAILABLE on this machine")
elif grade bubblewrap 2,4,12; then
  verdicts+=("bubblewrap: passed")
else
  verdicts+=("bubblewrap: FAILED")
fi
if ((EUID == 0)); then
  chmod o-rwx "$course" "$WARPLAB_BUILD_DIR" # Until this script ends.
  if grade user 2,12; then verdicts+=("user: passed"); else verdicts+=("user: FAILED"); fi
fi
# That tells a fault of the sandboxes from one of grading.
if [[ ${verdicts[*]} != *passed* ]]; then
  if grade none 2; then verdicts+=("only without a sandbox does it work"); fi
fi
printf '%s\n' "" "${verdicts[@]}"
[[ ${verdicts[*]} == *passed* && ${verdicts[*]} != *FAILED* ]]
