// Step 2's twin, kernel and all, under a name that says plain C++.
#include "hello.hip"
