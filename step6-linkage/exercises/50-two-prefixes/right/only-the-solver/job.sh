source ./solver-env.sh
LD_LIBRARY_PATH=${LD_LIBRARY_PATH%%:*} ./app
