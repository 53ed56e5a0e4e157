// Three times, a kernel fills 1 MiB and the host copies it back. There is no MPI.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

enum { COUNT = 1 << 18 };
static int values[COUNT];

int main(void) {
    const char* source = "kernel void fill(global int* to) { to[get_global_id(0)] = 7; }";
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL)) return 2;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 2;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "fill", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);

    size_t threads = COUNT;
    for (int step = 0; step < 3; step++) {
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, NULL, 0, NULL, NULL); // launch
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL); // copy
    }
    clFinish(queue);
    return values[COUNT - 1] != 7;
}
