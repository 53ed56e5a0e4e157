// Calls the runtime, and has no kernel.
#include <stdio.h>

extern "C" int hipGetDeviceCount(int*);

int main() {
    int count = 0;
    hipGetDeviceCount(&count);
    printf("%d GPUs\n", count);
}
