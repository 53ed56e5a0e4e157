first=$1 second=$2
echo "The cluster has $first and $second"
"$HIPCC" hello.hip -o hello
