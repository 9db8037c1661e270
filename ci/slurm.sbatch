#!/bin/sh
# A template: verifies across nodes, then measures strong and weak scaling. Submit it from the checkout, after
# `make MPICC=...` with the MPI that srun starts. A rank takes the GPU of its place in the node.
#SBATCH --job-name=eulermark
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=00:20:00
set -eu

backend=${BACKEND:-cuda}
srun build/eulermark verify forward-step blast3d --steps 20 --backend "$backend" --junit "verify-$SLURM_JOB_ID.xml"
srun build/eulermark scale bench3d --backend "$backend" --json "scale-$SLURM_JOB_ID.json"
