first=$1 second=$2
echo "The cluster has $first and $second"
"$HIPCC" --offload-arch="$first" --offload-arch="$second" hello.hip -o hello
