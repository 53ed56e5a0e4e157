source ./solver-env.sh
LD_PRELOAD=$ROCM_PATH/lib/libhsa-runtime64.so.1 ./app
