// A second file of GPU source.
__device__ int twice(int number) { return 2 * number; }
