rocm=$ROCM_PATH/lib
g++ -x c++ "$TWIN/sum.hip" -o sum \
  -D__HIP_PLATFORM_AMD__ -I"$ROCM_PATH/include" -L"$rocm" -Wl,-rpath,"$rocm" -lrccl -lamdhip64
