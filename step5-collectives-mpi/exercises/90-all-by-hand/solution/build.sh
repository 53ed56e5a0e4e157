rocm=$ROCM_PATH/lib
mpi=$CRAY_MPICH_DIR/lib
gtl=$CRAY_MPICH_ROOTDIR/gtl/lib
g++ -x c++ "$TWIN/sum.hip" -o sum \
  -D__HIP_PLATFORM_AMD__ -I"$ROCM_PATH/include" -L"$rocm" -Wl,-rpath,"$rocm" -lrccl -lamdhip64 \
  -I"$CRAY_MPICH_DIR/include" -L"$mpi" -Wl,-rpath,"$mpi" $CRAY_MPICH_LIBS \
  -L"$gtl" -Wl,-rpath,"$gtl" -Wl,--no-as-needed -lmpi_gtl_hsa
