// Records a fatal signal, with the stack at which it struck.
//
// MPIs and language runtimes install handlers of their own, and some programs recover from a fault.
// So ours stays installed, and stands in front of whichever handler the process has asked for.
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "record.h"

enum { ENTRY_CRASH = INCIDENT_ENTRIES };

struct crash {
    int32_t signal, code;
    uint64_t address;
    uint32_t stack, padding;
};

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};

// The handlers of these libraries only print a backtrace, and never recover.
static const char* const reporters[] = {"/libopen-pal", "/libmpi", "/libucs", "/libgfortran",
                                        "/libpsm",      "/libinfinipath", "/libfabric"};

// What the process has asked for, by signal.
static struct {
    struct sigaction action;
    bool is_watched, may_recover;
} wanted[NSIG];

static int real_sigaction(int signal, const struct sigaction* action, struct sigaction* old) {
    static int (*real)(int, const struct sigaction*, struct sigaction*);
    if (!real) real = dlsym(RTLD_NEXT, "sigaction");
    return real(signal, action, old);
}

static bool may_recover(const struct sigaction* action) {
    if (action->sa_handler == SIG_DFL) return false;
    Dl_info library;
    if (!dladdr((void*)action->sa_handler, &library) || !library.dli_fname) return true;
    for (size_t i = 0; i < sizeof reporters / sizeof *reporters; i++) {
        if (strstr(library.dli_fname, reporters[i])) return false;
    }
    return true;
}

static void record_crash(const siginfo_t* info, void* context) {
    // A reporter ends by raising the signal again, which is no second crash.
    static bool has_crashed;
    if (!__atomic_exchange_n(&has_crashed, true, __ATOMIC_SEQ_CST)) {
        struct crash crash = {.signal = info->si_signo, .code = info->si_code};
        // Only a signal from the kernel has an address.
        if (info->si_code > 0) crash.address = (uintptr_t)info->si_addr;
        crash.stack = record_stack(context);
        record_incident(ENTRY_CRASH, &crash, sizeof crash);
    }
    record_hold_for_reader();
}

static void on_signal(int signal, siginfo_t* info, void* context) {
    stop_unwinding();
    if (signal == SIGBUS && info->si_code > 0 && record_has_faulted(info->si_addr)) return;
    int saved_errno = errno;
    struct sigaction action = wanted[signal].action;
    // A handler that gives up restores the default action. The signal then comes again, and is recorded.
    if (!wanted[signal].may_recover) record_crash(info, context);
    if (action.sa_flags & SA_RESETHAND) {
        wanted[signal].action.sa_handler = SIG_DFL;
        wanted[signal].may_recover = false;
    }
    errno = saved_errno;
    if (action.sa_handler == SIG_DFL) {
        real_sigaction(signal, &action, NULL);
        raise(signal);
    } else if (action.sa_flags & SA_SIGINFO) {
        action.sa_sigaction(signal, info, context);
    } else {
        action.sa_handler(signal);
    }
}

static int install(int signal, const struct sigaction* action) {
    wanted[signal].action = *action;
    wanted[signal].may_recover = may_recover(action);
    if (action->sa_handler == SIG_IGN) return real_sigaction(signal, action, NULL);
    struct sigaction ours = *action;
    ours.sa_sigaction = on_signal;
    ours.sa_flags = (ours.sa_flags | SA_SIGINFO | SA_ONSTACK) & ~SA_RESETHAND;
    return real_sigaction(signal, &ours, NULL);
}

static bool is_watched(int signal) { return signal > 0 && signal < NSIG && wanted[signal].is_watched; }

EXPORTED int sigaction(int signal, const struct sigaction* action, struct sigaction* old) {
    if (!is_watched(signal)) return real_sigaction(signal, action, old);
    struct sigaction before = wanted[signal].action;
    int result = action ? install(signal, action) : 0;
    if (old) *old = before;
    return result;
}

// glibc's `signal` does not go through the `sigaction` above, and gfortran's runtime uses it.
EXPORTED sighandler_t signal(int number, sighandler_t handler) {
    static sighandler_t (*real)(int, sighandler_t);
    if (!real) real = dlsym(RTLD_NEXT, "signal");
    if (!is_watched(number)) return real(number, handler);
    sighandler_t before = wanted[number].action.sa_handler;
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    return install(number, &action) == 0 ? before : SIG_ERR;
}

// Before it aborts, UCX restores the default action by a route that bypasses the two wrappers above.
EXPORTED void abort(void) {
    struct sigaction current;
    if (real_sigaction(SIGABRT, NULL, &current) == 0 && current.sa_sigaction != on_signal)
        install(SIGABRT, &current);
    ((void (*)(void))dlsym(RTLD_NEXT, "abort"))();
    __builtin_unreachable();
}

__attribute__((constructor)) static void watch_fatal_signals(void) {
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++) {
        int number = fatal_signals[i];
        struct sigaction current;
        if (real_sigaction(number, NULL, &current) != 0) continue;
        wanted[number].is_watched = install(number, &current) == 0;
    }
}
