// A stand-in for libze_loader.so.1, with one driver.
#include "mood.h"

int zeInit(unsigned flags) {
  start();
  return 0;
}
int zeDriverGet(unsigned *count, void **drivers) {
  static int driver;
  if (drivers) drivers[0] = &driver;
  *count = 1;
  return 0;
}
int zeDeviceGet(void *driver, unsigned *count, void **devices) {
  *count = device_count();
  return 0;
}
