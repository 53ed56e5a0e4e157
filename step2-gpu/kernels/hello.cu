// For CUDA and HIP. `extern "C"` keeps the name as it is written, so the host can ask for it.
extern "C" __global__ void hello(int* greeted) {
    int thread = threadIdx.x;
    printf("Hello from device thread %d\n", thread);
    greeted[thread] = 1;
}
