cmake_minimum_required(VERSION 3.21)
project(hello LANGUAGES HIP)

add_executable(hello $ENV{COURSE}/step2-gpu/cpp/hello.hip)
