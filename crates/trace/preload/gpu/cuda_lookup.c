// cuGetProcAddress, through which CUDA's runtime and NVIDIA's libraries get all of the driver's functions.
//
// They ask by a plain name and a version. The address that they get tells which symbol that is.
#include <pthread.h>
#include <string.h>

#include "vendor.h"

// ---- Wrappers for versions of the recorded calls that this library does not know ----

#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EACH_SPARE(X) EIGHT(X, 0) EIGHT(X, 01) EIGHT(X, 02) EIGHT(X, 03)
enum { SPARES = 32 };

static struct entry_point spares[SPARES];

// Each number is in octal.
#define DEFINE_SPARE(number) \
    static int spare_##number ANY_PARAMETERS { return PASS_ON(&spares[number]); }
EACH_SPARE(DEFINE_SPARE)

#define NAME_SPARE(number) spare_##number,
static void* const spare_wrappers[SPARES] = {EACH_SPARE(NAME_SPARE)};

// Such a version may wait for the device, so the record must say that it was called.
static void* wrap_unknown(void* real, const struct entry_point* known) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    size_t place = 0;
    pthread_mutex_lock(&lock);
    while (place < SPARES && spares[place].real && spares[place].real != real) place++;
    if (place < SPARES && !spares[place].real) {
        const char* what = known->unfollowed ? known->unfollowed : "this version of a call of CUDA";
        spares[place] = (struct entry_point){{known->function.name, LAYER_DEVICE, 0}, known->symbol,
                                             known->runtime, .unfollowed = what, .real = real};
    }
    pthread_mutex_unlock(&lock);
    return place < SPARES ? spare_wrappers[place] : real;
}

// ---- The look-up ----

// Whether `symbol` is `name` itself, or that with suffixes such as _v2 and _ptsz.
static bool is_version_of(const char* symbol, const char* name) {
    size_t length = strlen(name);
    return strncmp(symbol, name, length) == 0 && (symbol[length] == '\0' || symbol[length] == '_');
}

// What the program gets in place of the driver's function `real`.
static void* wrapper_for(const char* name, void* real, void* driver) {
    struct entry_point *version = NULL, *same = NULL;
    FOR_EACH_ENTRY_POINT(each) {
        if (!is_version_of((*each)->symbol, name)) continue;
        version = *each;
        if (library_function(driver, version->symbol) == real && !(same && same->is_fetched)) same = version;
    }
    if (same) same->real = real;
    if (same) return same->wrapper;
    return version && version->runtime ? wrap_unknown(real, version) : real;
}

// The first version has no `found`, and ignores it.
static int get_address(struct entry_point* entry, const char* name, void** function, int version,
                       uint64_t flags, void* found) {
    static void* _Atomic driver;
    int (*real)(const char*, void**, int, uint64_t, void*) = real_function(entry);
    if (!real) return NOT_FOUND;
    if (!driver) driver = library_at(real);
    int status = real(name, function, version, flags, found);
    if (status == SUCCESS && *function) *function = wrapper_for(name, *function, driver);
    return status;
}

EXPORTED int cuGetProcAddress(const char* name, void** function, int version, uint64_t flags);
EXPORTED int cuGetProcAddress_v2(const char* name, void** function, int version, uint64_t flags, void* found);
ENTRY_POINT(cuGetProcAddress, .symbol = "cuGetProcAddress");
ENTRY_POINT(cuGetProcAddress_v2, .symbol = "cuGetProcAddress_v2");

int cuGetProcAddress(const char* name, void** function, int version, uint64_t flags) {
    return get_address(&cuGetProcAddress_entry, name, function, version, flags, NULL);
}

int cuGetProcAddress_v2(const char* name, void** function, int version, uint64_t flags, void* found) {
    return get_address(&cuGetProcAddress_v2_entry, name, function, version, flags, found);
}
