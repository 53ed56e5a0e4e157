// The calls of NCCL and RCCL that are recorded. nccl.c says what a row holds.

// ---- Communicators ----

CALL(ncclGetUniqueId, (handle id), (id), , )
CALL(ncclCommInitRank, (handle* made, int size, struct unique_id id, int rank), (made, size, id, rank),
     joins(made, hash_of(&id), rank, size), )
NEW_CALL(ncclCommInitRankConfig, (handle* made, int size, struct unique_id id, int rank, handle options),
         (made, size, id, rank, options), joins(made, hash_of(&id), rank, size), )
NEW_CALL(ncclCommInitRankScalable,
         (handle* made, int size, int rank, int id_count, struct unique_id* ids, handle options),
         (made, size, rank, id_count, ids, options), if (ids) joins(made, hash_of(ids), rank, size), )
CALL(ncclCommInitAll, (handle* made, int count, handle devices), (made, count, devices), ,
     all_joined(call, made, count))
NEW_CALL(ncclCommSplit, (handle parent, int color, int key, handle* made, handle options),
         (parent, color, key, made, options), splits(parent, color, made), )
NEW_CALL(ncclCommFinalize, (handle communicator), (communicator), , )
CALL(ncclCommDestroy, (handle communicator), (communicator), awaits_all(call, communicator),
     destroyed(call, communicator))
CALL(ncclCommAbort, (handle communicator), (communicator), , destroyed(call, communicator))

NEW_CALL(ncclMemAlloc, (handle* address, size_t bytes), (address, bytes), ,
         allocated(call, *address, bytes, DEVICE_ONLY))
NEW_CALL(ncclMemFree, (handle address), (address), freed(call, address), )

// ---- Operations. After the count and the type, each says what it reads and what it writes. ----

CALL(ncclAllReduce,
     (handle from, handle to, size_t count, int type, int operation, handle communicator, handle stream),
     (from, to, count, type, operation, communicator, stream),
     OPERATION(NCCL_COLLECTIVE, 0, from, ONE_PART, to, ONE_PART), )
CALL(ncclReduce,
     (handle from, handle to, size_t count, int type, int operation, int root, handle communicator,
      handle stream),
     (from, to, count, type, operation, root, communicator, stream),
     OPERATION(NCCL_COLLECTIVE, root, from, ONE_PART, to, ONE_PART | AT_ROOT), )
CALL(ncclReduceScatter,
     (handle from, handle to, size_t count, int type, int operation, handle communicator, handle stream),
     (from, to, count, type, operation, communicator, stream),
     OPERATION(NCCL_COLLECTIVE, 0, from, ALL_PARTS, to, ONE_PART), )
CALL(ncclBroadcast,
     (handle from, handle to, size_t count, int type, int root, handle communicator, handle stream),
     (from, to, count, type, root, communicator, stream),
     OPERATION(NCCL_COLLECTIVE, root, from, ONE_PART | AT_ROOT, to, ONE_PART), )
CALL(ncclBcast, (handle buffer, size_t count, int type, int root, handle communicator, handle stream),
     (buffer, count, type, root, communicator, stream),
     OPERATION(NCCL_COLLECTIVE, root, buffer, ONE_PART | AT_ROOT, buffer, ONE_PART | NOT_AT_ROOT), )
CALL(ncclAllGather, (handle from, handle to, size_t count, int type, handle communicator, handle stream),
     (from, to, count, type, communicator, stream),
     OPERATION(NCCL_COLLECTIVE, 0, from, ONE_PART, to, ALL_PARTS), )
NEW_CALL(ncclGather,
         (handle from, handle to, size_t count, int type, int root, handle communicator, handle stream),
         (from, to, count, type, root, communicator, stream),
         OPERATION(NCCL_COLLECTIVE, root, from, ONE_PART, to, ALL_PARTS | AT_ROOT), )
NEW_CALL(ncclScatter,
         (handle from, handle to, size_t count, int type, int root, handle communicator, handle stream),
         (from, to, count, type, root, communicator, stream),
         OPERATION(NCCL_COLLECTIVE, root, from, ALL_PARTS | AT_ROOT, to, ONE_PART), )
NEW_CALL(ncclAlltoAll, (handle from, handle to, size_t count, int type, handle communicator, handle stream),
         (from, to, count, type, communicator, stream),
         OPERATION(NCCL_COLLECTIVE, 0, from, ALL_PARTS, to, ALL_PARTS), )
RCCL_CALL(ncclAllToAll, (handle from, handle to, size_t count, int type, handle communicator, handle stream),
          (from, to, count, type, communicator, stream),
          OPERATION(NCCL_COLLECTIVE, 0, from, ALL_PARTS, to, ALL_PARTS), )
CALL(ncclSend, (handle from, size_t count, int type, int peer, handle communicator, handle stream),
     (from, count, type, peer, communicator, stream), OPERATION(NCCL_SEND, peer, from, ONE_PART, NULL, 0), )
CALL(ncclRecv, (handle to, size_t count, int type, int peer, handle communicator, handle stream),
     (to, count, type, peer, communicator, stream), OPERATION(NCCL_RECEIVE, peer, NULL, 0, to, ONE_PART), )

CALL(ncclGroupStart, (void), (), group.depth++, )
CALL(ncclGroupEnd, (void), (), if (group.depth > 0) group.depth--, )
