#!/bin/bash
ranks=$1 value=$2
export OMP_NUM_THREADS=1
export OMPI_MCA_opal_cuda_support=1
mpirun -n "$ranks" ./sum "$value"
