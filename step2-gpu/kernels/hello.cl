// The OpenCL version of hello.cu.
__kernel void hello(__global int* greeted) {
    int thread = get_local_id(0);
    printf("Hello from device thread %d\n", thread);
    greeted[thread] = 1;
}
