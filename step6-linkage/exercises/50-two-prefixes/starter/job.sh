source ./solver-env.sh
./app
