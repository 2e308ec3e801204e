#!/usr/bin/env bash
# Runs shellcheck, mypy, clang-format and clang-tidy on the files named, or on all.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Named files are linted one by one. The whole tree is linted as a unity build, which reads the
# libraries' headers once for each target. The static analyzer looks into the sources that a file
# includes only if its path has "UnifiedSource" in it.
export commands=build/lint/commands
unity=(-DCMAKE_UNITY_BUILD=OFF)
if (($# == 0)); then
  commands=build/lint/UnifiedSources
  unity=(-C .ci/unity.cmake)
fi
cmake -S . -B $commands "${unity[@]}" -DWARPLAB_WERROR=ON >/dev/null

sources_in() { sed -n "s|^#include \"$PWD/\(.*\)\"$|\1|p" "$@"; }
export -f sources_in

# clang-tidy cannot read nvcc's entries in compile_commands.json, so CUDA files get clangd's flags.
tidy() {
  local file=$1 flags options=(--quiet --extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes="$nodes"})
  mapfile -t flags <$commands/clang/flags.txt
  case $file in
    *.cu | cmake/*)
      clang-tidy-22 "${options[@]}" "$file" -- "${flags[@]}" -I"labs/$(basename "$(dirname "$file")")"
      ;;
    *.cxx)
      local config
      config=$(dirname "$(sources_in "$file" | head -n 1)")
      until [[ -f $config/.clang-tidy ]]; do config=$(dirname "$config"); done
      clang-tidy-22 "${options[@]}" --config-file="$config/.clang-tidy" \
        --checks=-bugprone-suspicious-include -p "$commands" "$file"
      ;;
    *) clang-tidy-22 "${options[@]}" -p "$commands" "$file" ;;
  esac 2> >(grep -v ' generated' >&2)
}
export -f tidy

# The static analyzer takes most of the time. It explores each function up to a budget of nodes.
# Named files get its default budget, and the whole tree gets a smaller one.
whole_tree_nodes=${WARPLAB_ALL:+30000}
export nodes=$(($# > 0 ? 225000 : ${whole_tree_nodes:-8000}))
(($# > 0)) || mapfile -t files < <(git ls-files --cached --others --exclude-standard)
(($# == 0)) || files=("$@")
matching() { printf '%s\0' "${files[@]}" | grep -zE "$1" || true; }

matching '^(\.ci|benchmarks|notebooks)/.*\.py$' | xargs -0 -r /usr/bin/python3 -m mypy --strict --cache-dir build/mypy
matching '\.(sh|bash)$|^warplab$|^\.ci/run$|/run_autograder$' | xargs -0 -r shellcheck --external-sources
matching '\.(cu|cuh|cpp|hpp)$' | xargs -0 -r clang-format-22 --dry-run --Werror
# The starters are linted as their copies under labs/.
mapfile -t units < <(sed -n 's|^ *"file": "\(.*\.cxx\)".*|\1|p' $commands/compile_commands.json)
# shellcheck disable=SC2016
{
  ((${#units[@]} == 0)) || printf '%s\0' "${units[@]}"
  matching '\.(cu|cpp)$' | grep -zv '^tests/starters/' | grep -zvxFf <(sources_in /dev/null "${units[@]}") || true
} | xargs -0 -r -n 1 -P "$(nproc)" bash -c 'tidy "$1"' tidy
echo "Lint is clean."
