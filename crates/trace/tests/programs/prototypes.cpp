// Compiles only if the library's tables pass each argument as the vendors' own headers declare it.
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(CHECK_HIP)
// The C declarations are wanted, without the templates that overload them.
#undef __cplusplus
#include <hip/hip_runtime_api.h>
#elif defined(CHECK_CUDA)
#include <cuda.h>
#elif defined(CHECK_RCCL)
#include <rccl/rccl.h>
#else
#include <nccl.h>
#endif

using handle = void*;
struct shared_event {
    char bytes[64];
};
struct unique_id {
    char bytes[128];
};

// An integer and a pointer of one size are passed alike.
template <class Ours, class Theirs>
constexpr bool is_alike = sizeof(Ours) == sizeof(Theirs) && __is_class(Ours) == __is_class(Theirs);

template <class... Ours, class Status, class... Theirs>
constexpr bool agree(int (*)(Ours...), Status (*)(Theirs...)) {
    return is_alike<int, Status> && (is_alike<Ours, Theirs> && ...);
}

// A wrapper that does not look at the arguments passes on twelve words.
template <class Status, class... Theirs>
constexpr bool are_words(Status (*)(Theirs...)) {
    return sizeof...(Theirs) <= 12 && (!__is_class(Theirs) && ...);
}

#define AGREES(symbol, parameters) static_assert(agree((int(*) parameters) nullptr, symbol), #symbol);

#if defined(CHECK_HIP)
#define pitched hipPitchedPtr
#define extent hipExtent
#define HIP_CALL(name, parameters, ...) AGREES(hip##name, parameters)
#define CALL HIP_CALL
#define STREAM_CALL(name, parameters, ...) AGREES(hip##name, parameters) AGREES(hip##name##_spt, parameters)
#define NEW_HIP_CALL(...)
#define UNFOLLOWED(name, what) static_assert(are_words(hip##name));
#define UNFOLLOWED_IN_STREAM(name, what) UNFOLLOWED(name, what) UNFOLLOWED(name##_spt, what)
#include "../../preload/gpu/hip_calls.h"
#elif defined(CHECK_CUDA)
// CUDA 13's header no longer declares this version.
extern "C" CUresult cuCtxCreate_v2(CUcontext*, unsigned, CUdevice);
#define CALL(symbol, name, parameters, ...) AGREES(symbol, parameters)
#define STREAM_CALL(symbol, suffix, name, parameters, ...) AGREES(symbol, parameters)
#define UNFOLLOWED(symbol, what) static_assert(are_words(symbol));
#define UNFOLLOWED_IN_STREAM(symbol, suffix, what) UNFOLLOWED(symbol, what)
#include "../../preload/gpu/cuda_calls.h"
#else
#define CALL(symbol, parameters, ...) AGREES(symbol, parameters)
#ifdef CHECK_RCCL
#define NEW_CALL(...)
#define RCCL_CALL CALL
#else
#define NEW_CALL CALL
#define RCCL_CALL(...)
#endif
#include "../../preload/gpu/nccl_calls.h"
#endif
