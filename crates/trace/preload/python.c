// Reads this thread's Python frames, so that a call through mpi4py gets the script's line.
//
// CPython's own functions for this need its global lock, which mpi4py releases for each call. A
// thread's frames do not change while it is in C, so they are read directly, by each release's layout.
#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

#include "core.h"

enum { FIRST_MINOR = 8, MAX_NAME = 256, MAX_SKIPPED = 8 };

// Offsets in the structs of a 64-bit CPython, under their names there.
static const struct layout {
    // PyThreadState has the innermost frame, or in 3.11 and 3.12 a `cframe` that has it.
    size_t cframe, current_frame;
    // A frame has an `f_lasti` that counts in units of so many bytes, or since 3.11 an `instr_ptr`.
    size_t previous, code, position, f_lasti_unit, owner;
    size_t co_code_adaptive, co_filename, co_name;
    // The text of a string follows one of these two structs.
    size_t ascii_bytes, compact_bytes;
} layouts[] = {
    {0, 24, 24, 32, 104, 1, 0, 0, 104, 112, 48, 72},   // 3.8
    {0, 24, 24, 32, 104, 1, 0, 0, 104, 112, 48, 72},   // 3.9
    {0, 24, 24, 32, 96, 2, 0, 0, 104, 112, 48, 72},    // 3.10
    {56, 8, 48, 32, 56, 0, 69, 184, 112, 120, 48, 72},  // 3.11
    {56, 0, 8, 0, 56, 0, 70, 192, 112, 120, 40, 56},   // 3.12
    {0, 72, 8, 0, 56, 0, 70, 200, 112, 120, 40, 56},   // 3.13
    {0, 72, 8, 0, 56, 0, 74, 208, 112, 120, 40, 56},   // 3.14
};

// These are the same in all of them. A frame with a higher owner is the interpreter's own.
enum { OB_TYPE = 8, STRING_LENGTH = 16, STRING_STATE = 32, LAST_PYTHON_OWNER = 2, REFERENCE_TAG = 3 };

static const struct layout* layout;
static bool is_unknown_python;
static int (*is_initialized)(void);
static uintptr_t (*this_thread_state)(void);
static int (*line_at)(uintptr_t code, int offset);
static void* code_type;

__attribute__((constructor)) static void find_python(void) {
    const char* (*get_version)(void) = dlsym(RTLD_DEFAULT, "Py_GetVersion");
    if (get_version) {
        is_initialized = dlsym(RTLD_DEFAULT, "Py_IsInitialized");
        this_thread_state = dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState");
        line_at = dlsym(RTLD_DEFAULT, "PyCode_Addr2Line");
        code_type = dlsym(RTLD_DEFAULT, "PyCode_Type");
        const char* version = get_version();
        size_t index = strncmp(version, "3.", 2) == 0 ? (size_t)atoi(version + 2) - FIRST_MINOR : SIZE_MAX;
        is_unknown_python = index >= sizeof layouts / sizeof *layouts || strstr(version, "free-threading") ||
                            !is_initialized || !this_thread_state || !line_at || !code_type;
        if (!is_unknown_python) layout = &layouts[index];
    }
    // The program must not find our error in its own next call of dlerror.
    dlerror();
}

bool python_is_unknown(void) {
    return is_unknown_python;
}

// A signal can come while a frame is half made.
static uintptr_t peek(uintptr_t address, size_t bytes, bool is_interrupted) {
    if (is_interrupted) return read_safely(address, bytes);
    uintptr_t value = 0;
    memcpy(&value, (void*)address, bytes);
    return value;
}

static uintptr_t follow(uintptr_t object, size_t field, bool is_interrupted) {
    return object ? peek(object + field, sizeof object, is_interrupted) : 0;
}

size_t python_frames(struct python_frame frames[PYTHON_FRAMES], bool is_interrupted) {
    if (!layout || !is_initialized()) return 0;
    uintptr_t holder = this_thread_state();
    if (layout->cframe) holder = follow(holder, layout->cframe, is_interrupted);
    uintptr_t frame = follow(holder, layout->current_frame, is_interrupted);
    size_t count = 0;
    for (size_t seen = 0; frame && count < PYTHON_FRAMES && seen < PYTHON_FRAMES + MAX_SKIPPED;
         seen++, frame = follow(frame, layout->previous, is_interrupted)) {
        if (layout->owner && peek(frame + layout->owner, 1, is_interrupted) > LAST_PYTHON_OWNER) continue;
        uintptr_t code = follow(frame, layout->code, is_interrupted) & ~(uintptr_t)REFERENCE_TAG;
        if (follow(code, OB_TYPE, is_interrupted) != (uintptr_t)code_type) continue;
        uintptr_t position = follow(frame, layout->position, is_interrupted);
        intptr_t offset = layout->f_lasti_unit ? (int32_t)position * (intptr_t)layout->f_lasti_unit
                                               : (intptr_t)(position - code - layout->co_code_adaptive);
        frames[count++] = (struct python_frame){code, follow(code, layout->co_filename, is_interrupted),
                                                follow(code, layout->co_name, is_interrupted), offset};
    }
    return count;
}

// Writes a string as UTF-8, cut to `size` bytes with its zero. Returns the place after that.
static char* write_string(char* place, size_t size, uintptr_t string) {
    uint32_t state = peek(string + STRING_STATE, sizeof state, false);
    size_t width = state >> 2 & 7, length = follow(string, STRING_LENGTH, false);
    bool is_compact = state >> 5 & 1, is_ascii = state >> 6 & 1;
    uintptr_t characters = string + (is_ascii ? layout->ascii_bytes : layout->compact_bytes);
    const char* last = place + size - 5;
    for (size_t i = 0; is_compact && i < length && place <= last; i++) {
        uint32_t character = peek(characters + i * width, width, false);
        int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
        *place++ = (more ? 0xff80 >> more : 0) | character >> 6 * more;
        while (more-- > 0) *place++ = 0x80 | (character >> 6 * more & 0x3f);
    }
    *place = '\0';
    return place + 1;
}

bool python_resolve(const struct python_frame* python, struct frame* frame) {
    static char names[PATH_MAX + MAX_NAME];
    static uint32_t codes;
    int line = line_at(python->code, python->offset);
    if (line <= 0) return false;
    lock();
    size_t bytes = write_string(write_string(names, PATH_MAX, python->file), MAX_NAME, python->name) - names;
    uint64_t key = hash_bytes(KEY_CODE, names, bytes);
    if (table_find(key) == 0 && entry_append(AREA_NAMES, ENTRY_PYTHON_CODE, names, bytes, false))
        table_add(key, ++codes);
    unlock();
    *frame = (struct frame){.address = line, .module = table_find(key) - 1, .is_python = true};
    return true;
}
