#include <hip/hip_runtime_api.h>
#include <stdio.h>

int solver_compute_units(void);  // in libsolver, which makes the same HIP call

int main(void) {
    hipDeviceProp_t properties;
    if (hipGetDeviceProperties(&properties, 0) != 0) return 1;
    printf("The app sees %d compute units\n", properties.multiProcessorCount);
    printf("The solver sees %d compute units\n", solver_compute_units());
    return 0;
}
