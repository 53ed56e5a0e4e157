#!/bin/bash
#SBATCH --nodes=1
#SBATCH --time=1
#SBATCH --gres=gpu:4

# shellcheck disable=SC2016 # each task has its own
srun bash -c 'CUDA_VISIBLE_DEVICES=$SLURM_LOCALID ./program'
