// Tells the program's threads from those of MPI, a GPU's runtime and this library.
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core.h"

// A stack overflow leaves no room for a signal handler, so each thread gets a second stack.
enum { HANDLER_STACK_BYTES = 256 * KIB, MAX_LIBRARY_THREADS = 1024 };

// These start threads also in calls that are not recorded.
static const char* const runtimes[] = {
    "libmpi.",    "libmpich.",  "libmpi_gnu",  "libmpi_cray", "libopen-pal.",   "libopen-rte.",
    "libpmix.",   "libucs.",    "libfabric.",  "libpsm2.",    "libcuda.",       "libcudart.",
    "libnvidia-", "libnccl.",   "libamdhip64", "libamdocl64", "libhsa-runtime", "librccl.",
    "libpocl",    "libOpenCL.", "libigdrcl.",  "libze_",      NULL,
};

static __thread bool is_library;
static __thread void* handler_stack;
static pid_t library_threads[MAX_LIBRARY_THREADS];

bool is_library_thread(void) {
    return is_library;
}

bool is_library_thread_id(pid_t id) {
    for (size_t i = 0; i < MAX_LIBRARY_THREADS; i++)
        if (LOAD(library_threads[i]) == id) return true;
    return false;
}

static void replace_library_thread(pid_t old, pid_t new) {
    for (size_t i = 0; i < MAX_LIBRARY_THREADS; i++)
        if (__sync_bool_compare_and_swap(&library_threads[i], old, new)) return;
}

static void add_handler_stack(void) {
    stack_t old;
    if (sigaltstack(NULL, &old) != 0 || !(old.ss_flags & SS_DISABLE)) return;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE;
    void* memory = mmap(NULL, HANDLER_STACK_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (memory == MAP_FAILED) return;
    sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = HANDLER_STACK_BYTES}, NULL);
    handler_stack = memory;
}

__attribute__((constructor)) static void prepare_main_thread(void) {
    add_handler_stack();
}

struct start {
    void* (*routine)(void*);
    void* argument;
    bool is_library;
};

// Its destructor runs however a thread ends: by a return, by pthread_exit or by being cancelled.
static pthread_key_t thread_end;
static __typeof__(pthread_create)* next_pthread_create;

static void end_thread(void* unused) {
    (void)unused;
    if (is_library) replace_library_thread(thread_id(), 0);
    if (handler_stack && sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0)
        munmap(handler_stack, HANDLER_STACK_BYTES);
}

static void* run_thread(void* data) {
    struct start start = *(struct start*)data;
    free(data);
    is_library = start.is_library;
    if (is_library) replace_library_thread(0, thread_id());
    else add_handler_stack();
    pthread_setspecific(thread_end, &is_library);
    return start.routine(start.argument);
}

static void prepare_for_threads(void) {
    next_pthread_create = dlsym(RTLD_NEXT, "pthread_create");
    pthread_key_create(&thread_end, end_thread);
}

static int create_thread(pthread_t* thread, const pthread_attr_t* attributes, struct start start) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_threads);
    struct start* copy = malloc(sizeof start);
    if (!copy) return EAGAIN;
    *copy = start;
    int error = next_pthread_create(thread, attributes, run_thread, copy);
    if (error) free(copy);
    return error;
}

EXPORTED int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*routine)(void*),
                            void* argument) {
    bool is_for_library = is_library || is_inside_call() || is_called_from(runtimes);
    return create_thread(thread, attributes, (struct start){routine, argument, is_for_library});
}

void start_own_thread(void* (*routine)(void*)) {
    // The new thread inherits this mask, so it takes none of the program's signals.
    sigset_t mask = block_signals();
    pthread_t thread;
    if (create_thread(&thread, NULL, (struct start){routine, NULL, true}) == 0) pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}
