// The fields that start both cudaDeviceProp and hipDeviceProp_t. Each struct includes this file in
// its body, with GPU_BEFORE_CUDA_13 defined to keep or to drop the fields that CUDA 13 removed.
char name[256];
GPU_UUID uuid;
char luid[8];
unsigned luidDeviceNodeMask;
size_t totalGlobalMem, sharedMemPerBlock;
int regsPerBlock, warpSize;
size_t memPitch;
int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
GPU_BEFORE_CUDA_13(int clockRate;)
size_t totalConstMem;
int major, minor;
size_t textureAlignment, texturePitchAlignment;
GPU_BEFORE_CUDA_13(int deviceOverlap;)
int multiProcessorCount;
GPU_BEFORE_CUDA_13(int kernelExecTimeoutEnabled;)
int integrated, canMapHostMemory;
GPU_BEFORE_CUDA_13(int computeMode;)
int maxTexture1D, maxTexture1DMipmap;
GPU_BEFORE_CUDA_13(int maxTexture1DLinear;)
int maxTexture2D[2], maxTexture2DMipmap[2], maxTexture2DLinear[3], maxTexture2DGather[2], maxTexture3D[3], maxTexture3DAlt[3];
int maxTextureCubemap, maxTexture1DLayered[2], maxTexture2DLayered[3], maxTextureCubemapLayered[2];
int maxSurface1D, maxSurface2D[2], maxSurface3D[3], maxSurface1DLayered[2], maxSurface2DLayered[3];
int maxSurfaceCubemap, maxSurfaceCubemapLayered[2];
size_t surfaceAlignment;
int concurrentKernels, ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver, asyncEngineCount, unifiedAddressing;
GPU_BEFORE_CUDA_13(int memoryClockRate;)
int memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize, maxThreadsPerMultiProcessor;
int streamPrioritiesSupported, globalL1CacheSupported, localL1CacheSupported;
size_t sharedMemPerMultiprocessor;
int regsPerMultiprocessor, managedMemory, isMultiGpuBoard, multiGpuBoardGroupID, hostNativeAtomicSupported;
GPU_BEFORE_CUDA_13(int singleToDoublePrecisionPerfRatio;)
int pageableMemoryAccess, concurrentManagedAccess, computePreemptionSupported, canUseHostPointerForRegisteredMem, cooperativeLaunch;
GPU_BEFORE_CUDA_13(int cooperativeMultiDeviceLaunch;)
size_t sharedMemPerBlockOptin;
int pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost, maxBlocksPerMultiProcessor, accessPolicyMaxWindowSize;
size_t reservedSharedMemPerBlock;
int hostRegisterSupported, sparseArraySupported, hostRegisterReadOnlySupported, timelineSemaphoreInteropSupported;
int memoryPoolsSupported, gpuDirectRDMASupported;
unsigned gpuDirectRDMAFlushWritesOptions;
int gpuDirectRDMAWritesOrdering;
unsigned memoryPoolSupportedHandleTypes;
int deferredMappingArraySupported, ipcEventSupported, clusterLaunch, unifiedFunctionPointers, reserved[63];
#undef GPU_UUID
#undef GPU_BEFORE_CUDA_13
