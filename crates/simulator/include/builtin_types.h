// Programs include this name. The simulator keeps its contents elsewhere.
#pragma once
#include <cuda_runtime_api.h>
#include <simulator/vector_types.h>
