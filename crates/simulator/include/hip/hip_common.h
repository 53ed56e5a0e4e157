// Chooses the platform. A HIP compiler knows it, and any other compiler must be told.
#pragma once
#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#if defined(__CUDACC__)
#define __HIP_PLATFORM_NVIDIA__
#elif defined(__HIP__)
#define __HIP_PLATFORM_AMD__
#endif
#endif
