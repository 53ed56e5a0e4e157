// The OpenCL version of count.cu.
__kernel void count(__global volatile float* values, int rounds) {
    for (int round = 0; round < rounds; round++) values[get_local_id(0)] += 1;
}
