// The start and the end of each recorded call of CUDA or HIP.
#include "vendor.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// NCCL's calls name streams of this one.
static struct runtime* _Atomic latest_runtime;

static void load_once(struct runtime* runtime, void* function) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (runtime->is_loaded) return;
    // The loader's lock is not taken under this one, as a library's constructor may make the first call.
    struct runtime loaded = {.load = runtime->load};
    runtime->load(&loaded, library_at(function));
    pthread_mutex_lock(&lock);
    if (!runtime->is_loaded) *runtime = loaded;
    runtime->is_loaded = true;
    pthread_mutex_unlock(&lock);
}

bool is_switched_on(const char* variable) {
    const char* value = getenv(variable);
    return value && strcmp(value, "1") == 0;
}

void load_simulator(struct runtime* runtime, void* library) {
    if (!library_function(library, "bootcamp_simulator_kernel_name")) return;
    FIND(runtime->kernel_queries[0].name, library, "bootcamp_simulator_kernel_name");
    FIND(runtime->kernel_queries[0].parameter, library, "bootcamp_simulator_kernel_parameter");
    FIND(runtime->create_event, library, "bootcamp_simulator_create_timer");
}

bool gpu_begin(struct gpu_call* call, struct entry_point* entry, void* return_address, void* frame) {
    if (!call_begin(&call->call, &entry->function, return_address, frame)) return false;
    if (entry->runtime) {
        load_once(entry->runtime, entry->real);
        if (latest_runtime != entry->runtime) latest_runtime = entry->runtime;
    }
    call->runtime = entry->runtime ? entry->runtime : latest_runtime;
    call->is_per_thread = entry->is_per_thread;
    call->has_work = call->has_waited = call->always_blocks = false;
    call->timer = NULL;
    call->work.bytes = 0;
    return true;
}

static void add_work(struct gpu_call* call) {
    const struct work* work = &call->work;
    uint64_t stream = work->stream.id;
    if (work->is_kernel) {
        device_launch(&call->call, stream, work->kernel, work->threads, work->pointers, work->pointer_count);
    } else {
        device_transfer(&call->call, stream, work->reads, work->writes, work->bytes);
    }
}

void gpu_queue(struct gpu_call* call, bool blocks) {
    const struct stream* stream = &call->work.stream;
    call->has_work = true;
    // A call that blocks may never return. Other work is added once the runtime has accepted it.
    if (blocks || call->always_blocks) {
        add_work(call);
        gpu_wait(call, (struct wait){SCOPE_STREAM, stream->id, *stream});
    }
    call->timer = timer_start(call, stream);
}

void gpu_wait(struct gpu_call* call, struct wait wait) {
    call->has_waited = true;
    call->wait = wait;
    device_synchronize(&call->call, wait.scope, wait.id);
    nccl_await(&call->call, &wait);
}

// Whether a kernel has failed, after which every call does.
static bool is_fault(int status) {
    enum { UNCORRECTABLE_ECC = 214, ILLEGAL_ADDRESS = 700, TIMEOUT = 702, ASSERT = 710 };
    enum { STACK_ERROR = 714, LAUNCH_FAILURE = 719 };
    return status == UNCORRECTABLE_ECC || status == ILLEGAL_ADDRESS || status == TIMEOUT ||
           status == ASSERT || (status >= STACK_ERROR && status <= LAUNCH_FAILURE);
}

int gpu_end(struct gpu_call* call, int status) {
    if (call->call.function->layer == LAYER_NCCL) return nccl_end(call, status);
    if (status == NOT_READY && !call->has_work) {
        call_end_idle(&call->call);
        return status;
    }
    if (status != SUCCESS) {
        timer_stop(call, call->timer, WORK_REFUSED);
        // Correct programs try other calls, such as an allocation, to see whether they fail.
        if (is_fault(status) || (call->has_work && status != SHUTTING_DOWN)) {
            device_error(&call->call, status, call->runtime->error_name(status));
        }
    } else if (call->has_waited) {
        timer_stop(call, call->timer, WORK_DONE);
        nccl_done(&call->call, &call->wait);
        timers_collect(call);
    } else if (call->has_work) {
        timer_stop(call, call->timer, WORK_QUEUED);
        add_work(call);
    }
    call_end(&call->call, status == SUCCESS ? call->work.bytes : 0);
    return status;
}

int pass_on_unfollowed(struct entry_point* entry, void* return_address, void* frame, const handle* words) {
    int (*real) ANY_PARAMETERS = real_function(entry);
    struct gpu_call call;
    if (!real) return NOT_FOUND;
    bool is_recorded = gpu_begin(&call, entry, return_address, frame);
    if (is_recorded) record_unfollowed(&call.call, entry->unfollowed);
    int status = real(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7],
                      words[8], words[9], words[10], words[11]);
    return is_recorded ? gpu_end(&call, status) : status;
}
