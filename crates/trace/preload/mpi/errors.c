// Records MPI's errors, and MPI_Abort.
//
// Wherever the program has MPI_ERRORS_ARE_FATAL or a handler of its own, MPI has one of ours that records
// the error first. With MPI_ERRORS_RETURN, the wrapper records it.
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "calls.h"

// A program may provoke errors in a loop, and they must not use up the room for incidents.
enum { MAX_RETURNED_ERRORS = 16 };

static MPI_Errhandler fatal_handler;
static atomic_bool has_fatal_handler;
static _Thread_local bool are_errors_ignored;
// The error that this thread is in the program's own handler for.
static _Thread_local int handled_error = MPI_SUCCESS;

void ignore_errors(bool should_ignore) { are_errors_ignored = should_ignore; }

static const char* class_name(int code) {
#define CLASS(name) {MPI_ERR_##name, "MPI_ERR_" #name}
    static const struct {
        int class;
        const char* name;
    } classes[] = {CLASS(BUFFER),   CLASS(COUNT),   CLASS(TYPE),   CLASS(TAG),       CLASS(COMM),
                   CLASS(RANK),     CLASS(REQUEST), CLASS(ROOT),   CLASS(GROUP),     CLASS(OP),
                   CLASS(TOPOLOGY), CLASS(DIMS),    CLASS(ARG),    CLASS(TRUNCATE),  CLASS(INTERN),
                   CLASS(PENDING),  CLASS(KEYVAL),  CLASS(NO_MEM), CLASS(IN_STATUS), CLASS(INFO),
                   CLASS(WIN),      CLASS(SIZE),    CLASS(DISP),   CLASS(RMA_SYNC),  CLASS(RMA_RANGE),
                   CLASS(FILE),     CLASS(IO),      CLASS(ACCESS), CLASS(AMODE),     CLASS(NO_SUCH_FILE)};
    int class = MPI_ERR_OTHER;
    INNER(Error_class)(code, &class);
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if (classes[i].class == class) return classes[i].name;
    }
    return "MPI_ERR_OTHER";
}

static void record_error(int code, uint32_t stack, bool is_fatal) {
    struct error_entry error = {.stack = stack, .is_fatal = is_fatal};
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    INNER(Error_string)(code, text, &length);
    snprintf(error.class_name, sizeof error.class_name, "%s", class_name(code));
    snprintf(error.text, sizeof error.text, "%.*s", (int)sizeof error.text - 1, text);
    record_incident(ENTRY_MPI_ERROR, &error, sizeof error);
}

void record_returned_error(int code, uint32_t stack) {
    static atomic_uint stacks[MAX_RETURNED_ERRORS], count;
    unsigned known = count;
    if (known >= MAX_RETURNED_ERRORS || !is_mpi_running) return;
    for (unsigned i = 0; i < known; i++) {
        if (stacks[i] == stack) return;
    }
    stacks[count++ % MAX_RETURNED_ERRORS] = stack;
    record_error(code, stack, false);
}

// Open MPI passes a handler the name of the failed function, and MPICH a null pointer.
#define EXTRA_ARGUMENT(last)                           \
    ({                                                 \
        va_list more;                                  \
        va_start(more, last);                          \
        const char* extra = va_arg(more, const char*); \
        va_end(more);                                  \
        extra;                                         \
    })

static void handle_fatal_error(MPI_Comm* comm, int* code, ...) {
    if (are_errors_ignored) return;
    record_error(*code, record_stack(NULL), true);
    record_hold_for_reader();
    MPI_Comm_errhandler_function* open_mpi_handler = next_symbol("ompi_mpi_errors_are_fatal_comm_handler");
    if (open_mpi_handler) open_mpi_handler(comm, code, EXTRA_ARGUMENT(code), NULL);

    // With threads, MPICH 4.0 holds a lock here, and fails an assertion at the next call that needs it.
    // That ends the job too, but would not say why.
    char text[MPI_MAX_ERROR_STRING] = "";
    int level, length;
    INNER(Query_thread)(&level);
    INNER(Error_string)(*code, text, &length);
    if (level == MPI_THREAD_MULTIPLE) dprintf(STDERR_FILENO, "Fatal error in MPI: %s\n", text);
    INNER(Comm_set_errhandler)(*comm, MPI_ERRORS_ARE_FATAL);
    INNER(Comm_call_errhandler)(*comm, *code);
}

// A handler is told nothing of which one it is, so each of the program's needs a function of its own.
// Any more than these are passed to MPI as they are.
static MPI_Comm_errhandler_function* _Atomic own_handlers[4];

static void call_own_handler(int index, MPI_Comm* comm, int* code, const char* extra) {
    if (are_errors_ignored) return;
    record_returned_error(*code, record_stack(NULL));
    handled_error = *code;
    own_handlers[index](comm, code, extra, NULL);
    handled_error = MPI_SUCCESS;
}

#define PROXY(index)                                               \
    static void proxy_##index(MPI_Comm* comm, int* code, ...) {    \
        call_own_handler(index, comm, code, EXTRA_ARGUMENT(code)); \
    }
PROXY(0)
PROXY(1)
PROXY(2)
PROXY(3)

static MPI_Comm_errhandler_function* proxy_for(MPI_Comm_errhandler_function* function) {
    MPI_Comm_errhandler_function* const proxies[] = {proxy_0, proxy_1, proxy_2, proxy_3};
    for (size_t i = 0; function && i < sizeof proxies / sizeof *proxies; i++) {
        MPI_Comm_errhandler_function* known = NULL;
        if (function == proxies[i]) break;
        if (atomic_compare_exchange_strong(&own_handlers[i], &known, function) || known == function) {
            return proxies[i];
        }
    }
    return function;
}

DEFINE(Comm_create_errhandler, MPI_Comm_errhandler_function* function, MPI_Errhandler* handler) {
    return FORWARD(Comm_create_errhandler, is_mpi_running ? proxy_for(function) : function, handler);
}

static void replace_if_fatal(MPI_Comm comm) {
    MPI_Errhandler handler;
    INNER(Comm_get_errhandler)(comm, &handler);
    if (handler == MPI_ERRORS_ARE_FATAL) INNER(Comm_set_errhandler)(comm, fatal_handler);
    INNER(Errhandler_free)(&handler);
}

// New communicators inherit the handler.
void catch_fatal_errors(void) {
    if (INNER(Comm_create_errhandler)(handle_fatal_error, &fatal_handler) != MPI_SUCCESS) return;
    has_fatal_handler = true;
    replace_if_fatal(MPI_COMM_WORLD);
#ifdef OPEN_MPI
    // MPICH uses the world's handler for MPI_COMM_SELF until that is given one, and programs rely on it.
    replace_if_fatal(MPI_COMM_SELF);
#endif
}

DEFINE(Comm_set_errhandler, MPI_Comm comm, MPI_Errhandler handler) {
    if (has_fatal_handler && handler == MPI_ERRORS_ARE_FATAL) handler = fatal_handler;
    return FORWARD(Comm_set_errhandler, comm, handler);
}

DEFINE(Comm_get_errhandler, MPI_Comm comm, MPI_Errhandler* handler) {
    int result = FORWARD(Comm_get_errhandler, comm, handler);
    if (result != MPI_SUCCESS || !has_fatal_handler || *handler != fatal_handler) return result;
    // The program will free what it gets, so MPI must have counted that reference.
    INNER(Errhandler_free)(handler);
    INNER(Comm_set_errhandler)(comm, MPI_ERRORS_ARE_FATAL);
    INNER(Comm_get_errhandler)(comm, handler);
    return INNER(Comm_set_errhandler)(comm, fatal_handler);
}

// It may be called inside another call, so the incident is recorded even if the call is not.
DEFINE(Abort, MPI_Comm comm, int code) {
    static atomic_flag has_aborted = ATOMIC_FLAG_INIT;
    struct mpi_call call;
    BEGIN(&call, Abort);
    if (!atomic_flag_test_and_set(&has_aborted)) {
        // In the program's own error handler, the fault is the error.
        if (handled_error != MPI_SUCCESS) record_error(handled_error, record_stack(NULL), true);
        else record_incident(ENTRY_MPI_ABORT, &code, sizeof code);
        record_hold_for_reader();
    }
    return end_call(&call, FORWARD(Abort, comm, code));
}
