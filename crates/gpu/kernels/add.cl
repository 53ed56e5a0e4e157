// One term of an allreduce. The first overwrites what `sum` held.
__kernel void add(__global float* sum, __global const float* term, int is_first) {
    size_t i = get_global_id(0);
    sum[i] = (is_first ? 0.0f : sum[i]) + term[i];
}
