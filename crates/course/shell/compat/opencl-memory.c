// Gives device memory addresses that the host cannot follow, as a GPU's are.
#include <sys/mman.h>

#include "opencl-gpus.h"

static struct Allocation {
    char *address, *memory;
    size_t size;
    struct Allocation* next;
}* allocations;

void* behind(const void* address) {
    for (struct Allocation* each = allocations; each; each = each->next) {
        size_t offset = (uintptr_t)address - (uintptr_t)each->address;
        if (offset < each->size) return each->memory + offset;
    }
    return (void*)address;
}

void* clSVMAlloc(Handle context, uint64_t flags, size_t size, unsigned alignment) {
    char* memory = REAL(clSVMAlloc)(context, flags, size, alignment);
    if (!memory) return NULL;
    // Never unmapped, so that no later allocation gets the same address.
    char* address = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct Allocation* added = malloc(sizeof *added);
    if (address == MAP_FAILED || !added) abort();
    *added = (struct Allocation){address, memory, size, allocations};
    allocations = added;
    return address;
}

void clSVMFree(Handle context, void* address) { REAL(clSVMFree)(context, behind(address)); }

int clSetKernelArgSVMPointer(Handle kernel, unsigned index, const void* address) {
    return REAL(clSetKernelArgSVMPointer)(kernel, index, behind(address));
}

int clEnqueueSVMMemcpy(Handle queue, unsigned blocking, void* to, const void* from, size_t size,
                       unsigned wait_count, const Handle* waits, Handle* event) {
    release_kernels(queue);
    return REAL(clEnqueueSVMMemcpy)(queue, blocking, behind(to), behind(from), size, wait_count, waits, event);
}
