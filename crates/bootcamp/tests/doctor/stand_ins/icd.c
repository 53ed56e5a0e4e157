// A stand-in for an OpenCL driver, good only for misbehaving as it is loaded.
#include "mood.h"

__attribute__((constructor)) static void on_load(void) { start(); }
