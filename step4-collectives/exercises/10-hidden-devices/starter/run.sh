yours=$1
export ROCR_VISIBLE_DEVICES=$yours
export HIP_VISIBLE_DEVICES=$yours
./program
