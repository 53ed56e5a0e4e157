first=$1 second=$2
echo "The cluster has $first and $second"
"$HIPCC" --offload-arch=gfx942 hello.hip -o hello
