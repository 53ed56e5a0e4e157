// The kernels of kernels.cu, for PoCL. A call that fails shows as a wrong result.
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>

#include "measure.h"

const char* SOURCE = R"(
kernel void stencil(global const float* in, global float* out, int side) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1) return;
    int i = y * side + x;
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
}

kernel void reduce(global const float* in, global float* sums) {
    local float partial[256];
    int thread = get_local_id(0);
    partial[thread] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (thread < stride) partial[thread] += partial[thread + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (thread == 0) sums[get_group_id(0)] = partial[0];
})";

int main() {
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, nullptr) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr)) {
        std::fputs("error: the first OpenCL platform has no CPU; point OCL_ICD_VENDORS at PoCL\n", stderr);
        return 1;
    }
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &SOURCE, nullptr, nullptr);
    clBuildProgram(program, 1, &device, "", nullptr, nullptr);

    std::vector<float> in = initial_cells(), out(CELLS), sums(BLOCKS);
    cl_mem device_in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * CELLS, in.data(), nullptr);
    cl_mem device_out = clCreateBuffer(context, 0, 4 * CELLS, nullptr, nullptr);
    cl_mem device_sums = clCreateBuffer(context, 0, 4 * BLOCKS, nullptr, nullptr);

    cl_kernel stencil = clCreateKernel(program, "stencil", nullptr);
    clSetKernelArg(stencil, 0, sizeof(cl_mem), &device_in);
    clSetKernelArg(stencil, 1, sizeof(cl_mem), &device_out);
    clSetKernelArg(stencil, 2, sizeof SIDE, &SIDE);
    measure("stencil", [&] {
        size_t mesh[] = {SIDE, SIDE}, block[] = {32, 8};
        clEnqueueNDRangeKernel(queue, stencil, 2, nullptr, mesh, block, 0, nullptr, nullptr);
        clFinish(queue);
    });

    cl_kernel reduce = clCreateKernel(program, "reduce", nullptr);
    clSetKernelArg(reduce, 0, sizeof(cl_mem), &device_in);
    clSetKernelArg(reduce, 1, sizeof(cl_mem), &device_sums);
    measure("reduction", [&] {
        size_t cells = CELLS, block = BLOCK;
        clEnqueueNDRangeKernel(queue, reduce, 1, nullptr, &cells, &block, 0, nullptr, nullptr);
        clFinish(queue);
    });

    clEnqueueReadBuffer(queue, device_out, CL_TRUE, 0, 4 * CELLS, out.data(), 0, nullptr, nullptr);
    clEnqueueReadBuffer(queue, device_sums, CL_TRUE, 0, 4 * BLOCKS, sums.data(), 0, nullptr, nullptr);
    verify(in, out, sums);
}
