first=$1 second=$2
echo "The cluster has $first and $second"
cc -x c - -o hello <<< 'int main(void) { return 0; }'
