# shellcheck shell=bash disable=SC2154 # `pick` sets rccl_version
# Makes a ROCM_PATH that holds nothing but a stand-in for RCCL, of version $rccl_version.

pick rccl_version 21000 22999
export ROCM_PATH=$PWD/rocm
shared_library "$ROCM_PATH/lib/librccl.so.1" -DVERSION="$rccl_version" < "${BASH_SOURCE[0]%/*}/rccl.c"
# A real ROCm's module would put its own RCCL first.
export LD_LIBRARY_PATH=$ROCM_PATH/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
