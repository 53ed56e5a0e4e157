// The OpenCL version of fill.cu.
__kernel void fill(__global float* values, int count, int rank) {
    size_t i = get_global_id(0);
    if (i == 0) printf("Hello from the kernel of rank %d\n", rank);
    if (i < count) values[i] = 1.0f;
}
