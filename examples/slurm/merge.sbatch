#!/bin/bash
# Joins the shards in a folder: merge.sbatch FOLDER. The job's exit code is the verdict.
#SBATCH --job-name=ulpscope-merge
#SBATCH --time=0:10:00
set -u

exec ulpscope merge "$1"/shard-*.ulp -o "$1/merged.ulp" -o "$1/merged.html"
