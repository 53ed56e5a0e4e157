source ./solver-env.sh
export LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$ROCM_PATH/lib
./app
