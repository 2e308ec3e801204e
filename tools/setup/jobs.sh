#!/usr/bin/env bash
# Prints the number of parallel compile jobs: one per core, limited by memory.
#
#   jobs.sh [MemAvailable | MemTotal]
set -euo pipefail

# The peak memory of the largest compiler process, plus a margin; see docs/measurements.md.
job_mib=600
max_jobs=16
system=${WARPLAB_SYSTEM_ROOT:-}

if [[ ${WARPLAB_JOBS:-} =~ ^[1-9][0-9]{0,3}$ ]]; then
  echo "$WARPLAB_JOBS"
  exit
fi

jobs=$(nproc)
at_most() { jobs=$(($1 < jobs ? $1 : jobs)); }
at_most $max_jobs

if [[ -r $system/proc/meminfo ]]; then
  while read -r field kib _; do
    if [[ $field == "${1:-MemAvailable}:" ]]; then at_most $((kib / 1024 / job_mib)); fi
  done <"$system/proc/meminfo"
fi
# In a container, meminfo describes the whole host.
for limit in "$system"/sys/fs/cgroup/{memory.max,memory/memory.limit_in_bytes}; do
  if [[ -r $limit ]] && read -r bytes <"$limit" && [[ $bytes =~ ^[0-9]{1,18}$ ]]; then
    at_most $((bytes / 1024 / 1024 / job_mib))
  fi
done
echo $((jobs < 1 ? 1 : jobs))
