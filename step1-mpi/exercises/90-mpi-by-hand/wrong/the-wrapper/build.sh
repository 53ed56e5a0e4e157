mpicxx "$TWIN/hello.cpp" -o hello
