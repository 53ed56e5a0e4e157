#pragma once
#include <simulator/cooperative_groups.h>
