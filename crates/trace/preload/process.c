// What the header says of the process: its rank, its clock, its phase and its exit.
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "core.h"

static uint64_t loaded_at;
static void (*next_exit)(int);

// It is kept here too, as the header of a frozen record reads as zeros.
static enum phase phase;

static uint64_t read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * SECOND + time.tv_nsec;
}

uint64_t record_now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

void sleep_for(uint64_t nanoseconds) {
    // Unlike nanosleep, the bare system call is no point at which a thread can be cancelled.
    syscall(SYS_nanosleep, &(struct timespec){nanoseconds / SECOND, nanoseconds % SECOND}, NULL);
}

bool read_text(const char* path, char* text, size_t size) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t bytes = file < 0 ? -1 : read(file, text, size - 1);
    if (file >= 0) close(file);
    text[bytes < 0 ? 0 : bytes] = '\0';
    return bytes >= 0;
}

uintptr_t read_safely(uintptr_t address, size_t bytes) {
    uintptr_t value = 0;
    struct iovec to = {&value, bytes}, from = {(void*)address, bytes};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == (ssize_t)bytes ? value : 0;
}

void append_text(char* text, size_t size, const char* more) {
    size_t length = strlen(text), added = strnlen(more, size - 1 - length);
    memcpy(text + length, more, added);
    text[length + added] = '\0';
}

void append_number(char* text, size_t size, uint64_t number) {
    char digits[21] = {0}, *first = digits + 20;
    do *--first = '0' + number % 10;
    while (number /= 10);
    append_text(text, size, first);
}

// Slurm's variable comes last, as the ranks that mpirun starts in an allocation inherit a wrong one.
static uint32_t launchers_rank(void) {
    static const char* const names[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK",       "PMIX_RANK",
                                        "MV2_COMM_WORLD_RANK",  "PALS_RANKID",    "FLUX_TASK_RANK",
                                        "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char* value = getenv(names[i]);
        if (value && *value >= '0' && *value <= '9') return atoi(value);
    }
    return NO_RANK;
}

// The monotonic clock starts anew at each boot, and in each time namespace.
static uint64_t clock_id(const char* host) {
    char boot[40];
    const char* name = read_text("/proc/sys/kernel/random/boot_id", boot, sizeof boot) ? boot : host;
    struct stat namespace = {0};
    stat("/proc/self/ns/time", &namespace);
    return hash_bytes(namespace.st_ino, name, strlen(name));
}

void process_describe(struct header* about) {
    struct utsname system;
    if (uname(&system) == 0) append_text(about->host, sizeof about->host, system.nodename);
    about->format = RECORD_FORMAT;
    about->pid = getpid();
    about->rank = launchers_rank();
    about->free_threads = NOT_COUNTED;
    about->first_dropped_call = UINT64_MAX;
    about->clock_id = clock_id(about->host);
    about->heartbeat = record_now();
    about->wall_clock_offset = read_clock(CLOCK_REALTIME) - about->heartbeat;
    about->started = loaded_at ? loaded_at : about->heartbeat;
}

void record_phase(enum phase next) {
    phase = next;
    if (file_open()) STORE(header->phase, next);
}

void record_rank(uint32_t rank, uint32_t world_size, uint32_t thread_level, const char* mpi_library) {
    if (!file_open()) return;
    header->mpi_library[0] = '\0';
    if (mpi_library) append_text(header->mpi_library, sizeof header->mpi_library, mpi_library);
    header->rank = rank;
    header->thread_level = thread_level;
    STORE(header->world_size, world_size);
    file_share_log(world_size);

    // A program that a rank starts is no part of the job. The value is emptied in place, because
    // unsetenv is not safe while other threads run.
    char* inherited = getenv("BOOTCAMP_RECORD");
    if (inherited) *inherited = '\0';
}

void record_clock(uint64_t time_here, uint64_t time_on_rank_0) {
    if (!file_open()) return;
    header->clock_offset = time_on_rank_0 - time_here;
    STORE(header->has_clock_offset, 1);
}

static void record_exit(int status, bool flushes) {
    if (!LOAD(header) || !file_is_own()) return;
    header->heartbeat = record_now();
    header->exit_status = status & 0xff;
    // MPI's own threads end a rank when they lose the launcher, which is not the program's doing.
    bool is_early = (phase == PHASE_INITIALIZED || phase == PHASE_FINALIZING) && !is_library_thread();
    if (is_early) {
        // The job may be ended while this process holds, and its output must not be lost.
        if (flushes) fflush(NULL);
        uint32_t stack = record_stack(NULL);
        record_incident(ENTRY_EXIT, &stack, sizeof stack);
    }
    STORE(header->has_exited, 1);
    file_flush();
    if (is_early && !is_inside_call()) record_hold_for_reader();
}

static void on_normal_exit(int status, void* unused) {
    (void)unused;
    record_exit(status, true);
}

// Without these two, a process that skips its exit handlers would seem to have been killed.
EXPORTED void _exit(int status) {
    record_exit(status, false);
    // A sanitizer has its own, which sets the status.
    if (next_exit) next_exit(status);
    for (;;) syscall(SYS_exit_group, status);
}

EXPORTED void _Exit(int status) {
    _exit(status);
}

// Exit handlers run in reverse order. This one is registered before the program starts, so it runs
// after every atexit handler and static destructor that might still call MPI_Finalize.
__attribute__((constructor)) static void watch_for_exit(void) {
    loaded_at = record_now();
    next_exit = dlsym(RTLD_NEXT, "_exit");
    on_exit(on_normal_exit, NULL);
}
