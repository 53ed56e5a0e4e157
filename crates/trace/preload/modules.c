// The executable and the shared libraries: which one holds an address, and which one a symbol.
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <unistd.h>

#include "core.h"

struct module {
    uintptr_t address, bias;
    const char* name;
};

static bool holds(const struct dl_phdr_info* module, uintptr_t address) {
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr)* segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

static int find_module(struct dl_phdr_info* module, size_t size, void* data) {
    (void)size;
    struct module* wanted = data;
    if (!holds(module, wanted->address)) return 0;
    wanted->bias = module->dlpi_addr;
    if (!holds(module, (uintptr_t)find_module)) wanted->name = module->dlpi_name;
    return 1;
}

const char* module_name(uintptr_t address) {
    struct module module = {.address = address};
    dl_iterate_phdr(find_module, &module);
    return module.name;
}

static uintptr_t parse_hexadecimal(const char** text) {
    uintptr_t number = 0;
    for (; **text && strchr("0123456789abcdef", **text); ++*text)
        number = number * 16 + (**text <= '9' ? **text - '0' : **text - 'a' + 10);
    return number;
}

// The loader has no name for the executable, and a relative one is wrong after chdir. The kernel's
// list has lines such as `55d0-55d1 r-xp 00001000 fe:00 1234 /home/ada/heat`. The lock must be held.
static const char* mapped_path(uintptr_t address) {
    static char block[4096], line[PATH_MAX + 128];
    const char* path = NULL;
    size_t length = 0;
    int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (file < 0) return NULL;
    for (ssize_t bytes; !path && (bytes = read(file, block, sizeof block)) > 0;) {
        for (ssize_t i = 0; i < bytes && !path; i++) {
            if (block[i] != '\n') {
                if (length < sizeof line - 1) line[length++] = block[i];
                continue;
            }
            line[length] = '\0';
            length = 0;
            const char* rest = line;
            uintptr_t start = parse_hexadecimal(&rest);
            rest++;
            if (start <= address && address < parse_hexadecimal(&rest)) path = strchr(rest, '/');
        }
    }
    close(file);
    return path;
}

bool module_resolve(uintptr_t address, struct frame* frame) {
    static uint32_t modules;
    struct module module = {.address = address};
    dl_iterate_phdr(find_module, &module);
    if (!module.name) return false;

    uint64_t key = hash_bytes(hash_word(KEY_MODULE, module.bias), module.name, strlen(module.name));
    if (table_find(key) == 0) {
        lock();
        if (table_find(key) == 0) {
            const char* path = module.name[0] == '/' ? NULL : mapped_path(address);
            if (!path) path = module.name;
            if (entry_append(AREA_NAMES, ENTRY_MODULE, path, strlen(path), true)) table_add(key, ++modules);
        }
        unlock();
    }
    *frame = (struct frame){.address = address - module.bias, .module = table_find(key) - 1};
    return true;
}

struct nth_module {
    size_t to_skip;
    char name[PATH_MAX];
};

static int name_nth_module(struct dl_phdr_info* module, size_t size, void* data) {
    (void)size;
    struct nth_module* wanted = data;
    if (wanted->to_skip-- > 0) return 0;
    append_text(wanted->name, sizeof wanted->name, module->dlpi_name);
    return 1;
}

void* next_symbol(const char* name) {
    void* symbol = dlsym(RTLD_NEXT, name);
    // RTLD_NEXT misses a library that was opened with RTLD_LOCAL, as Python opens its extensions.
    // Each is opened outside dl_iterate_phdr, whose lock dlopen takes in the other order.
    for (size_t index = 1; !symbol; index++) {
        struct nth_module module = {.to_skip = index};
        if (!dl_iterate_phdr(name_nth_module, &module)) break;
        void* library = dlopen(module.name, RTLD_LAZY | RTLD_NOLOAD);
        if (!library) continue;
        symbol = dlsym(library, name);
        if (symbol && !module_name((uintptr_t)symbol)) symbol = NULL;
        // The library that has the symbol stays open, as the caller keeps its address.
        if (!symbol) dlclose(library);
    }
    dlerror();
    return symbol;
}
