// The simulator's NCCL. A call of the real library that is not declared here is not simulated.
#ifndef NCCL_H_
#define NCCL_H_
#include <cuda_runtime.h>
#include <cuda_fp16.h>
#include <cuda_bf16.h>

#define NCCL_MAJOR 2
#define NCCL_MINOR 28
#define NCCL_PATCH 3
#define NCCL_SUFFIX ""
#define NCCL_VERSION_CODE 22803

#define SIMULATOR_NCCL_STREAM cudaStream_t
#include "simulator/collectives.h"

#ifdef __cplusplus
extern "C" {
#endif
ncclResult_t ncclAlltoAll(const void* sendbuff, void* recvbuff, size_t count, ncclDataType_t datatype, ncclComm_t comm,
                          cudaStream_t stream);
#ifdef __cplusplus
}
#endif
#endif
