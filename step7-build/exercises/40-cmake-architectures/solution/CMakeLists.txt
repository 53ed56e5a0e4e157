cmake_minimum_required(VERSION 3.21)
# Before project(), which would fill in a guess.
set(CMAKE_HIP_ARCHITECTURES $ENV{NODE_GPUS})
project(hello LANGUAGES HIP)

add_executable(hello $ENV{COURSE}/step2-gpu/cpp/hello.hip)
