# shellcheck shell=bash
# shellcheck disable=SC2034 # setup.sh and run_autograder use these.
# What setup.sh and run_autograder share.

source=/autograder/source

# Students' code runs as another user, who needs the compiler and nothing in /autograder.
export WARPLAB_TOOLS_DIR=/opt/warplab
export TZDIR=$source/zoneinfo
umask 022
chmod 700 /autograder
cd "$source/course" || exit

# A container has 768 MB unless the instructor gives it more.
options=(--one --sandbox user --memory-limit 600)
while read -r gpu; do options+=(--gpu "$gpu"); done <"$source/gpus.txt"
if [[ -d $source/private ]]; then options+=(--private "$source/private"); fi
