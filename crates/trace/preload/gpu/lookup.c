// Hands out the wrappers to a program that looks up the vendors' functions while it runs.
//
// Preloading replaces only the symbols that the loader binds. CUDA's runtime, which nvcc links statically,
// opens the driver with dlopen and asks dlsym for its way in. So dlsym itself is replaced.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

#include "vendor.h"

typedef void* dlsym_function(void* library, const char* name);

#if defined(__x86_64__)
#define FIRST_GLIBC "GLIBC_2.2.5"
#else
#define FIRST_GLIBC "GLIBC_2.17"
#endif

static dlsym_function* real_dlsym(void) {
    static dlsym_function* _Atomic found;
    if (!found) found = dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC);
    return found;
}

void* library_at(void* address) {
    Dl_info info;
    return dladdr(address, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

void* library_function(void* library, const char* name) {
    void* address = library ? real_dlsym()(library, name) : NULL;
    // The program must not find this failure in dlerror.
    if (!address) dlerror();
    return address;
}

void* real_function(struct entry_point* entry) {
    if (!entry->real) entry->real = next_symbol(entry->symbol);
    return entry->real;
}

static struct entry_point* entry_point_named(const char* name) {
    FOR_EACH_ENTRY_POINT(each) {
        if (!(*each)->is_fetched && strcmp((*each)->symbol, name) == 0) return *each;
    }
    return NULL;
}

// dlsym, for the name of a wrapped function.
static void* find_wrapper(void* library, const char* name) {
    struct entry_point* entry = entry_point_named(name);
    void* found = real_dlsym()(library, name);
    if (found == entry->wrapper) {
        // A program that asks whether a GPU's library is loaded must not take this one for it.
        // The second search fails, and leaves the message that dlerror is to give.
        if (!real_function(entry)) found = real_dlsym()(RTLD_NEXT, name);
    } else if (found && library != RTLD_DEFAULT && library_at(found)) {
        // The wrapper serves one library. A second copy of that library is left as it is.
        void* real = NULL;
        if (atomic_compare_exchange_strong(&entry->real, &real, found) || real == found) {
            found = entry->wrapper;
        }
    }
    if (found) dlerror();
    return found;
}

// The linker puts these at the two ends of this library's code.
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));

// The function that is to answer a call of dlsym from `caller`.
__attribute__((used)) dlsym_function* choose_dlsym(void* library, const char* name, const char* caller) {
    bool is_ours = caller >= __ehdr_start && caller < __etext;
    return !is_ours && library != RTLD_NEXT && entry_point_named(name) ? find_wrapper : real_dlsym();
}

// glibc's dlsym reads its return address, to know which library RTLD_NEXT and RTLD_DEFAULT start from.
// So it must be jumped to and not called, which C cannot promise.
__asm__(
    ".pushsection .text\n"
    ".globl dlsym\n"
    ".type dlsym, %function\n"
    ".p2align 4\n"
    "dlsym:\n"
    ".cfi_startproc\n"
#if defined(__x86_64__)
    "endbr64\n"
    "mov (%rsp), %rdx\n"
    "sub $24, %rsp\n"
    ".cfi_adjust_cfa_offset 24\n"
    "mov %rdi, (%rsp)\n"
    "mov %rsi, 8(%rsp)\n"
    "call choose_dlsym\n"
    "mov (%rsp), %rdi\n"
    "mov 8(%rsp), %rsi\n"
    "add $24, %rsp\n"
    ".cfi_adjust_cfa_offset -24\n"
    "jmp *%rax\n"
#elif defined(__aarch64__)
    "hint 34\n"  // This is `bti c`, in a form that old assemblers know.
    "stp x29, x30, [sp, -32]!\n"
    ".cfi_adjust_cfa_offset 32\n"
    ".cfi_rel_offset x30, 8\n"
    "stp x0, x1, [sp, 16]\n"
    "mov x2, x30\n"
    "bl choose_dlsym\n"
    "mov x16, x0\n"
    "ldp x0, x1, [sp, 16]\n"
    "ldp x29, x30, [sp], 32\n"
    ".cfi_restore x30\n"
    ".cfi_adjust_cfa_offset -32\n"
    "br x16\n"
#else
#error "debug and profile run on x86-64 and aarch64"
#endif
    ".cfi_endproc\n"
    ".size dlsym, . - dlsym\n"
    ".popsection\n");
