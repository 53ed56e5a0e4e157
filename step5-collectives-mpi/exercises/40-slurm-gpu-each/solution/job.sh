#!/bin/bash
#SBATCH --nodes=1
#SBATCH --time=1
#SBATCH --gpus-per-task=1

srun ./program
