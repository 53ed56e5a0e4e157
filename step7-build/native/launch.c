// launch.h for OpenCL. build.rs passes the kernel's text as KERNEL_SOURCE, for the driver to compile.
#define CL_TARGET_OPENCL_VERSION 120
#include "launch.h"

#include <CL/cl.h>
#include <stdio.h>

enum { MOST = 64 };

// Runs a statement that sets `code`. On a failure the program ends, and so nothing is released.
#define TRY(call, statement)            \
    statement;                          \
    if (code != CL_SUCCESS) {           \
        report->failed_call = call;     \
        report->code = code;            \
        return;                         \
    }

// Of the devices that match, takes the first GPU, or else the first.
static void choose(int platform, int device, cl_device_id* chosen, struct Report* report) {
    cl_int code;
    cl_platform_id platforms[MOST];
    cl_uint platform_count;
    TRY("clGetPlatformIDs", code = clGetPlatformIDs(MOST, platforms, &platform_count));

    for (int p = 0; p < (int)platform_count && p < MOST; p++) {
        cl_device_id devices[MOST];
        cl_uint device_count;
        // A driver may be installed for a card that this machine lacks.
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &device_count)) continue;
        for (int d = 0; d < (int)device_count && d < MOST; d++) {
            if ((platform >= 0 && p != platform) || (device >= 0 && d != device)) continue;
            cl_device_type type;
            char name[1024];
            TRY("clGetDeviceInfo", code = clGetDeviceInfo(devices[d], CL_DEVICE_TYPE, sizeof type, &type, NULL));
            if (*chosen && !(type & CL_DEVICE_TYPE_GPU)) continue;

            TRY("clGetDeviceInfo", code = clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL));
            const char* kind = type & CL_DEVICE_TYPE_GPU ? "GPU" : type & CL_DEVICE_TYPE_CPU ? "CPU" : "accelerator";
            snprintf(report->device, sizeof report->device, "OpenCL %s %d:%d (%.200s)", kind, p, d, name);
            *chosen = devices[d];
            if (type & CL_DEVICE_TYPE_GPU) return;
        }
    }
    TRY("clGetDeviceIDs", code = *chosen ? CL_SUCCESS : CL_DEVICE_NOT_FOUND);
}

void run_squares(int platform, int device, int* values, int count, struct Report* report) {
    cl_device_id id = NULL;
    choose(platform, device, &id, report);
    if (report->failed_call) return;

    cl_int code;
    const char* source = KERNEL_SOURCE;
    size_t threads = count, bytes = count * sizeof(int);
    TRY("clCreateContext", cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, &code));
    TRY("clCreateCommandQueue", cl_command_queue queue = clCreateCommandQueue(context, id, 0, &code));
    TRY("clCreateProgramWithSource", cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code));
    TRY("clBuildProgram", code = clBuildProgram(program, 1, &id, "", NULL, NULL));
    TRY("clCreateKernel", cl_kernel kernel = clCreateKernel(program, "squares", &code));
    TRY("clCreateBuffer", cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, &code));
    TRY("clSetKernelArg", code = clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    TRY("clEnqueueNDRangeKernel", code = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, NULL, 0, NULL, NULL));
    TRY("clEnqueueReadBuffer", code = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, values, 0, NULL, NULL));

    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
