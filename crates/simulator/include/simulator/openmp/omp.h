// OpenMP for the host code in CUDA source.
//
// The real nvcc leaves that code to GCC, so programs link GCC's libgomp. Here clang compiles it, and
// clang can neither read GCC's omp.h nor call libgomp. So this header declares the common routines,
// and defines the `__kmpc_` calls that clang makes in terms of libgomp's.
//
// That covers `parallel`, `for` with a static schedule, `reduction`, `sections`, `barrier`, `critical`,
// `atomic`, `single` and `master`. Any other construct fails to link, for want of its `__kmpc_` call.
#pragma once

typedef struct { int state; } omp_lock_t;

extern "C" {
void omp_set_num_threads(int), omp_set_dynamic(int), omp_set_max_active_levels(int);
int omp_get_num_threads(), omp_get_max_threads(), omp_get_thread_num(), omp_get_num_procs();
int omp_in_parallel(), omp_get_dynamic(), omp_get_level(), omp_get_thread_limit();
double omp_get_wtime(), omp_get_wtick();
void omp_init_lock(omp_lock_t*), omp_destroy_lock(omp_lock_t*);
void omp_set_lock(omp_lock_t*), omp_unset_lock(omp_lock_t*);
int omp_test_lock(omp_lock_t*);
}

#ifdef _OPENMP
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

extern "C" {
void GOMP_parallel(void (*)(void*), void*, unsigned threads, unsigned flags);
void GOMP_parallel_start(void (*)(void*), void*, unsigned threads), GOMP_parallel_end();
void GOMP_barrier(), GOMP_atomic_start(), GOMP_atomic_end();
void GOMP_critical_name_start(void*), GOMP_critical_name_end(void*);
bool GOMP_single_start();
}

namespace __simulator_openmp {

// What the `num_threads` clause of the next parallel region says. 0 means the default.
inline int& next_team_size() {
    static thread_local int size;
    return size;
}

// clang turns a parallel region into a function, with one argument for each variable that it uses.
struct Region {
    static constexpr int max_variables = 64;
    void* function;
    void* variables[max_variables];

    template <class Index, Index... index> struct Call {
        // A function ignores any arguments after those that it has.
        static void run(void* data) {
            Region& region = *static_cast<Region*>(data);
            int thread = omp_get_thread_num();
            auto function = reinterpret_cast<void (*)(int*, int*, decltype(+region.variables[index])...)>(region.function);
            function(&thread, &thread, region.variables[index]...);
        }
    };
};

// Gives this thread its first chunk of a loop, whose iterations clang has numbered from 0 to *upper.
template <class Index, class Step>
void share_loop(int schedule, int* is_last, Index* lower, Index* upper, Step* stride, Step chunk) {
    const Index count = *upper + 1, threads = omp_get_num_threads(), thread = omp_get_thread_num();
    const bool has_chunk_size = (schedule & 0xff) != 34;
    if (has_chunk_size) {
        *lower = thread * chunk;
        *upper = *lower + chunk - 1;
        *stride = threads * chunk;
        *is_last = (count - 1) / chunk % threads == thread;
    } else {
        const Index size = count / threads, extra = count % threads;
        *lower = thread * size + (thread < extra ? thread : extra);
        *upper = *lower + size + (thread < extra) - 1;
        *stride = count;
        *is_last = *lower < count && *upper == count - 1;
    }
}

// The definitions are weak, as every file that is compiled with -fopenmp has them.
#define __OPENMP_CALL extern "C" __attribute__((weak))

__OPENMP_CALL void __kmpc_fork_call(void*, int count, void* function, ...) {
    if (count > Region::max_variables) {
        fputs("The simulator's OpenMP allows a parallel region at most 64 variables.\n", stderr);
        abort();
    }
    Region region = {function, {}};
    va_list variables;
    va_start(variables, function);
    for (int index = 0; index < count; index++) region.variables[index] = va_arg(variables, void*);
    va_end(variables);
    const int threads = next_team_size();
    next_team_size() = 0;
    GOMP_parallel(__make_integer_seq<Region::Call, int, Region::max_variables>::run, &region, threads, 0);
}
__OPENMP_CALL void __kmpc_push_num_threads(void*, int, int threads) { next_team_size() = threads; }
__OPENMP_CALL void __kmpc_serialized_parallel(void*, int) {
    next_team_size() = 0;
    GOMP_parallel_start(nullptr, nullptr, 1);
}
__OPENMP_CALL void __kmpc_end_serialized_parallel(void*, int) { GOMP_parallel_end(); }
__OPENMP_CALL int __kmpc_global_thread_num(void*) { return omp_get_thread_num(); }

#define __OPENMP_LOOP(suffix, Index, Step)                                                               \
    __OPENMP_CALL void __kmpc_for_static_init_##suffix(void*, int, int schedule, int* is_last,           \
                                                       Index* lower, Index* upper, Step* stride, Step,   \
                                                       Step chunk) {                                     \
        share_loop(schedule, is_last, lower, upper, stride, chunk);                                      \
    }
__OPENMP_LOOP(4, int, int)
__OPENMP_LOOP(4u, unsigned, int)
__OPENMP_LOOP(8, long, long)
__OPENMP_LOOP(8u, unsigned long, long)
__OPENMP_CALL void __kmpc_for_static_fini(void*, int) {}

// An answer of 1 has each thread add its part to the shared variable, which it does under a lock.
__OPENMP_CALL int __kmpc_reduce_nowait(void*, int, int, size_t, void*, void*, void*) {
    GOMP_atomic_start();
    return 1;
}
__OPENMP_CALL int __kmpc_reduce(void*, int, int, size_t, void*, void*, void*) {
    GOMP_atomic_start();
    return 1;
}
__OPENMP_CALL void __kmpc_end_reduce_nowait(void*, int, void*) { GOMP_atomic_end(); }
__OPENMP_CALL void __kmpc_end_reduce(void*, int, void*) { GOMP_atomic_end(); }

__OPENMP_CALL void __kmpc_barrier(void*, int) { GOMP_barrier(); }
__OPENMP_CALL void __kmpc_flush(void*) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__OPENMP_CALL void __kmpc_critical(void*, int, void* name) { GOMP_critical_name_start(name); }
__OPENMP_CALL void __kmpc_end_critical(void*, int, void* name) { GOMP_critical_name_end(name); }
__OPENMP_CALL int __kmpc_single(void*, int) { return GOMP_single_start(); }
__OPENMP_CALL void __kmpc_end_single(void*, int) {}
__OPENMP_CALL int __kmpc_master(void*, int) { return omp_get_thread_num() == 0; }
__OPENMP_CALL void __kmpc_end_master(void*, int) {}

#undef __OPENMP_LOOP
#undef __OPENMP_CALL
}  // namespace __simulator_openmp
#endif
