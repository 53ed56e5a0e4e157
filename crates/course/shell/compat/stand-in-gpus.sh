# shellcheck shell=bash
# The names that step2-gpu/exercises/stand-in-gpus/use.sh gave to released checks. Those are built for
# OpenCL and have only .cl kernels, so they cannot move to the simulator.

pick first_bus 16 240

# stand_in_gpus nvidia|amd COUNT [gpu-aware-mpi.c] [nodes.c]: as opencl_gpus, and the GPUs also keep their
# memory from the host, and run a kernel only once the host waits for it.
stand_in_gpus() {
  local files=("${@:3}")
  opencl_gpus "$1" "$2" ../compat/opencl-{memory,queue}.c "${files[@]/#gpu-aware-mpi.c/../compat/gpu-aware-mpi.c}"
}

bus_id() { opencl_bus_id "$1"; }
