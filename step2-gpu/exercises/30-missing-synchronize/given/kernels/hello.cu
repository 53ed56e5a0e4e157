extern "C" __global__ void hello(int ticket) {
    int thread = threadIdx.x;
    printf("Hello from device thread %d, ticket %d\n", thread, ticket + thread);
}
