// The calls of HIP that are recorded. hip.c says what a row holds.

// ---- Devices. The first call takes long, and starts the runtime's own threads. ----

HIP_CALL(Init, (unsigned flags), (flags), , )
CALL(GetDeviceCount, (int* count), (count), , )
CALL(SetDevice, (int device), (device), , )
CALL(DeviceReset, (void), (), (wait_for_device(call, current_device(call)), timers_discard(call)), )

// ---- Memory ----

CALL(Malloc, (handle* address, size_t bytes), (address, bytes), ,
     allocated(call, *address, bytes, DEVICE_ONLY))
CALL(MallocPitch, (handle* address, size_t* pitch, size_t width, size_t height),
     (address, pitch, width, height), , allocated(call, *address, *pitch * height, DEVICE_ONLY))
CALL(Malloc3D, (struct pitched* made, struct extent extent), (made, extent), ,
     allocated(call, made->address, made->pitch * extent.height * extent.depth, DEVICE_ONLY))
CALL(MallocAsync, (handle* address, size_t bytes, handle stream), (address, bytes, stream), ,
     allocated(call, *address, bytes, DEVICE_ONLY))
HIP_CALL(MallocFromPoolAsync, (handle* address, size_t bytes, handle pool, handle stream),
         (address, bytes, pool, stream), , allocated(call, *address, bytes, DEVICE_ONLY))
HIP_CALL(ExtMallocWithFlags, (handle* address, size_t bytes, unsigned flags), (address, bytes, flags), ,
         allocated(call, *address, bytes, DEVICE_ONLY))
CALL(MallocManaged, (handle* address, size_t bytes, unsigned flags), (address, bytes, flags), ,
     allocated(call, *address, bytes, HOST_VISIBLE))
CALL(MallocHost, (handle* address, size_t bytes), (address, bytes), ,
     allocated(call, *address, bytes, HOST_VISIBLE))
CALL(HostAlloc, (handle* address, size_t bytes, unsigned flags), (address, bytes, flags), ,
     allocated(call, *address, bytes, HOST_VISIBLE))
HIP_CALL(HostMalloc, (handle* address, size_t bytes, unsigned flags), (address, bytes, flags), ,
         allocated(call, *address, bytes, HOST_VISIBLE))
CALL(HostRegister, (handle address, size_t bytes, unsigned flags), (address, bytes, flags), ,
     allocated(call, address, bytes, HOST_VISIBLE))

CALL(Free, (handle address), (address), wait_and_free(call, address), )
CALL(FreeHost, (handle address), (address), wait_and_free(call, address), )
HIP_CALL(HostFree, (handle address), (address), wait_and_free(call, address), )
CALL(HostUnregister, (handle address), (address), wait_and_free(call, address), )
CALL(FreeAsync, (handle address, handle stream), (address, stream), freed(call, address), )

// ---- Copies and memsets. Each has a plain form, and one that ends in Async and takes a stream. ----

#define LIST(...) __VA_ARGS__
#define BOTH_FORMS(ROW, name, parameters, arguments, action, ...)                \
    ROW(name, parameters, arguments, action(call, __VA_ARGS__, NOT_ASYNC), )     \
    ROW(name##Async, (LIST parameters, handle stream), (LIST arguments, stream), \
        action(call, __VA_ARGS__, stream), )

BOTH_FORMS(STREAM_CALL, Memcpy, (handle to, handle from, size_t bytes, int direction),
           (to, from, bytes, direction), copy, to, from, bytes, direction)
BOTH_FORMS(HIP_CALL, MemcpyHtoD, (handle to, handle from, size_t bytes), (to, from, bytes),
           copy, to, from, bytes, TO_DEVICE)
BOTH_FORMS(HIP_CALL, MemcpyDtoH, (handle to, handle from, size_t bytes), (to, from, bytes),
           copy, to, from, bytes, FROM_DEVICE)
BOTH_FORMS(HIP_CALL, MemcpyDtoD, (handle to, handle from, size_t bytes), (to, from, bytes),
           copy, to, from, bytes, ON_DEVICE)
BOTH_FORMS(CALL, MemcpyPeer, (handle to, int to_device, handle from, int from_device, size_t bytes),
           (to, to_device, from, from_device, bytes), copy, to, from, bytes, ON_DEVICE)
BOTH_FORMS(STREAM_CALL, MemcpyToSymbol,
           (handle symbol, handle from, size_t bytes, size_t offset, int direction),
           (symbol, from, bytes, offset, direction), copy, NULL, from, bytes, direction)
BOTH_FORMS(STREAM_CALL, MemcpyFromSymbol,
           (handle to, handle symbol, size_t bytes, size_t offset, int direction),
           (to, symbol, bytes, offset, direction), copy, to, NULL, bytes, direction)
BOTH_FORMS(STREAM_CALL, Memcpy2D,
           (handle to, size_t to_pitch, handle from, size_t from_pitch, size_t width, size_t height,
            int direction),
           (to, to_pitch, from, from_pitch, width, height, direction),
           copy_box, ROWS(to, to_pitch), ROWS(from, from_pitch), AREA(width, height), direction)
BOTH_FORMS(STREAM_CALL, Memcpy3D, (handle box), (box), copy_3d, box)
HIP_CALL(MemcpyWithStream, (handle to, handle from, size_t bytes, int direction, handle stream),
         (to, from, bytes, direction, stream), copy_and_wait(call, to, from, bytes, direction, stream), )

BOTH_FORMS(STREAM_CALL, Memset, (handle to, int value, size_t bytes), (to, value, bytes), fill, to, bytes)
BOTH_FORMS(HIP_CALL, MemsetD8, (handle to, uint8_t value, size_t count), (to, value, count), fill, to, count)
BOTH_FORMS(HIP_CALL, MemsetD32, (handle to, int value, size_t count), (to, value, count),
           fill, to, count * sizeof value)
BOTH_FORMS(STREAM_CALL, Memset2D, (handle to, size_t pitch, int value, size_t width, size_t height),
           (to, pitch, value, width, height), fill_box, ROWS(to, pitch), AREA(width, height))
BOTH_FORMS(STREAM_CALL, Memset3D, (struct pitched to, int value, struct extent extent), (to, value, extent),
           fill_box, layout_of_pitched(to), extent)

// ---- Kernels ----

STREAM_CALL(LaunchKernel,
            (handle stub, struct dim3 grid, struct dim3 block, void** arguments, size_t shared,
             handle stream),
            (stub, grid, block, arguments, shared, stream),
            LAUNCH(call, stub, true, grid, block, stream, arguments, NULL), )
STREAM_CALL(LaunchCooperativeKernel,
            (handle stub, struct dim3 grid, struct dim3 block, void** arguments, unsigned shared,
             handle stream),
            (stub, grid, block, arguments, shared, stream),
            LAUNCH(call, stub, true, grid, block, stream, arguments, NULL), )
HIP_CALL(ModuleLaunchKernel,
         (handle kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
          unsigned shared, handle stream, void** arguments, void** extra),
         (kernel, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra),
         LAUNCH(call, kernel, false, {gx, gy, gz}, {bx, by, bz}, stream, arguments, extra), )

// ---- Streams and events ----

CALL(StreamCreate, (handle* stream), (stream), , stream_created(call, *stream, 0))
CALL(StreamCreateWithFlags, (handle* stream, unsigned flags), (stream, flags), ,
     stream_created(call, *stream, flags))
CALL(StreamCreateWithPriority, (handle* stream, unsigned flags, int priority), (stream, flags, priority), ,
     stream_created(call, *stream, flags))
CALL(StreamDestroy, (handle stream), (stream), stream_destroyed(stream), )
STREAM_CALL(EventRecord, (handle event, handle stream), (event, stream), ,
            event_recorded(call, event, stream))
NEW_HIP_CALL(EventRecordWithFlags, (handle event, handle stream, unsigned flags), (event, stream, flags), ,
             event_recorded(call, event, stream))
STREAM_CALL(StreamWaitEvent, (handle stream, handle event, unsigned flags), (stream, event, flags), ,
            stream_waits(call, stream, event))

// ---- How the host learns that work is done ----

CALL(DeviceSynchronize, (void), (), wait_for_device(call, current_device(call)), )
STREAM_CALL(StreamSynchronize, (handle stream), (stream), wait_for_stream(call, stream), )
STREAM_CALL(StreamQuery, (handle stream), (stream), , wait_for_stream(call, stream))
CALL(EventSynchronize, (handle event), (event), wait_for_event(call, event), )
CALL(EventQuery, (handle event), (event), , wait_for_event(call, event))
CALL(EventElapsedTime, (float* time, handle start, handle end), (time, start, end), ,
     wait_for_event(call, end))

// ---- What is not followed ----

STREAM_CALL(StreamBeginCapture, (handle stream, int mode), (stream, mode), capture_begins(call), )
NEW_HIP_CALL(StreamBeginCaptureToGraph,
             (handle stream, handle graph, handle after, handle edges, size_t count, int mode),
             (stream, graph, after, edges, count, mode), capture_begins(call), )
HIP_CALL(ExtLaunchKernel,
         (handle stub, struct dim3 grid, struct dim3 block, void** arguments, size_t shared, handle stream,
          handle start, handle end, int flags),
         (stub, grid, block, arguments, shared, stream, start, end, flags),
         record_unfollowed(&call->call, "kernels that record their own events"), )

UNFOLLOWED_IN_STREAM(GraphLaunch, "graphs")
UNFOLLOWED_IN_STREAM(LaunchHostFunc, "host functions in a stream")
UNFOLLOWED_IN_STREAM(StreamAddCallback, "host functions in a stream")
UNFOLLOWED(StreamWaitValue32, "streams that wait for memory or write to it")
UNFOLLOWED(StreamWaitValue64, "streams that wait for memory or write to it")
UNFOLLOWED(StreamWriteValue32, "streams that wait for memory or write to it")
UNFOLLOWED(StreamWriteValue64, "streams that wait for memory or write to it")
UNFOLLOWED(IpcGetEventHandle, "events that processes share")
UNFOLLOWED(MemcpyParam2D, "this kind of copy")
UNFOLLOWED(DrvMemcpy2DUnaligned, "this kind of copy")
UNFOLLOWED(DrvMemcpy3D, "this kind of copy")
UNFOLLOWED(Memcpy2DToArray, "this kind of copy")
UNFOLLOWED(Memcpy2DFromArray, "this kind of copy")
