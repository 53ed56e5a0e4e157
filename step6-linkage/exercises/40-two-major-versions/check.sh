unset LD_LIBRARY_PATH LD_RUN_PATH
pick units 60 304
# install_rocm RELEASE FIELDS: the struct's layout differs from one major version to the next.
install_rocm() {
  local prefix=opt/rocm-$1
  mkdir -p "$prefix/include/hip"
  cat > "$prefix/include/hip/hip_runtime_api.h" << C
typedef struct { int $2; } hipDeviceProp_t;
int hipGetDeviceProperties(hipDeviceProp_t* properties, int device);
C
  shared_library "$prefix/lib/libamdhip64.so.${1%%.*}" -I"$prefix/include" << C
#include <hip/hip_runtime_api.h>
int hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
    *properties = (hipDeviceProp_t){.multiProcessorCount = $units, .clockRate = 2100000, .maxThreadsPerBlock = 1024};
    return 0;
}
C
}
install_rocm 5.7.1 "clockRate, maxThreadsPerBlock, multiProcessorCount"
install_rocm 6.4.3 "multiProcessorCount, clockRate, maxThreadsPerBlock"
install_rocm 7.0.2 "clockRate, multiProcessorCount, maxThreadsPerBlock"
ln -s rocm-7.0.2 opt/rocm

vendors=$PWD/opt/rocm-6.4.3
shared_library solver/lib/libsolver.so -I"$vendors/include" -L"$vendors/lib" -lamdhip64 -Wl,-rpath,"$vendors/lib" << 'C'
#include <hip/hip_runtime_api.h>
int solver_compute_units(void) {
    hipDeviceProp_t properties;
    return hipGetDeviceProperties(&properties, 0) == 0 ? properties.multiProcessorCount : 0;
}
C

script build.sh
expect_program app
try run "$BOOTCAMP" linkage app
findings=$out
run ./app
[[ $findings != *rocm-version-mix* ]] || fail "app loads two versions of the HIP runtime"
expect_line "The app sees $units compute units"
expect_line "The solver sees $units compute units"
