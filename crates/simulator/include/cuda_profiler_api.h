// The simulator has no profiler, so these calls do nothing, as the real ones do with none attached.
#pragma once
#include <driver_types.h>

#ifdef __cplusplus
extern "C" {
#endif
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
#ifdef __cplusplus
}
#endif
