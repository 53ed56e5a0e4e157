// One time step, with a thread for each cell. The last work-group may have threads to spare.
__kernel void diffuse(__global const float* u, __global float* next, int cells, float rate) {
    size_t i = 1 + get_global_id(0);
    if (i <= cells) next[i] = u[i] + rate * (u[i - 1] - 2 * u[i] + u[i + 1]);
}
