// What the watchdog finds out about the program's threads: which could still make a call, and where
// each one is.
#include <dirent.h>
#include <errno.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>

#include "core.h"

enum { MAX_PROGRAM_THREADS = 4096, MAX_SAMPLES = 32 };

// Only the watchdog uses this list. The main thread comes first, as the kernel lists it first.
static pid_t threads[MAX_PROGRAM_THREADS];

// Returns how many there are, or 0 if they cannot all be listed.
static size_t list_threads(bool with_libraries) {
    DIR* folder = opendir("/proc/self/task");
    if (!folder) return 0;
    size_t count = 0;
    bool has_found_self = false;
    for (struct dirent* entry; count < MAX_PROGRAM_THREADS && (entry = readdir(folder));) {
        pid_t id = atoi(entry->d_name);
        has_found_self |= id == thread_id();
        if (id <= 0 || id == thread_id()) continue;
        if (with_libraries || !is_library_thread_id(id)) threads[count++] = id;
    }
    closedir(folder);
    // The numbers in /proc are those of another PID namespace if this thread is not among them.
    return has_found_self && count < MAX_PROGRAM_THREADS ? count : 0;
}

static void read_thread_file(pid_t id, const char* name, char* text, size_t size) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/%s", id, name);
    read_text(path, text, size);
}

// Only the main thread is still listed after it has ended.
static bool has_main_thread_ended(void) {
    char status[128];
    read_thread_file(getpid(), "stat", status, sizeof status);
    const char* end_of_name = strrchr(status, ')');
    return end_of_name && strncmp(end_of_name, ") Z", 3) == 0;
}

bool is_only_watchdog_left(void) {
    // The folder's links are one for each thread, and two more.
    struct stat folder;
    return stat("/proc/self/task", &folder) == 0 && folder.st_nlink == 2 + 2 && has_main_thread_ended();
}

// Whether it waits with no timeout for another thread of this process: in pthread_join, on a lock, or
// idle in a pool such as OpenMP's.
static bool is_parked(pid_t id, size_t count) {
    char text[128];
    read_thread_file(id, "syscall", text, sizeof text);
    long number;
    unsigned long operation, value, timeout;
    if (sscanf(text, "%ld %*x %lx %lx %lx", &number, &operation, &value, &timeout) != 4) return false;
    int command = operation & FUTEX_CMD_MASK;
    bool waits = number == SYS_futex && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET);
    if (!waits || timeout != 0) return false;
    // Another process can wake a futex that is not private. That of pthread_join holds a thread's id.
    bool is_join = false;
    for (size_t i = 0; i < count; i++) is_join |= (uint32_t)value == (uint32_t)threads[i];
    return is_join || operation & FUTEX_PRIVATE_FLAG;
}

static uint64_t cpu_time(pid_t id) {
    // This is how pthread_getcpuclockid numbers a thread's clock.
    struct timespec time = {0};
    clock_gettime(~(unsigned)id << 3 | 6, &time);
    return (uint64_t)time.tv_sec * SECOND + time.tv_nsec;
}

// A timer's signal handler could wake a thread.
static bool has_timer(void) {
    char timers[8] = "";
    read_text("/proc/self/timers", timers, sizeof timers);
    struct itimerval alarm;
    return *timers || (getitimer(ITIMER_REAL, &alarm) == 0 && timerisset(&alarm.it_value));
}

// With no thread in a call, 0 means that the process will never run again. So the libraries' threads
// count too then, as one of them could still call the program back.
uint32_t count_free_threads(bool is_in_call) {
    static uint64_t parked_before;
    size_t count = list_threads(!is_in_call);
    if (count == 0) return NOT_COUNTED;
    uint32_t free_threads = 0;
    uint64_t parked = 0;
    for (size_t i = 0; i < count && (is_in_call || free_threads == 0); i++) {
        pid_t id = threads[i];
        if (is_thread_inside_call(id) || (id == getpid() && has_main_thread_ended())) continue;
        if (is_parked(id, count)) parked = hash_word(hash_word(parked, id), cpu_time(id));
        else free_threads++;
    }
    // Threads that wake each other can each be seen asleep, but not twice with the same CPU time.
    bool has_run = parked != 0 && parked != parked_before;
    parked_before = parked;
    return free_threads == 0 && (has_run || (!is_in_call && has_timer())) ? 1 : free_threads;
}

static size_t answers;

static void take_sample(int signal, siginfo_t* info, void* context) {
    (void)signal, (void)info;
    static size_t samples;
    int error = errno;
    if (!is_inside_call() && ADD(samples, 1) < MAX_SAMPLES) {
        uint32_t stack = record_stack(context);
        record_incident(ENTRY_SAMPLE, &stack, sizeof stack);
    }
    ADD(answers, 1);
    // The job is about to be ended. Until then the thread stays where the record says that it is,
    // though the signal has cut short any sleep that it was in.
    sleep_for(10ull * SECOND);
    errno = error;
}

// Takes a real-time signal that the program does not use. Returns 0 if there is none.
static int claim_signal(void) {
    struct sigaction ours = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    for (int signal = SIGRTMAX - 2; signal >= SIGRTMIN; signal--) {
        struct sigaction old;
        if (sigaction(signal, NULL, &old) != 0 || old.sa_handler != SIG_DFL) continue;
        if (sigaction(signal, &ours, NULL) == 0) return signal;
    }
    return 0;
}

// A thread that blocks the signal is not waited for.
static bool takes_signal(pid_t id, int signal) {
    char status[4096];
    read_thread_file(id, "status", status, sizeof status);
    const char* blocked = strstr(status, "SigBlk:");
    return !blocked || !(strtoull(blocked + strlen("SigBlk:"), NULL, 16) >> (signal - 1) & 1);
}

// Interrupts some threads, and waits for those that can answer.
static void interrupt(const pid_t* ids, size_t count, int signal) {
    size_t expected = LOAD(answers);
    for (size_t i = 0; i < count; i++) {
        bool will_answer = takes_signal(ids[i], signal) && !(ids[i] == getpid() && has_main_thread_ended());
        if (syscall(SYS_tgkill, getpid(), ids[i], signal) == 0 && will_answer) expected++;
    }
    for (int waits = 0; waits < 500 && LOAD(answers) < expected; waits++) sleep_for(2 * MILLISECOND);
}

void sample_threads(void) {
    size_t count = list_threads(false);
    int signal = claim_signal();
    if (signal == 0) return;
    interrupt(&(pid_t){getpid()}, 1, signal);
    if (count > 0) interrupt(threads + 1, count - 1, signal);
}
