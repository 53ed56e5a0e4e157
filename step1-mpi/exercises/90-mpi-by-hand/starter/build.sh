g++ "$TWIN/hello.cpp" -o hello
