# Scripts, not links: Open MPI's tools go by the name that they are called by.
offer() {
  mkdir -p "${1%/*}"
  printf '#!/bin/sh\nexec "%s" "$@"\n' "$2" > "$1"
  chmod +x "$1"
}
offer mpi-a/mpicc "$MPI_CC"
offer mpi-a/mpirun "$MPI_RUN"
offer mpi-b/mpicc "$OTHER_MPI_CC"
offer mpi-b/mpirun "$OTHER_MPI_RUN"

pick build 1000 9999
mpi-a/mpicc -DBUILD="$build" hello.c -o hello
needs_node
pick small 2 3
for size in "$small" $((small + 2)); do
  script launch.sh "$size"
  lines=()
  for ((rank = 0; rank < size; rank++)); do lines+=("Hello from rank $rank of $size, build $build"); done
  expect_lines Hello "${lines[@]}"
done
