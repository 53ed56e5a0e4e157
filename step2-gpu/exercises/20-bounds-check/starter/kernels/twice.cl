// Doubles the first `count` values.
__kernel void twice(__global int* values, uint count) {
    size_t i = get_global_id(0);
    values[i] *= 2;
}
