// OpenCL's shared virtual memory, and the calls by which the host waits for the device.
#include "opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void* opencl_function(void* _Atomic* address, const char* name) {
    if (!*address) *address = next_symbol(name);
    if (!*address) {
        // Without this library, the loader would have ended the program with the same complaint.
        fprintf(stderr, "symbol lookup error: undefined symbol: %s\n", name);
        _Exit(127);
    }
    return *address;
}

// Only the errors by which drivers report a kernel's fault need a name.
static const char* error_name(cl_int code) {
    switch (code) {
        case -5: return "CL_OUT_OF_RESOURCES";
        case -14: return "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST";
        case -36: return "CL_INVALID_COMMAND_QUEUE";
        default: return "";
    }
}

cl_int opencl_end(struct call* call, cl_int code, uint64_t bytes) {
    if (code != CL_SUCCESS) device_error(call, code, error_name(code));
    opencl_collect_times();
    call_end(call, bytes);
    return code;
}

EXPORTED void* clSVMAlloc(cl_context context, cl_bitfield flags, size_t size, cl_uint alignment) {
    struct call call;
    BEGIN_OR_PASS_ON(&call, clSVMAlloc, (context, flags, size, alignment));
    void* memory = REAL(clSVMAlloc)(context, flags, size, alignment);
    if (memory) device_allocate(&call, (uintptr_t)memory, size, flags & CL_MEM_SVM_FINE_GRAIN_BUFFER);
    call_end(&call, 0);
    return memory;
}

EXPORTED void clSVMFree(cl_context context, void* memory) {
    static struct function function = {"clSVMFree", LAYER_DEVICE, 0};
    struct call call;
    bool is_recorded = CALL_BEGIN(&call, &function);
    if (is_recorded) device_free(&call, (uintptr_t)memory);
    REAL(clSVMFree)(context, memory);
    if (is_recorded) call_end(&call, 0);
}

EXPORTED cl_int clFinish(cl_command_queue queue) {
    struct call call;
    BEGIN_OR_PASS_ON(&call, clFinish, (queue));
    device_synchronize(&call, SCOPE_STREAM, (uintptr_t)queue);
    return opencl_end(&call, REAL(clFinish)(queue), 0);
}

EXPORTED cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    struct call call;
    BEGIN_OR_PASS_ON(&call, clWaitForEvents, (count, events));
    for (cl_uint i = 0; events && i < count; i++) {
        device_synchronize(&call, SCOPE_EVENT, (uintptr_t)events[i]);
    }
    return opencl_end(&call, REAL(clWaitForEvents)(count, events), 0);
}

// A query that finds the event complete tells the host as much as a wait does.
static void end_query(struct call* call, cl_event event, bool is_complete) {
    if (is_complete) {
        device_synchronize(call, SCOPE_EVENT, (uintptr_t)event);
        opencl_end(call, CL_SUCCESS, 0);
    } else {
        call_end_idle(call);
    }
}

cl_int clGetEventInfo(cl_event event, INFO_PARAMETERS) {
    if (what != CL_EVENT_COMMAND_EXECUTION_STATUS || !value) {
        return REAL(clGetEventInfo)(event, what, size, value, size_needed);
    }
    struct call call;
    BEGIN_OR_PASS_ON(&call, clGetEventInfo, (event, what, size, value, size_needed));
    cl_int code = REAL(clGetEventInfo)(event, what, size, value, size_needed);
    end_query(&call, event, code == CL_SUCCESS && *(cl_int*)value <= CL_COMPLETE);
    return code;
}

cl_int clGetEventProfilingInfo(cl_event event, INFO_PARAMETERS) {
    cl_command_queue queue = NULL;
    REAL(clGetEventInfo)(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL);
    if (opencl_hides_profiling(queue)) return CL_PROFILING_INFO_NOT_AVAILABLE;
    struct call call;
    BEGIN_OR_PASS_ON(&call, clGetEventProfilingInfo, (event, what, size, value, size_needed));
    cl_int code = REAL(clGetEventProfilingInfo)(event, what, size, value, size_needed);
    end_query(&call, event, code == CL_SUCCESS);
    return code;
}

EXPORTED cl_int clSetEventCallback(cl_event event, cl_int status, void (*callback)(cl_event, cl_int, void*),
                                   void* data) {
    struct call call;
    BEGIN_OR_PASS_ON(&call, clSetEventCallback, (event, status, callback, data));
    record_unfollowed(&call, "OpenCL's event callbacks");
    return opencl_end(&call, REAL(clSetEventCallback)(event, status, callback, data), 0);
}

// With one of these, the host can hold back queued work until MPI is done with its buffer.
EXPORTED cl_event clCreateUserEvent(cl_context context, cl_int* code) {
    struct call call;
    BEGIN_OR_PASS_ON(&call, clCreateUserEvent, (context, code));
    record_unfollowed(&call, "OpenCL's user events");
    cl_event event = REAL(clCreateUserEvent)(context, code);
    call_end(&call, 0);
    return event;
}

// An extension's commands are called through a pointer, and so pass no wrapper.
EXPORTED void* clGetExtensionFunctionAddressForPlatform(void* platform, const char* name) {
    void* address = REAL(clGetExtensionFunctionAddressForPlatform)(platform, name);
    static struct function function = {"clGetExtensionFunctionAddressForPlatform", LAYER_DEVICE, 0};
    struct call call;
    if (address && strncmp(name, "clEnqueue", strlen("clEnqueue")) == 0 && CALL_BEGIN(&call, &function)) {
        record_unfollowed(&call, "the commands of OpenCL's extensions");
        call_end(&call, 0);
    }
    return address;
}
