// Finds the name of a kernel of CUDA or HIP, and the pointers among its arguments.
//
// The runtime is asked at each launch, as it may give the handle of an unloaded kernel to another.
#include <stdlib.h>
#include <string.h>

#include "vendor.h"

// Adds each word of an argument that points into an allocation. So those in a struct or a lambda count.
static void add_pointers(struct work* work, uint32_t index, const char* argument, size_t bytes) {
    for (size_t at = 0; argument && at + sizeof(uint64_t) <= bytes; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, argument + at, sizeof word);
        if (word != 0 && work->pointer_count < MAX_KERNEL_POINTERS && allocation_find(word, NULL)) {
            work->pointers[work->pointer_count++] = (struct kernel_pointer){word, index, 0};
        }
    }
}

struct packed_arguments {
    const char* start;
    size_t bytes;
};

// `extra` holds pairs of a tag and a value, up to a tag that is neither of these.
static struct packed_arguments packed_arguments(void** extra) {
    enum { BUFFER_TAG = 1, SIZE_TAG = 2 };
    struct packed_arguments packed = {NULL, 0};
    for (; extra && ((uintptr_t)extra[0] == BUFFER_TAG || (uintptr_t)extra[0] == SIZE_TAG); extra += 2) {
        if ((uintptr_t)extra[0] == BUFFER_TAG) packed.start = extra[1];
        if ((uintptr_t)extra[0] == SIZE_TAG && extra[1]) packed.bytes = *(size_t*)extra[1];
    }
    return packed;
}

static void add_by_query(struct work* work, const struct launch* launch,
                         const struct kernel_queries* queries) {
    struct packed_arguments packed = packed_arguments(launch->extra);
    size_t offset, bytes;
    for (uint32_t index = 0; queries->parameter(launch->kernel, index, &offset, &bytes) == SUCCESS; index++) {
        if (launch->arguments) {
            add_pointers(work, index, launch->arguments[index], bytes);
        } else if (packed.start && offset + bytes <= packed.bytes) {
            add_pointers(work, index, packed.start + offset, bytes);
        }
    }
}

// One bit for each parameter that is a pointer, in a signature such as `void f<int>(int*, A<B, C>)`.
static uint64_t pointers_in_signature(const char* signature) {
    uint64_t pointers = 0;
    // It is read backwards, as what comes before the parameters may have brackets of its own.
    const char* end = strrchr(signature, ')');
    int depth = 0;
    for (const char* at = end; at && at >= signature; at--) {
        if (strchr(")>]}", *at)) depth++;
        if (depth == 1 && (*at == ',' || *at == '(')) {
            pointers = pointers << 1 | (end[-1] == '*');
            end = at;
        }
        if (strchr("(<[{", *at) && --depth == 0) break;
    }
    return pointers;
}

// HIP does not tell a kernel's parameters, but the name of one in C++ does. Returns false for other names.
static bool add_by_name(struct work* work, const struct launch* launch, const char* name) {
    enum { REMEMBERED = 4096, LONGEST_LIST = 63 };
    const uint64_t is_read = 1ull << LONGEST_LIST;
    static _Atomic uint64_t pointers_of[REMEMBERED];
    if (work->kernel >= REMEMBERED || !launch->arguments || strncmp(name, "_Z", 2) != 0) return false;
    if (!pointers_of[work->kernel]) {
        char* (*demangle)(const char*, char*, size_t*, int*) = next_symbol("__cxa_demangle");
        char* signature = demangle ? demangle(name, NULL, NULL, NULL) : NULL;
        if (!signature) return false;
        pointers_of[work->kernel] = pointers_in_signature(signature) | is_read;
        free(signature);
    }
    uint64_t pointers = pointers_of[work->kernel];
    for (uint32_t index = 0; index < LONGEST_LIST; index++) {
        if (pointers >> index & 1) add_pointers(work, index, launch->arguments[index], sizeof(handle));
    }
    return true;
}

// Fills in the kernel and its pointers. Returns false if its arguments cannot be read.
static bool describe(struct work* work, const struct launch* launch, const struct runtime* runtime) {
    const char* name = NULL;
    for (size_t i = 0; i < sizeof runtime->kernel_queries / sizeof *runtime->kernel_queries; i++) {
        const struct kernel_queries* queries = &runtime->kernel_queries[i];
        if (!queries->name || queries->name(&name, launch->kernel) != SUCCESS) continue;
        work->kernel = device_kernel_id(name);
        if (queries->parameter) add_by_query(work, launch, queries);
        return queries->parameter != NULL;
    }
    name = NULL;
    if (!runtime->kernel_queries[0].name && runtime->name_of_stub && runtime->name_of_function) {
        name = launch->is_stub ? runtime->name_of_stub(launch->kernel, launch->stream)
                               : runtime->name_of_function(launch->kernel);
    }
    work->kernel = device_kernel_id(name ? name : "an unnamed kernel");
    // A runtime that can name kernels, and does not know this one, is about to refuse the launch.
    return name ? add_by_name(work, launch, name) : runtime->kernel_queries[0].name != NULL;
}

static uint64_t volume(struct dim3 size) { return (uint64_t)size.x * size.y * size.z; }

void launch_kernel(struct gpu_call* call, const struct launch* launch) {
    struct work* work = &call->work;
    if (!launch->kernel || !find_stream(call, launch->stream, &work->stream)) return;
    work->is_kernel = true;
    work->threads = volume(launch->grid) * volume(launch->block);
    work->pointer_count = 0;
    if (!describe(work, launch, call->runtime)) {
        record_unfollowed(&call->call, "kernels whose parameters the GPU's runtime does not tell");
    }
    gpu_queue(call, call->runtime->launches_block);
}
