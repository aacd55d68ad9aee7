#!/bin/bash
# One task of the array: shard.sbatch FOLDER COMMAND...
#SBATCH --job-name=ulpscope-shard
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=1
#SBATCH --time=1:00:00
set -u

folder=$1
shift

# A job submitted from a shell under srun inherits this, and would take itself for one of that step's tasks.
unset SLURM_STEP_NUM_TASKS

# The flags go first, since the last words of nan fuzz are the program's own command.
ulpscope --shard auto --save "$folder/shard-$SLURM_ARRAY_TASK_ID.ulp" "$@"

# Fail (1) and inconclusive (3) are results, and the merge gives the verdict.
status=$?
[[ $status == 1 || $status == 3 ]] || exit $status
