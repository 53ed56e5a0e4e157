module load gcc
