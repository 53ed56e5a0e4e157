amdclang++ -x hip --offload-arch="$GPU_ARCH" hello.cpp -o hello \
  -L"$ROCM_LIB_DIR" -Wl,-rpath,"$ROCM_LIB_DIR" -lamdhip64
