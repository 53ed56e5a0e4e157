use_rocm_clang
# A compiler that a module names would win over any order.
unset CXX

cmake_build dot
expect_program build/dot
pick_list numbers 4 1 99
run build/dot "${numbers[@]}"
expect_line "Dot product: $((numbers[0] * numbers[2] + numbers[1] * numbers[3]))"
run cmake --build build --target help
expect_line "... hello"
