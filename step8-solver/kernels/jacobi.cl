// The OpenCL version of jacobi.cu.

#define BLOCK_X 64
#define BLOCK_Y 4
#define ROWS 4

// OpenCL 1.2 has no atomic addition for floats.
void atomic_add_float(volatile __global float* total, float value) {
#ifdef __NV_CL_C_VERSION
    // NVIDIA's GPUs have an instruction for it, and their compiler accepts their assembly language, PTX.
    asm volatile("red.global.add.f32 [%0], %1;" : : "l"(total), "f"(value) : "memory");
#else
    // This takes the total out, and puts back the sum. If another work-group has put in a sum
    // meanwhile, that comes out and is added next. The usual loop on atomic_cmpxchg would let only
    // one of a GPU's many work-groups succeed in each round.
    while (value != 0) {
        float taken = atomic_xchg(total, 0.0f);
        value = atomic_xchg(total, taken + value);
    }
#endif
}

__kernel void jacobi(__global const float* restrict old, __global float* restrict next, int nx, int pitch,
                     int first, int end, int upwards, __global float* residuals, int slot) {
    int block_row = upwards ? get_num_groups(1) - 1 - get_group_id(1) : get_group_id(1);
    int top = first + ROWS * (block_row * BLOCK_Y + get_local_id(1));
    int x = 4 * get_global_id(0);
    float sum = 0;
    if (x < nx && top < end) {
        // All the loads start before the first is needed, so they wait for memory together.
        float4 rows[ROWS + 2];
#pragma unroll
        for (int row = 0; row < ROWS + 2; row++) {
            rows[row] = *(__global const float4*)&old[(size_t)min(top + row - 1, end) * pitch + x];
        }
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            if (top + row >= end) continue;
            size_t i = (size_t)(top + row) * pitch + x;
            float4 above = rows[row], here = rows[row + 1], below = rows[row + 2];
            float4 left = (float4)(old[i - 1], here.xyz), right = (float4)(here.yzw, old[i + 4]);
            float4 mean = 0.25f * ((left + right) + (above + below));
            float4 value = select((float4)(0), mean, x + (int4)(0, 1, 2, 3) < nx);
            *(__global float4*)&next[i] = value;
            sum += dot(value - here, value - here);
        }
    }

    // One thread adds up the work-group's sums. On a CPU, a tree's barriers would cost more than they save.
    __local float sums[BLOCK_X * BLOCK_Y];
    int thread = get_local_id(1) * BLOCK_X + get_local_id(0);
    sums[thread] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread == 0) {
        for (int other = 1; other < BLOCK_X * BLOCK_Y; other++) sum += sums[other];
        atomic_add_float(&residuals[slot], sum);
    }
}
