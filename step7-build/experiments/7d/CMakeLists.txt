# 7d. -DORDER="HIP;CXX" or -DORDER="CXX;HIP". CMake says which C++ compiler it took.
cmake_minimum_required(VERSION 3.21)
project(language_order LANGUAGES ${ORDER})
