#!/bin/sh
# Runs a ulpscope command as a Slurm array job, and merges its shards when they have ended.
#
#   submit.sh SHARDS FOLDER COMMAND...
#   submit.sh 8 run1 testfloat check vectors
#
# Every node must see FOLDER, and have ulpscope on its PATH. It prints the merge's job ID.
set -eu

if [ $# -lt 3 ] || ! [ "$1" -gt 0 ] 2>/dev/null; then
  echo "usage: $0 SHARDS FOLDER COMMAND..." >&2
  exit 2
fi
shards=$1 folder=$2 here=$(dirname "$0")
shift 2

# Without -p, so that an earlier run's shards are never taken for this one's.
mkdir "$folder"
logs=$(printf '%s\n' "$folder" | sed 's/%/%%/g') # --output takes a pattern

array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$logs/shard-%a.out" "$here/shard.sbatch" "$folder" "$@")

# Not afterok: the merge must also run when a shard fails or is killed, to say so.
sbatch --parsable --dependency="afterany:${array%%;*}" --output="$logs/merge.out" "$here/merge.sbatch" "$folder"
