yours=$1
export ROCR_VISIBLE_DEVICES=$yours
./program
