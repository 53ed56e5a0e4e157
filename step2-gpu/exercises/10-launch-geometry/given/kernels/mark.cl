__kernel void mark(__global int* marks, uint count) {
    size_t i = get_global_id(0);
    if (i < count) marks[i] = 1;
}
