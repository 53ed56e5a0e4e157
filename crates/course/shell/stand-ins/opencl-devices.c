// Shows PoCL's devices as a node's GPUs, which have bus ids and obey the visible-devices variables.
// The last of PoCL's devices stays a CPU.
#include "opencl.h"

enum { MOST_DEVICES = 16 };
static Handle devices[MOST_DEVICES];
static unsigned gpu_count;

// Answers one of OpenCL's queries, any of whose outputs may be null.
static int answer(const void* value, size_t size, size_t room, void* out, size_t* size_out) {
    if (out && room < size) return CL_INVALID_VALUE;
    if (out) memcpy(out, value, size);
    if (size_out) *size_out = size;
    return CL_SUCCESS;
}

static int list(const Handle* found, unsigned count, unsigned room, Handle* out, unsigned* count_out) {
    for (unsigned i = 0; out && i < count && i < room; i++) out[i] = found[i];
    if (count_out) *count_out = count;
    return count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

// Keeps the GPUs that `numbers` names. As in the vendors' runtimes, a bad number ends the list.
static unsigned keep(const char* numbers, Handle* gpus, unsigned count) {
    if (!numbers) return count;
    Handle kept[MOST_DEVICES];
    unsigned kept_count = 0;
    for (char* end; kept_count < count; numbers = end + (*end == ',')) {
        long number = strtol(numbers, &end, 10);
        if (end == numbers || number < 0 || number >= count) break;
        kept[kept_count++] = gpus[number];
    }
    memcpy(gpus, kept, kept_count * sizeof(Handle));
    return kept_count;
}

static unsigned visible_gpus(Handle* gpus) {
    memcpy(gpus, devices, sizeof devices);
    const char *cuda = getenv("CUDA_VISIBLE_DEVICES"), *hip = getenv("HIP_VISIBLE_DEVICES");
    if (strcmp(getenv("STAND_IN_VENDOR"), "amd") != 0) return keep(cuda, gpus, gpu_count);
    // HIP sits on top of ROCr, and numbers only what ROCr lets through.
    return keep(hip ? hip : cuda, gpus, keep(getenv("ROCR_VISIBLE_DEVICES"), gpus, gpu_count));
}

int clGetDeviceIDs(Handle platform, uint64_t type, unsigned room, Handle* out, unsigned* count_out) {
    Handle gpus[MOST_DEVICES];
    char letter = *(char*)platform;
    if (letter == 'c' && type & CL_DEVICE_TYPE_CPU) return list(&devices[gpu_count], 1, room, out, count_out);
    unsigned count = letter == 'g' && type & CL_DEVICE_TYPE_GPU ? visible_gpus(gpus) : 0;
    return list(gpus, count, room, out, count_out);
}

// A platform is a letter of STAND_IN_PLATFORMS: g has the GPUs, c has the CPU, and - has nothing.
int clGetPlatformIDs(unsigned room, Handle* out, unsigned* count_out) {
    Handle pocl, platforms[MOST_DEVICES];
    unsigned count;
    int code = REAL(clGetPlatformIDs)(1, &pocl, &count);
    if (code == CL_SUCCESS) code = REAL(clGetDeviceIDs)(pocl, CL_DEVICE_TYPE_CPU, MOST_DEVICES, devices, &count);
    if (code != CL_SUCCESS) return code;
    gpu_count = count - 1;

    char* letters = getenv("STAND_IN_PLATFORMS");
    for (count = 0; letters[count]; count++) platforms[count] = &letters[count];
    return list(platforms, count, room, out, count_out);
}

int clGetDeviceInfo(Handle device, unsigned query, size_t room, void* out, size_t* size_out) {
    unsigned number = 0;
    while (number < gpu_count && devices[number] != device) number++;
    if (number < gpu_count) {
        uint64_t type = CL_DEVICE_TYPE_GPU;
        uint32_t place[4] = {0, atoi(getenv("STAND_IN_FIRST_BUS")) + number, 0, 0};
        if (query == CL_DEVICE_TYPE) return answer(&type, sizeof type, room, out, size_out);
        if (query == CL_DEVICE_NAME) return answer("stand-in", sizeof "stand-in", room, out, size_out);
        if (query == CL_DEVICE_PCI_BUS_INFO_KHR) return answer(place, sizeof place, room, out, size_out);
    }
    return REAL(clGetDeviceInfo)(device, query, room, out, size_out);
}

Handle clCreateContext(const intptr_t* properties, unsigned count, const Handle* members, void* notify,
                       void* data, int* code) {
    // They name one of our platforms, which PoCL does not know.
    (void)properties;
    return REAL(clCreateContext)(NULL, count, members, notify, data, code);
}
