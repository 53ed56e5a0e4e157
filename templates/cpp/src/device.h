// An OpenCL device with one queue, which runs its work in order.
#pragma once
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <string>
#include <vector>

#include "job.h"

// A call only returns an error code. CL/cl.h lists their names.
inline void check(cl_int code, const std::string& call) {
    if (code != CL_SUCCESS) fail((call + " returned " + std::to_string(code)).c_str());
}

// The GPUs of the first platform that has any, or else the first platform's other devices.
inline std::vector<cl_device_id> find_devices() {
    cl_uint count = 0;
    clGetPlatformIDs(0, nullptr, &count);  // With no driver, this fails and leaves the count at 0.
    std::vector<cl_platform_id> platforms(count);
    if (count > 0) check(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");

    const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    for (cl_device_type type : types) {
        for (cl_platform_id platform : platforms) {
            if (clGetDeviceIDs(platform, type, 0, nullptr, &count) != CL_SUCCESS || count == 0) continue;
            std::vector<cl_device_id> devices(count);
            check(clGetDeviceIDs(platform, type, count, devices.data(), nullptr), "clGetDeviceIDs");
            return devices;
        }
    }
    fail("OpenCL sees no device\n  fix: install your GPU's OpenCL driver, or PoCL for the CPU");
}

class Device {
  public:
    // Gives the ranks of a node its devices in turn.
    explicit Device(int local_rank) {
        std::vector<cl_device_id> devices = find_devices();
        id = devices[local_rank % devices.size()];
        cl_int code;
        context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, &code);
        check(code, "clCreateContext");
        queue = clCreateCommandQueue(context, id, 0, &code);
        check(code, "clCreateCommandQueue");
    }

    ~Device() {
        clReleaseCommandQueue(queue);
        clReleaseContext(context);
    }

    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    std::string description() const {
        char name[1024];
        cl_device_type type;
        check(clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name, name, nullptr), "clGetDeviceInfo");
        check(clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, nullptr), "clGetDeviceInfo");
        const char* kind = type & CL_DEVICE_TYPE_GPU ? "GPU" : type & CL_DEVICE_TYPE_CPU ? "CPU" : "device";
        return std::string("OpenCL ") + kind + " (" + name + ")";
    }

    // Compiles `source` for this device, and returns the kernel called `name`.
    cl_kernel compile(const char* source, const char* name) const {
        cl_int code;
        cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, &code);
        check(code, "clCreateProgramWithSource");
        if (clBuildProgram(program, 1, &id, "", nullptr, nullptr) != CL_SUCCESS) {
            size_t size = 0;
            clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
            std::string log(size, '\0');
            clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
            fail(("the kernel did not compile:\n" + log).c_str());
        }
        cl_kernel kernel = clCreateKernel(program, name, &code);
        check(code, "clCreateKernel");
        clReleaseProgram(program);  // The kernel keeps it alive.
        return kernel;
    }

    cl_mem allocate(size_t count) const {
        cl_int code;
        cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(float), nullptr, &code);
        check(code, "clCreateBuffer");
        return buffer;
    }

    // Both copies wait for the kernels that are already queued. `start` counts floats.
    void upload(cl_mem to, size_t start, const float* from, size_t count) const {
        check(clEnqueueWriteBuffer(queue, to, CL_TRUE, start * sizeof(float), count * sizeof(float),
                                   from, 0, nullptr, nullptr), "clEnqueueWriteBuffer");
    }

    void download(float* to, cl_mem from, size_t start, size_t count) const {
        check(clEnqueueReadBuffer(queue, from, CL_TRUE, start * sizeof(float), count * sizeof(float),
                                  to, 0, nullptr, nullptr), "clEnqueueReadBuffer");
    }

    // Queues `kernel` on at least `count` threads, and returns at once.
    // The arguments must have the types of its parameters: no compiler checks that.
    template <typename... Arguments>
    void launch(cl_kernel kernel, size_t count, const Arguments&... arguments) const {
        cl_uint index = 0;
        (check(clSetKernelArg(kernel, index++, sizeof arguments, &arguments), "clSetKernelArg"), ...);
        const size_t group = 256, threads = (count + group - 1) / group * group;
        check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &threads, &group, 0, nullptr, nullptr),
              "clEnqueueNDRangeKernel");
    }

  private:
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
};
