#pragma once
#include <simulator/half.h>
