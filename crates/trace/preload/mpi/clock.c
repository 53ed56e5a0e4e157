#include "calls.h"
void announce_process(void) {}
void synchronize_clocks(int rank, int size) { (void)rank, (void)size; }
