#!/bin/bash
ranks=$1 value=$2
export OMP_NUM_THREADS=1
export MPICH_GPU_SUPPORT_ENABLED=1
mpirun -n "$ranks" ./sum "$value"
