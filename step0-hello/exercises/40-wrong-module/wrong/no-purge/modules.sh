module load gcc/12.2.0
