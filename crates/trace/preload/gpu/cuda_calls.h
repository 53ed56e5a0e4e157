// The calls of CUDA's driver that are recorded. cuda.c says what a row holds.

// ---- Contexts. Making one takes long, and starts the driver's own threads. ----

CALL(cuInit, cuInit, (unsigned flags), (flags), , )
CALL(cuDevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, (handle* context, int device), (context, device), , )
CALL(cuCtxCreate_v2, cuCtxCreate, (handle* context, unsigned flags, int device), (context, flags, device), , )
CALL(cuCtxCreate_v4, cuCtxCreate, (handle* context, handle options, unsigned flags, int device),
     (context, options, flags, device), , )
CALL(cuCtxDestroy_v2, cuCtxDestroy, (handle context), (context), timers_discard(call), )
CALL(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease, (int device), (device), timers_discard(call), )
CALL(cuDevicePrimaryCtxRelease_v2, cuDevicePrimaryCtxRelease, (int device), (device), timers_discard(call), )
CALL(cuDevicePrimaryCtxReset, cudaDeviceReset, (int device), (device), timers_discard(call),
     wait_for_device(call, device))
CALL(cuDevicePrimaryCtxReset_v2, cudaDeviceReset, (int device), (device), timers_discard(call),
     wait_for_device(call, device))

// ---- Memory ----

CALL(cuMemAlloc_v2, cudaMalloc, (handle* address, size_t bytes), (address, bytes), ,
     allocated(call, *address, bytes, DEVICE_ONLY))
CALL(cuMemAllocPitch_v2, cudaMallocPitch,
     (handle* address, size_t* pitch, size_t width, size_t height, unsigned element_bytes),
     (address, pitch, width, height, element_bytes), ,
     allocated(call, *address, *pitch * height, DEVICE_ONLY))
CALL(cuMemAllocManaged, cudaMallocManaged, (handle* address, size_t bytes, unsigned flags),
     (address, bytes, flags), , allocated(call, *address, bytes, HOST_VISIBLE))
CALL(cuMemAllocHost_v2, cudaMallocHost, (handle* address, size_t bytes), (address, bytes), ,
     allocated(call, *address, bytes, HOST_VISIBLE))
CALL(cuMemHostAlloc, cudaMallocHost, (handle* address, size_t bytes, unsigned flags),
     (address, bytes, flags), , allocated(call, *address, bytes, HOST_VISIBLE))
CALL(cuMemHostRegister_v2, cudaHostRegister, (handle address, size_t bytes, unsigned flags),
     (address, bytes, flags), , allocated(call, address, bytes, HOST_VISIBLE))
STREAM_CALL(cuMemAllocAsync, _ptsz, cudaMallocAsync, (handle* address, size_t bytes, handle stream),
            (address, bytes, stream), , allocated(call, *address, bytes, DEVICE_ONLY))
STREAM_CALL(cuMemAllocFromPoolAsync, _ptsz, cudaMallocFromPoolAsync,
            (handle* address, size_t bytes, handle pool, handle stream), (address, bytes, pool, stream), ,
            allocated(call, *address, bytes, DEVICE_ONLY))
CALL(cuMemMap, cuMemMap, (handle address, size_t bytes, size_t offset, uint64_t memory, uint64_t flags),
     (address, bytes, offset, memory, flags), , allocated(call, address, bytes, DEVICE_ONLY))

CALL(cuMemUnmap, cuMemUnmap, (handle address, size_t bytes), (address, bytes), freed(call, address), )
CALL(cuMemFree_v2, cudaFree, (handle address), (address), wait_and_free(call, address), )
CALL(cuMemFreeHost, cudaFreeHost, (handle address), (address), wait_and_free(call, address), )
CALL(cuMemHostUnregister, cudaHostUnregister, (handle address), (address), wait_and_free(call, address), )
STREAM_CALL(cuMemFreeAsync, _ptsz, cudaFreeAsync, (handle address, handle stream), (address, stream),
            freed(call, address), )

// ---- Copies and memsets ----

#define COPY(plain, in_stream, direction)                                                                 \
    STREAM_CALL(plain, _ptds, cudaMemcpy, (handle to, handle from, size_t bytes), (to, from, bytes),      \
                copy(call, to, from, bytes, direction, NOT_ASYNC), )                                      \
    STREAM_CALL(in_stream, _ptsz, cudaMemcpyAsync, (handle to, handle from, size_t bytes, handle stream), \
                (to, from, bytes, stream), copy(call, to, from, bytes, direction, stream), )
COPY(cuMemcpy, cuMemcpyAsync, BY_ADDRESS)
COPY(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, TO_DEVICE)
COPY(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, FROM_DEVICE)
COPY(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, ON_DEVICE)

STREAM_CALL(cuMemcpyPeer, _ptds, cudaMemcpyPeer,
            (handle to, handle to_context, handle from, handle from_context, size_t bytes),
            (to, to_context, from, from_context, bytes), copy(call, to, from, bytes, ON_DEVICE, NOT_ASYNC), )
STREAM_CALL(cuMemcpyPeerAsync, _ptsz, cudaMemcpyPeerAsync,
            (handle to, handle to_context, handle from, handle from_context, size_t bytes, handle stream),
            (to, to_context, from, from_context, bytes, stream),
            copy(call, to, from, bytes, ON_DEVICE, stream), )
STREAM_CALL(cuMemcpy2D_v2, _ptds, cudaMemcpy2D, (handle box), (box), copy_2d(call, box, NOT_ASYNC), )
STREAM_CALL(cuMemcpy2DUnaligned_v2, _ptds, cudaMemcpy2D, (handle box), (box), copy_2d(call, box, NOT_ASYNC), )
STREAM_CALL(cuMemcpy2DAsync_v2, _ptsz, cudaMemcpy2DAsync, (handle box, handle stream), (box, stream),
            copy_2d(call, box, stream), )
STREAM_CALL(cuMemcpy3D_v2, _ptds, cudaMemcpy3D, (handle box), (box), copy_3d(call, box, NOT_ASYNC), )
STREAM_CALL(cuMemcpy3DAsync_v2, _ptsz, cudaMemcpy3DAsync, (handle box, handle stream), (box, stream),
            copy_3d(call, box, stream), )

#define FILL(plain, in_stream, type)                                                                     \
    STREAM_CALL(plain, _ptds, cudaMemset, (handle to, type value, size_t count), (to, value, count),     \
                fill(call, to, count * sizeof value, NOT_ASYNC), )                                       \
    STREAM_CALL(in_stream, _ptsz, cudaMemsetAsync, (handle to, type value, size_t count, handle stream), \
                (to, value, count, stream), fill(call, to, count * sizeof value, stream), )
FILL(cuMemsetD8_v2, cuMemsetD8Async, uint8_t)
FILL(cuMemsetD32_v2, cuMemsetD32Async, uint32_t)

STREAM_CALL(cuMemsetD2D8_v2, _ptds, cudaMemset2D,
            (handle to, size_t pitch, uint8_t value, size_t width, size_t height),
            (to, pitch, value, width, height),
            fill_box(call, ROWS(to, pitch), AREA(width, height), NOT_ASYNC), )
STREAM_CALL(cuMemsetD2D8Async, _ptsz, cudaMemset2DAsync,
            (handle to, size_t pitch, uint8_t value, size_t width, size_t height, handle stream),
            (to, pitch, value, width, height, stream),
            fill_box(call, ROWS(to, pitch), AREA(width, height), stream), )

// ---- Kernels ----

STREAM_CALL(cuLaunchKernel, _ptsz, cudaLaunchKernel,
            (handle kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
             unsigned shared, handle stream, void** arguments, void** extra),
            (kernel, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra),
            LAUNCH(call, kernel, false, {gx, gy, gz}, {bx, by, bz}, stream, arguments, extra), )
STREAM_CALL(cuLaunchCooperativeKernel, _ptsz, cudaLaunchCooperativeKernel,
            (handle kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
             unsigned shared, handle stream, void** arguments),
            (kernel, gx, gy, gz, bx, by, bz, shared, stream, arguments),
            LAUNCH(call, kernel, false, {gx, gy, gz}, {bx, by, bz}, stream, arguments, NULL), )
STREAM_CALL(cuLaunchKernelEx, _ptsz, cudaLaunchKernelEx,
            (handle configuration, handle kernel, void** arguments, void** extra),
            (configuration, kernel, arguments, extra),
            launch_as(call, configuration, kernel, arguments, extra), )

// ---- Streams and events ----

CALL(cuStreamCreate, cudaStreamCreate, (handle* stream, unsigned flags), (stream, flags), ,
     stream_created(call, *stream, flags))
CALL(cuStreamCreateWithPriority, cudaStreamCreateWithPriority, (handle* stream, unsigned flags, int priority),
     (stream, flags, priority), , stream_created(call, *stream, flags))
CALL(cuStreamDestroy_v2, cudaStreamDestroy, (handle stream), (stream), stream_destroyed(stream), )
STREAM_CALL(cuEventRecord, _ptsz, cudaEventRecord, (handle event, handle stream), (event, stream), ,
            event_recorded(call, event, stream))
STREAM_CALL(cuEventRecordWithFlags, _ptsz, cudaEventRecordWithFlags,
            (handle event, handle stream, unsigned flags),
            (event, stream, flags), , event_recorded(call, event, stream))
STREAM_CALL(cuStreamWaitEvent, _ptsz, cudaStreamWaitEvent, (handle stream, handle event, unsigned flags),
            (stream, event, flags), , stream_waits(call, stream, event))

// ---- How the host learns that work is done ----

CALL(cuCtxSynchronize, cudaDeviceSynchronize, (void), (), wait_for_device(call, current_device(call)), )
CALL(cuCtxSynchronize_v2, cudaDeviceSynchronize, (handle context), (context),
     wait_for_device(call, device_of(call, context)), )
STREAM_CALL(cuStreamSynchronize, _ptsz, cudaStreamSynchronize, (handle stream), (stream),
            wait_for_stream(call, stream), )
STREAM_CALL(cuStreamQuery, _ptsz, cudaStreamQuery, (handle stream), (stream), , wait_for_stream(call, stream))
CALL(cuEventSynchronize, cudaEventSynchronize, (handle event), (event), wait_for_event(call, event), )
CALL(cuEventQuery, cudaEventQuery, (handle event), (event), , wait_for_event(call, event))
CALL(cuEventElapsedTime, cudaEventElapsedTime, (float* time, handle start, handle end), (time, start, end), ,
     wait_for_event(call, end))
CALL(cuEventElapsedTime_v2, cudaEventElapsedTime, (float* time, handle start, handle end),
     (time, start, end), , wait_for_event(call, end))

// ---- What is not followed ----

STREAM_CALL(cuStreamBeginCapture_v2, _ptsz, cudaStreamBeginCapture, (handle stream, int mode), (stream, mode),
            capture_begins(call), )
STREAM_CALL(cuStreamBeginCaptureToGraph, _ptsz, cudaStreamBeginCaptureToGraph,
            (handle stream, handle graph, handle after, handle edges, size_t count, int mode),
            (stream, graph, after, edges, count, mode), capture_begins(call), )
CALL(cuIpcOpenEventHandle, cudaIpcOpenEventHandle, (handle* event, struct shared_event shared),
     (event, shared), record_unfollowed(&call->call, "events that processes share"), )

UNFOLLOWED_IN_STREAM(cuGraphLaunch, _ptsz, "graphs")
UNFOLLOWED_IN_STREAM(cuLaunchHostFunc, _ptsz, "host functions in a stream")
UNFOLLOWED_IN_STREAM(cuStreamAddCallback, _ptsz, "host functions in a stream")
UNFOLLOWED_IN_STREAM(cuStreamWaitValue32_v2, _ptsz, "streams that wait for memory or write to it")
UNFOLLOWED_IN_STREAM(cuStreamWaitValue64_v2, _ptsz, "streams that wait for memory or write to it")
UNFOLLOWED_IN_STREAM(cuStreamWriteValue32_v2, _ptsz, "streams that wait for memory or write to it")
UNFOLLOWED_IN_STREAM(cuStreamWriteValue64_v2, _ptsz, "streams that wait for memory or write to it")
UNFOLLOWED_IN_STREAM(cuStreamBatchMemOp_v2, _ptsz, "streams that wait for memory or write to it")
UNFOLLOWED_IN_STREAM(cuSignalExternalSemaphoresAsync, _ptsz, "external semaphores")
UNFOLLOWED(cuIpcGetEventHandle, "events that processes share")
UNFOLLOWED(cuCtxRecordEvent, "events of a whole context")
UNFOLLOWED(cuCtxWaitEvent, "events of a whole context")
UNFOLLOWED(cuGreenCtxCreate, "green contexts")
UNFOLLOWED_IN_STREAM(cuMemcpyAtoH_v2, _ptds, "this kind of copy")
UNFOLLOWED_IN_STREAM(cuMemcpyHtoA_v2, _ptds, "this kind of copy")
UNFOLLOWED_IN_STREAM(cuMemcpy3DPeer, _ptds, "this kind of copy")
UNFOLLOWED_IN_STREAM(cuMemcpyBatchAsync, _ptsz, "this kind of copy")
UNFOLLOWED_IN_STREAM(cuMemcpyBatchAsync_v2, _ptsz, "this kind of copy")
