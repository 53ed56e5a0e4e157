// Programs include this name. The simulator keeps its contents elsewhere.
#pragma once
#include <simulator/basics.h>
