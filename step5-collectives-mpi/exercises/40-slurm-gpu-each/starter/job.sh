#!/bin/bash
#SBATCH --nodes=1
#SBATCH --time=1
#SBATCH --gres=gpu:1

srun ./program
