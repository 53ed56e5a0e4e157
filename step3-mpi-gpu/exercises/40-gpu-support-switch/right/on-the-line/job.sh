#!/bin/bash
ranks=$1 value=$2
MPICH_GPU_SUPPORT_ENABLED=1 mpirun -n "$ranks" ./sum "$value"
