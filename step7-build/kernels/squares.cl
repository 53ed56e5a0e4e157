// The OpenCL version of squares.cu.
__kernel void squares(__global int* values) {
    int i = get_global_id(0);
    values[i] = i * i;
}
