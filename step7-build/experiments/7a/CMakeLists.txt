# 7a. Step 2, with nothing to say which GPU it is for.
cmake_minimum_required(VERSION 3.21)
project(no_architecture LANGUAGES HIP)

message(STATUS "Building for ${CMAKE_HIP_ARCHITECTURES}")
add_executable(step2 ../../../step2-gpu/cpp/hello.hip)
