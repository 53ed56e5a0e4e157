nodes=$1 per_node=$2
flux run -N "$nodes" -n $((nodes * per_node)) -g1 -o gpu-affinity=per-task ./program
