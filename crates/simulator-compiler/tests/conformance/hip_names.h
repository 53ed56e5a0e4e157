// The names that HIP spells in a way of its own. scripts/conformance turns every other cudaName into hipName.
#pragma once
#define ALL_LANES (~0ull)
#define VISIBLE_DEVICES "HIP_VISIBLE_DEVICES"

#define cudaDeviceProp hipDeviceProp_t
#define cudaPointerAttributes hipPointerAttribute_t
#define cudaMallocHost hipHostMalloc
#define cudaHostAlloc hipHostMalloc
#define cudaFreeHost hipHostFree
#define cudaHostAllocMapped hipHostMallocMapped
#define cudaDevAttrWarpSize hipDeviceAttributeWarpSize
#define cudaDevAttrMaxThreadsPerBlock hipDeviceAttributeMaxThreadsPerBlock
#define cudaDevAttrMultiProcessorCount hipDeviceAttributeMultiprocessorCount

#define cuDoubleComplex hipDoubleComplex
#define cuFloatComplex hipFloatComplex
#define make_cuDoubleComplex make_hipDoubleComplex
#define make_cuFloatComplex make_hipFloatComplex
#define cuCadd hipCadd
#define cuCmul hipCmul
#define cuCdiv hipCdiv
#define cuConj hipConj
#define cuCabsf hipCabsf
#define cuCreal hipCreal
#define cuCimag hipCimag

#define CUmodule hipModule_t
#define CUfunction hipFunction_t
#define CUdeviceptr hipDeviceptr_t
#define cuModuleLoad hipModuleLoad
#define cuModuleUnload hipModuleUnload
#define cuModuleGetFunction hipModuleGetFunction
#define cuModuleGetGlobal hipModuleGetGlobal
#define cuLaunchKernel hipModuleLaunchKernel
