// The record's file: making it, growing it, and taking room in it.
//
// Disk space is allocated before it is touched through the mapping, because a full disk would
// otherwise end the program with SIGBUS. No descriptor stays open, as the program may close any.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "core.h"

// Linux has it since 5.14, and an older one ignores it.
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

enum { RANK_LOG_BYTES = 32 * MIB, JOB_LOG_BYTES = 1024 * MIB, MIN_LOG_BYTES = 256 * KIB };
enum { MAX_LOG_MIB = 4096, MAX_GROWTH = 1 * MIB };

// A multiple of every page size in use.
enum { PAGE_MULTIPLE = 64 * KIB };

struct header* header;
size_t area_offsets[AREA_COUNT];

// `urgent` is the part of `limit` that is kept for what must not be lost. `first` is allocated with
// the file, so that a crash or a hang is explained even if the disk fills at once.
static struct {
    size_t limit, urgent, first, allocated, used;
} areas[AREA_COUNT] = {
    [AREA_THREADS] = {.limit = 256 * sizeof(struct thread_slot), .first = 4 * KIB},
    [AREA_PENDING] = {.limit = 16384 * sizeof(struct pending_slot), .first = 8 * KIB},
    [AREA_TOTALS] = {.limit = 384 * KIB, .urgent = 32 * KIB, .first = 4 * KIB},
    [AREA_TRAFFIC] = {.limit = 384 * KIB, .first = 4 * KIB},
    [AREA_CHANNELS] = {.limit = 384 * KIB, .urgent = 320 * KIB, .first = 4 * KIB},
    [AREA_INCIDENTS] = {.limit = 256 * KIB, .urgent = 64 * KIB, .first = 12 * KIB},
    [AREA_NAMES] = {.limit = 2 * MIB, .urgent = 128 * KIB, .first = 16 * KIB},
    [AREA_DEFINITIONS] = {.limit = 4 * MIB, .first = 8 * KIB},
    [AREA_LOG] = {.limit = RANK_LOG_BYTES, .urgent = 32 * KIB, .first = 4 * KIB},
};

static enum { UNOPENED, OPEN, OFF } state;
static char folder[PATH_MAX - 128], path[PATH_MAX];
static size_t mapped_bytes;
static pid_t owner;
static bool has_read_settings, has_own_limit, can_grow = true, is_on_network;

// A child shares its parent's mapping, and must not write in it.
static void leave_parents_file(void) {
    if (state != OPEN) return;
    state = OFF;
    file_detach();
}

// Another library's constructor may make a recorded call before this one has run.
__attribute__((constructor)) static void read_settings(void) {
    if (has_read_settings) return;
    has_read_settings = true;
    const char* name = getenv("BOOTCAMP_RECORD");
    if (name && strlen(name) < sizeof folder) strcpy(folder, name);
    const char* limit = getenv("BOOTCAMP_RECORD_MIB");
    long mib = limit ? atol(limit) : 0;
    has_own_limit = mib > 0;
    if (has_own_limit) areas[AREA_LOG].limit = (size_t)(mib < MAX_LOG_MIB ? mib : MAX_LOG_MIB) * MIB;
    pthread_atfork(NULL, NULL, leave_parents_file);
}

const char* record_folder(void) {
    read_settings();
    return folder;
}

// Returns 0 or an errno.
static int allocate(int file, size_t offset, size_t bytes) {
    // Passing this limit would send the program SIGXFSZ.
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + bytes > limit.rlim_cur) return EFBIG;
    if (fallocate(file, 0, offset, bytes) == 0) return 0;
    if (errno == ENOSPC || errno == EDQUOT) return errno;

    // NFS 3 and older Lustre have no fallocate, and tell of a full disk only when they are flushed.
    static char zeros[PAGE_MULTIPLE];
    for (size_t end = offset + bytes; offset < end;) {
        ssize_t done = pwrite(file, zeros, end - offset < sizeof zeros ? end - offset : sizeof zeros, offset);
        if (done <= 0) return done < 0 ? errno : ENOSPC;
        offset += done;
    }
    return is_on_network && fdatasync(file) != 0 ? errno : 0;
}

// On these, another node sees what is written through a mapping only after a flush.
static bool is_network_file_system(int file) {
    static const uint32_t local[] = {
        0xef53 /* ext4 */,    0x58465342 /* XFS */,       0x9123683e /* Btrfs */, 0x01021994 /* tmpfs */,
        0x2fc12fc1 /* ZFS */, 0x794c7630 /* overlayfs */, 0xf2f52010 /* F2FS */,  0x858458f6 /* ramfs */,
    };
    struct statfs about;
    if (fstatfs(file, &about) != 0) return true;
    for (size_t i = 0; i < sizeof local / sizeof *local; i++)
        if ((uint32_t)about.f_type == local[i]) return false;
    return true;
}

// A process id is not unique: exec keeps it, and containers repeat it.
static int create_file(const struct header* about) {
    for (unsigned attempt = 0;; attempt++) {
        path[0] = '\0';
        append_text(path, sizeof path, folder);
        append_text(path, sizeof path, "/");
        append_number(path, sizeof path, hash_bytes(0, about->host, sizeof about->host) % 1000000);
        append_text(path, sizeof path, "-");
        append_number(path, sizeof path, about->pid);
        append_text(path, sizeof path, "-");
        append_number(path, sizeof path, attempt);
        append_text(path, sizeof path, ".record");
        int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST) return file;
    }
}

// Returns 0 or an errno.
static int map_file(int file, struct header* about) {
    is_on_network = is_network_file_system(file);
    int error = allocate(file, 0, HEADER_BYTES);
    if (error) return error;
    mapped_bytes = PAGE_MULTIPLE;
    for (enum area area = 0; area < AREA_COUNT; area++) {
        about->areas[area].offset = area_offsets[area] = mapped_bytes;
        mapped_bytes += areas[area].limit;
        if (!error) error = allocate(file, area_offsets[area], areas[area].first);
        if (!error) areas[area].allocated = areas[area].first;
    }
    about->write_error = error;
    can_grow = !error;
    struct header* mapping = mmap(NULL, mapped_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapping == MAP_FAILED) return errno;
    // Reading ahead would fill the page cache with the file's holes.
    madvise(mapping, mapped_bytes, MADV_RANDOM);
    *mapping = *about;
    __atomic_thread_fence(__ATOMIC_RELEASE);
    memcpy(mapping->magic, RECORD_MAGIC, sizeof mapping->magic);
    STORE(header, mapping);
    return 0;
}

static void say_why_there_is_no_record(int error) {
    static char message[PATH_MAX + 256] = "bootcamp: this process is not recorded: cannot write in ";
    append_text(message, sizeof message, folder);
    append_text(message, sizeof message, ": ");
    append_text(message, sizeof message, strerror(error));
    append_text(message, sizeof message, "\n");
    if (write(STDERR_FILENO, message, strlen(message)) < 0) return;
}

static bool make_file(void) {
    if (!*record_folder() || reader_has_asked_to_freeze()) return false;
    static struct header about;
    process_describe(&about);
    owner = about.pid;
    int file = create_file(&about);
    int error = file < 0 ? errno : map_file(file, &about);
    if (file >= 0) close(file);
    if (error) say_why_there_is_no_record(error);
    return !error;
}

bool file_open(void) {
    if (LOAD(state) == UNOPENED) {
        lock();
        if (state == UNOPENED) STORE(state, make_file() ? OPEN : OFF);
        unlock();
    }
    return LOAD(state) == OPEN;
}

bool file_is_own(void) {
    return file_open() && getpid() == owner;
}

void file_detach(void) {
    can_grow = false;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE;
    mmap(header, mapped_bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
}

bool record_has_faulted(const void* address) {
    if (!LOAD(header) || (uintptr_t)address - (uintptr_t)header >= mapped_bytes) return false;
    file_detach();
    return true;
}

bool file_is_on_network(void) {
    return is_on_network;
}

void file_flush(void) {
    int file = is_on_network ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    if (file < 0) return;
    fdatasync(file);
    close(file);
}

void file_share_log(uint32_t world_size) {
    if (has_own_limit || world_size == 0) return;
    size_t share = JOB_LOG_BYTES / world_size / PAGE_MULTIPLE * PAGE_MULTIPLE;
    if (share < RANK_LOG_BYTES) STORE(areas[AREA_LOG].limit, share < MIN_LOG_BYTES ? MIN_LOG_BYTES : share);
}

// Allocates disk space for an area up to `needed`, and more, so that this is rarely done.
static void grow(enum area area, size_t needed) {
    size_t allocated = areas[area].allocated;
    if (needed <= allocated || !can_grow) return;
    size_t size = allocated + (allocated < MAX_GROWTH ? allocated : MAX_GROWTH);
    if (size < needed) size = (needed + PAGE_MULTIPLE - 1) / PAGE_MULTIPLE * PAGE_MULTIPLE;
    if (size > areas[area].limit) size = areas[area].limit;
    if (size < needed) return;

    int file = open(path, O_WRONLY | O_CLOEXEC);
    int error = file < 0 ? errno : allocate(file, area_offsets[area] + allocated, size - allocated);
    if (file >= 0) close(file);
    if (error) {
        header->write_error = error;
        can_grow = false;
        return;
    }
    if (area == AREA_LOG) {
        // The log is never read here, so its written pages need not stay in this process's memory.
        // Mapping the next ones at once is quicker than a page fault for each.
        size_t written = allocated / PAGE_MULTIPLE * PAGE_MULTIPLE;
        madvise(area_start(area), written, MADV_DONTNEED);
        madvise(area_start(area) + written, size - written, MADV_POPULATE_WRITE);
    }
    STORE(areas[area].allocated, size);
}

void* area_take(enum area area, size_t bytes, bool is_urgent) {
    size_t limit = LOAD(areas[area].limit) - (is_urgent ? 0 : areas[area].urgent);
    size_t used = LOAD(areas[area].used);
    do {
        if (used > limit || bytes > limit - used) return NULL;
        if (used + bytes > LOAD(areas[area].allocated)) {
            if (!LOAD(can_grow)) return NULL;
            lock();
            grow(area, used + bytes);
            unlock();
            if (used + bytes > LOAD(areas[area].allocated)) return NULL;
        }
    } while (!__atomic_compare_exchange_n(&areas[area].used, &used, used + bytes, true, __ATOMIC_ACQ_REL,
                                          __ATOMIC_ACQUIRE));
    ADD(header->areas[area].used, bytes);
    return area_start(area) + used;
}

struct entry* entry_take(enum area area, size_t bytes, bool is_urgent) {
    struct entry* entry = bytes <= MAX_ENTRY_BYTES ? area_take(area, entry_size(bytes), is_urgent) : NULL;
    if (entry) STORE(entry->bytes, bytes);
    return entry;
}

bool entry_append(enum area area, uint16_t kind, const void* data, size_t bytes, bool is_urgent) {
    struct entry* entry = entry_take(area, bytes, is_urgent);
    if (!entry) return false;
    if (bytes > 0) memcpy(entry + 1, data, bytes);
    STORE(entry->kind, kind);
    return true;
}

size_t entry_write(void* place, size_t room, uint16_t kind, const void* data, size_t bytes) {
    if (room < sizeof(struct entry)) return 0;
    bool is_cut = entry_size(bytes) > room;
    if (is_cut) bytes = room - sizeof(struct entry);
    struct entry* entry = place;
    *entry = (struct entry){.bytes = bytes, .kind = kind, .is_cut = is_cut};
    if (bytes > 0) memcpy(entry + 1, data, bytes);
    return entry_size(bytes);
}
