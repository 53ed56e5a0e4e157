# shellcheck shell=bash disable=SC2154 # `pick` sets rccl_version
# The names that step2-gpu/exercises/build-helpers/stage.sh gave to released checks, on top of today's helpers.
# A check that names one of the first three needs the simulator: see src/compat.rs.

declare -n STAND_IN_GPUS=BOOTCAMP_SIMULATED_GPUS

# stand_in_hip PREFIX: installs HIP's header and runtime, for $STAND_IN_GPUS devices.
stand_in_hip() {
  mkdir -p "$1/lib"
  cp -RL "$SIMULATED_ROCM/include" "$1"
  cp -L "$SIMULATED_ROCM/lib/libamdhip64.so.6" "$1/lib"
  ln -s libamdhip64.so.6 "$1/lib/libamdhip64.so"
  export STAND_IN_GPUS=${STAND_IN_GPUS:-0}
}

# stand_in_rccl PREFIX: adds RCCL to that.
stand_in_rccl() {
  cp -L "$SIMULATED_ROCM/lib/librccl.so.1" "$1/lib"
  ln -s librccl.so.1 "$1/lib/librccl.so"
}

# Makes a ROCM_PATH whose RCCL takes host memory, and has a version that is drawn as $rccl_version.
stand_in_rccl_alone() {
  local shell=$COURSE/crates/course/shell layers=$PWD/.rccl
  local flags=(-D__HIP_PLATFORM_AMD__ -I"$SIMULATED_ROCM/include" -L"$SIMULATED_ROCM/lib" "-Wl,--no-as-needed" -ldl)
  pick rccl_version 21000 22999
  export ROCM_PATH=$PWD/rocm STAND_IN_GPUS=8
  shared_library "$layers/libfailing.so" "${flags[@]}" -lrccl < "$shell/stand-ins/failing-rccl.c"
  shared_library "$layers/libon-host.so" "${flags[@]}" -L"$layers" -lfailing -lamdhip64 \
    -DDRAWN_VERSION="$rccl_version" < "$shell/compat/rccl-on-host.c"
  # To the linker a library may be a script. This one names the layers, from the top down.
  mkdir -p "$ROCM_PATH/lib"
  echo "INPUT(\"$layers/libon-host.so\" \"$layers/libfailing.so\" \"$SIMULATED_ROCM/lib/librccl.so\")" > "$ROCM_PATH/lib/librccl.so"
  export LD_LIBRARY_PATH=$layers:$SIMULATED_ROCM/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

expect_hello_twin() { expect_cpp_hello "$@"; }
