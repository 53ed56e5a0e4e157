// An OpenCL kernel holds its arguments until it is launched. This file remembers those that are addresses.
#include <pthread.h>
#include <string.h>

#include "opencl.h"

enum { SLOTS = 4096, MAX_NAME = 1024 };

// A newer argument may take an older one's slot. That can hide a fault, and cannot invent one.
static struct argument {
    cl_kernel kernel;
    cl_uint index;
    const void* address;
} arguments[SLOTS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct argument* slot_of(cl_kernel kernel, cl_uint index) {
    uint64_t hash = (uint64_t)(uintptr_t)kernel * 0x9e3779b97f4a7c15 >> 40;
    return &arguments[(hash + index) % SLOTS];
}

static void set_address(cl_kernel kernel, cl_uint index, const void* address) {
    pthread_mutex_lock(&lock);
    struct argument* slot = slot_of(kernel, index);
    if (address || slot->kernel == kernel) *slot = (struct argument){kernel, index, address};
    pthread_mutex_unlock(&lock);
}

static const void* address_of(cl_kernel kernel, cl_uint index) {
    pthread_mutex_lock(&lock);
    struct argument found = *slot_of(kernel, index);
    pthread_mutex_unlock(&lock);
    return found.kernel == kernel && found.index == index ? found.address : NULL;
}

static cl_uint argument_count(cl_kernel kernel) {
    cl_uint count = 0;
    REAL(clGetKernelInfo)(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    return count;
}

// A driver need only tell this of a program that was built with -cl-kernel-arg-info.
static bool points_to_const(cl_kernel kernel, cl_uint index) {
    cl_bitfield flags = 0;
    REAL(clGetKernelArgInfo)(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof flags, &flags, NULL);
    return flags & CL_KERNEL_ARG_TYPE_CONST;
}

// A buffer object is passed as any other 8 bytes are. Its handle is an address on the heap, which a
// double's bits never resemble. A large integer that is mistaken for one only makes a finding less sure.
static const void* buffer_object_in(const void* value, size_t size) {
    uintptr_t handle = 0;
    if (value && size == sizeof handle) memcpy(&handle, value, size);
    return handle >= 1 << 22 && handle < (uintptr_t)1 << 56 ? (const void*)handle : NULL;
}

EXPORTED cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    cl_int code = REAL(clSetKernelArg)(kernel, index, size, value);
    if (code == CL_SUCCESS) set_address(kernel, index, buffer_object_in(value, size));
    return code;
}

EXPORTED cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* address) {
    cl_int code = REAL(clSetKernelArgSVMPointer)(kernel, index, address);
    if (code == CL_SUCCESS) set_address(kernel, index, address);
    return code;
}

EXPORTED cl_kernel clCloneKernel(cl_kernel kernel, cl_int* code) {
    cl_kernel clone = REAL(clCloneKernel)(kernel, code);
    cl_uint count = clone ? argument_count(clone) : 0;
    for (cl_uint index = 0; index < count; index++) set_address(clone, index, address_of(kernel, index));
    return clone;
}

void opencl_launch(struct call* call, cl_command_queue queue, cl_kernel kernel, uint64_t threads) {
    struct kernel_pointer pointers[MAX_KERNEL_POINTERS];
    size_t count = 0;
    cl_uint all = argument_count(kernel);
    for (cl_uint index = 0; index < all && count < MAX_KERNEL_POINTERS; index++) {
        uint64_t address = (uintptr_t)address_of(kernel, index);
        if (address) {
            pointers[count++] = (struct kernel_pointer){address, index, points_to_const(kernel, index)};
        }
    }
    char name[MAX_NAME];
    cl_int code = REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    uint32_t id = device_kernel_id(code == CL_SUCCESS ? name : "unnamed");
    device_launch(call, (uintptr_t)queue, id, threads, pointers, count);
}
