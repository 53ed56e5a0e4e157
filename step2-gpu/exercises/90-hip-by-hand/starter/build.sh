amdclang++ hello.cpp -o hello
