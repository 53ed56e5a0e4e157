// Step 2's C++ version, kernel and all, under a name that says plain C++.
#include "hello.hip"
