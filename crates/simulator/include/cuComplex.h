#pragma once
#include <simulator/complex.h>

SIMULATOR_COMPLEX(cu)
