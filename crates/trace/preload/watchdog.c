// A thread that shows the reader that this process lives, and serves the reader's request.
//
// The reader keeps an empty file named `reader` in the folder. Before it ends the job, it makes that
// file longer, which works even on a full disk. Each process then samples its threads, and freezes
// its record.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>

#include "core.h"

enum reader { READER_ABSENT, READER_WATCHING, READER_ASKS_TO_FREEZE };

// Threads are counted when no call has started or ended for this long, and again at this interval.
enum { COUNTING_PERIOD = 150 * MILLISECOND };

static bool is_frozen, is_holding;

static enum reader look_for_reader(void) {
    char path[PATH_MAX] = "";
    append_text(path, sizeof path, record_folder());
    append_text(path, sizeof path, "/reader");
    // Only opening a file makes NFS ask its server whether the file has changed.
    int file = file_is_on_network() ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file >= 0) close(file);
    struct stat about;
    if (stat(path, &about) != 0) return READER_ABSENT;
    return about.st_size > 0 ? READER_ASKS_TO_FREEZE : READER_WATCHING;
}

bool reader_has_asked_to_freeze(void) {
    return look_for_reader() == READER_ASKS_TO_FREEZE;
}

// What the program has printed into a pipe would otherwise be lost when the job is ended.
static void flush_output(void) {
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    if (poll(&output, 1, 0) != 1 || output.revents != POLLOUT || ftrylockfile(stdout) != 0) return;
    fflush_unlocked(stdout);
    funlockfile(stdout);
}

static void freeze(void) {
    lock();
    if (!is_frozen) {
        header->heartbeat = record_now();
        STORE(header->is_frozen, 1);
        file_detach();
        file_flush();
        STORE(is_frozen, true);
    }
    unlock();
}

// A file server gets at most 2,000 heartbeats a second, however many ranks there are.
static uint64_t heartbeat_period(void) {
    if (!file_is_on_network()) return 50 * MILLISECOND;
    uint64_t period = (uint64_t)LOAD(header->world_size) * MILLISECOND / 2;
    return period < 250 * MILLISECOND ? 250 * MILLISECOND : period;
}

// The count is valid only as long as no call starts or ends, so it says when it was taken.
static void count_threads_if_stalled(uint64_t now) {
    static uint64_t last_progress, last_change;
    uint64_t started = LOAD(header->calls_started), ended = LOAD(header->calls_ended);
    if (started + ended != last_progress) {
        last_progress = started + ended;
        last_change = now;
    } else if (now - last_change >= COUNTING_PERIOD) {
        STORE(header->free_threads, count_free_threads(started != ended));
        STORE(header->free_threads_progress, last_progress);
        last_change = now;
    }
}

static void* watch(void* unused) {
    while (!reader_has_asked_to_freeze()) {
        // A program whose main thread has called pthread_exit ends with its last thread.
        if (is_only_watchdog_left()) return unused;
        uint64_t now = record_now(), period = heartbeat_period();
        count_threads_if_stalled(now);
        header->heartbeat_period = period;
        STORE(header->heartbeat, now);
        file_flush();
        sleep_for(period);
    }
    flush_output();
    // Where a failing process is, its incident has told already.
    if (!LOAD(is_holding)) sample_threads();
    freeze();
    return unused;
}

void watchdog_start(void) {
    start_own_thread(watch);
}

void record_hold_for_reader(void) {
    static uint64_t deadline;
    if (!file_is_own()) return;
    int error = errno;
    STORE(header->heartbeat, record_now());
    file_flush();
    if (LOAD(deadline) == 0) STORE(deadline, record_now() + 2ull * SECOND + 2 * heartbeat_period());
    if (!__atomic_exchange_n(&is_holding, true, __ATOMIC_ACQ_REL)) flush_output();
    // It holds on after the freeze, as the launcher would otherwise report it before it is ended.
    while (record_now() < LOAD(deadline)) {
        enum reader reader = look_for_reader();
        if (reader == READER_ABSENT) break;
        if (reader == READER_ASKS_TO_FREEZE) freeze();
        sleep_for(file_is_on_network() ? heartbeat_period() : 10 * MILLISECOND);
    }
    errno = error;
}
