# shellcheck shell=bash disable=SC2154 # `pick` sets first_bus
# GPUs played by PoCL, for the checks of steps 2 to 5. They have bus ids, obey the visible-devices
# variables, keep their memory from the host, and run a kernel only once the host waits for it.

pick first_bus 16 240

# stand_in_gpus nvidia|amd COUNT [gpu-aware-mpi.c] [nodes.c]: ./program now runs on such a node.
# Call it after cargo_build. The top of each C file names the variables that steer it.
stand_in_gpus() {
  local built=$PWD/.stand-in
  mkdir "$built"
  (cd "${BASH_SOURCE[0]%/*}" &&
    cc -shared -fPIC ${MPI_INCLUDE:+"-I$MPI_INCLUDE"} devices.c memory.c queue.c "${@:3}" -o "$built/gpus.so" -ldl -pthread)
  unset CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES
  mv program "$built/"
  # Only the program gets the library: a launcher has no use for it. Nor has MPI's hwloc.
  cat > program << WRAPPER
#!/bin/sh
export STAND_IN_VENDOR=$1 STAND_IN_FIRST_BUS=$first_bus STAND_IN_PLATFORMS=\${STAND_IN_PLATFORMS:-g}
export POCL_DEVICES="$(printf 'pthread %.0s' $(seq "$2"))pthread" HWLOC_COMPONENTS=-opencl
# On this node, the system's own folder of drivers is empty.
case \$OCL_ICD_VENDORS in '' | /etc/*) export OCL_ICD_VENDORS=.stand-in ;; esac
LD_PRELOAD=.stand-in/gpus.so exec .stand-in/program "\$@"
WRAPPER
  chmod +x program
}

# bus_id NUMBER: prints the bus id of the node's GPU of that number.
bus_id() { printf '0000:%02x:00.0' $((first_bus + $1)); }
