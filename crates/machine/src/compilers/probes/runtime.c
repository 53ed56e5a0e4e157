// API is cuda or hip. The call is declared here, so that only linking is put to the test.
#ifdef __cplusplus
extern "C"
#endif
int APIGetDeviceCount(int *count);

int main(void) {
  int count;
  return APIGetDeviceCount(&count);
}
