# shellcheck shell=bash
# What the checks of compile lines, of RCCL and of step 7's builds share.

helpers=$(dirname "${BASH_SOURCE[0]}")

# Keeps what the learner's own modules have set from supplying a flag.
forget_search_paths() { unset CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH; }

# stand_in_hip PREFIX: installs HIP's header and runtime, for $STAND_IN_GPUS devices that are the CPU.
stand_in_hip() {
  mkdir -p "$1"
  cp -R "$helpers/rocm/include" "$1"
  shared_library "$1/lib/libamdhip64.so.6" -D__HIP_PLATFORM_AMD__ -I"$1/include" < "$helpers/rocm/hip.c"
}

# stand_in_rccl PREFIX: adds RCCL to that.
stand_in_rccl() {
  shared_library "$1/lib/librccl.so.1" -D__HIP_PLATFORM_AMD__ -I"$1/include" \
    -L"$1/lib" -lamdhip64 -Wl,-rpath,"\$ORIGIN" < "$helpers/rocm/rccl.c"
}

# Makes a ROCM_PATH that holds nothing but that RCCL, of a version that is drawn as $rccl_version.
stand_in_rccl_alone() {
  pick rccl_version 21000 22999
  export ROCM_PATH=$PWD/rocm
  # shellcheck disable=SC2154 # `pick` sets it
  shared_library "$ROCM_PATH/lib/librccl.so.1" -D__HIP_PLATFORM_AMD__ -I"$helpers/rocm/include" \
    -DNCCL_VERSION_CODE="$rccl_version" < "$helpers/rocm/rccl.c"
  # A real ROCm's module would put its own RCCL first.
  export LD_LIBRARY_PATH=$ROCM_PATH/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# Offers the real ROCm's clang as amdclang++, and to CMake as clang++. Debian calls it clang++-17 or the like.
use_rocm_clang() {
  local clang=$ROCM_ROOT/llvm/bin/clang++
  if [[ ! -x $clang ]]; then
    clang=$(HIPCC_VERBOSE=1 "$HIPCC" --offload-arch="$HIP_ARCH" --version | awk '/^hipcc-cmd:/ { print $2 }' | tr -d '"')
    mkdir llvm
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$clang" > llvm/clang++
    chmod +x llvm/clang++
    clang=$PWD/llvm/clang++
  fi
  stand_in amdclang++ <<< "exec ${clang@Q} \"\$@\""
  export HIPCXX=$clang CMAKE_PREFIX_PATH=$ROCM_ROOT${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
}

# gpu_code_in PROGRAM: prints the architectures that the program itself holds code for.
gpu_code_in() {
  local json pattern='"own_gpu_archs":\[([^]]*)\]'
  json=$("$BOOTCAMP" linkage --json "$1" | tr -d ' \n') || true
  [[ ! $json =~ $pattern ]] || echo "${BASH_REMATCH[1]//\"/}"
}

# expect_gpu_code PROGRAM ARCH...: the program itself holds machine code for each.
expect_gpu_code() {
  local held arch
  held=$(gpu_code_in "$1")
  echo "GPU code in $1: ${held:-none}"
  for arch in "${@:2}"; do
    grep -qw "$arch" <<< "$held" || fail "$1 holds no code for $arch, which the compute nodes have"
  done
}

# without_gpus HELPER...: hides any real GPU, so that a check ends alike on every machine.
without_gpus() { CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1 try "$@"; }

# expect_cpp_hello PROGRAM: step 2's C++ version starts, and gets as far as asking the real runtime for a GPU.
expect_cpp_hello() {
  without_gpus run "$1"
  expect_line "Hello from the CPU"
  expect_said hipGetDeviceCount "$1 did not ask the HIP runtime for a GPU"
  echo "That error is expected: the check lets the program see no GPU."
}

# The former name, which an instructor's exercises may still call.
expect_hello_twin() { expect_cpp_hello "$@"; }

# cmake_build [TARGET...]: configures the project in this folder, and builds it in build/.
cmake_build() {
  unset CMAKE_GENERATOR
  # CMake first tries out each compiler, and ROCm's is slow.
  limit=120 run cmake -S . -B build
  limit=120 run cmake --build build --parallel 2 --target "${@:-all}"
}
