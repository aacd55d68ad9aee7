#!/bin/bash
# One task of the array: shard.sbatch FOLDER COMMAND...
#SBATCH --job-name=ulpscope-shard
#SBATCH --cpus-per-task=1
#SBATCH --time=1:00:00
set -u

folder=$1
shift

# The flags go before any "--", after which nan fuzz has the program's own command.
command=()
while [[ $# -gt 0 && $1 != -- ]]; do
  command+=("$1")
  shift
done
ulpscope "${command[@]}" --shard auto --save "$folder/shard-$SLURM_ARRAY_TASK_ID.ulp" "$@"

# Fail (1) and inconclusive (3) are results, and the merge gives the verdict.
status=$?
[[ $status == 1 || $status == 3 ]] || exit $status
