source ./solver-env.sh
export LD_LIBRARY_PATH=$ROCM_PATH/lib:$LD_LIBRARY_PATH
./app
