// A thread that shows the reader that this process lives, and serves the reader's request.
//
// The reader keeps a file named `reader` in the folder, and writes `freeze` in it before it ends the
// job. The file is opened anew each time, as only that makes NFS look for a change.
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "core.h"

enum reader { READER_ABSENT, READER_WATCHING, READER_ASKS_TO_FREEZE };

static bool is_frozen;

static enum reader look_for_reader(void) {
    char path[PATH_MAX] = "", request[8];
    append_text(path, sizeof path, record_folder());
    append_text(path, sizeof path, "/reader");
    if (!read_text(path, request, sizeof request)) return READER_ABSENT;
    return strcmp(request, "freeze") == 0 ? READER_ASKS_TO_FREEZE : READER_WATCHING;
}

bool reader_has_asked_to_freeze(void) {
    return look_for_reader() == READER_ASKS_TO_FREEZE;
}

static void sleep_for(uint64_t nanoseconds) {
    nanosleep(&(struct timespec){nanoseconds / SECOND, nanoseconds % SECOND}, NULL);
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

// A file server gets about 2,000 heartbeats a second at most, however many ranks there are.
static uint64_t heartbeat_period(void) {
    if (!file_is_on_network()) return 50 * MILLISECOND;
    uint64_t period = (uint64_t)LOAD(header->world_size) * MILLISECOND / 2;
    return period < 250 * MILLISECOND ? 250 * MILLISECOND : period;
}

static void* watch(void* unused) {
    while (!reader_has_asked_to_freeze()) {
        uint64_t period = heartbeat_period();
        header->heartbeat_period = period;
        STORE(header->heartbeat, record_now());
        file_flush();
        sleep_for(period);
    }
    freeze();
    return unused;
}

void watchdog_start(void) {
    // The new thread inherits the lock's mask, so it takes none of the program's signals.
    lock();
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch, NULL) == 0) pthread_detach(thread);
    unlock();
}

void record_hold_for_reader(void) {
    static uint64_t deadline;
    if (!file_open()) return;
    int error = errno;
    file_flush();
    if (LOAD(deadline) == 0) STORE(deadline, record_now() + 2ull * SECOND);
    while (!LOAD(is_frozen) && record_now() < LOAD(deadline) && look_for_reader() != READER_ABSENT)
        sleep_for(20 * MILLISECOND);
    errno = error;
}
