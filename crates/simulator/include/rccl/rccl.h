// The simulator's RCCL. A call of the real library that is not declared here is not simulated.
#ifndef NCCL_H_
#define NCCL_H_
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>

#define NCCL_MAJOR 2
#if HIP_VERSION_MAJOR >= 7
#define NCCL_MINOR 26
#define NCCL_PATCH 6
#define NCCL_VERSION_CODE 22606
#else
#define NCCL_MINOR 22
#define NCCL_PATCH 3
#define NCCL_VERSION_CODE 22203
#endif
#define NCCL_SUFFIX ""
#define RCCL_BFLOAT16 1
#define RCCL_GATHER_SCATTER 1
#define RCCL_ALLTOALLV 1

#define SIMULATOR_NCCL_STREAM hipStream_t
#include "../simulator/collectives.h"

#ifdef __cplusplus
extern "C" {
#endif
ncclResult_t ncclAllToAll(const void* sendbuff, void* recvbuff, size_t count, ncclDataType_t datatype, ncclComm_t comm,
                          hipStream_t stream);
ncclResult_t ncclAllToAllv(const void* sendbuff, const size_t sendcounts[], const size_t sdispls[], void* recvbuff,
                           const size_t recvcounts[], const size_t rdispls[], ncclDataType_t datatype, ncclComm_t comm,
                           hipStream_t stream);
#ifdef __cplusplus
}
#endif
#endif
