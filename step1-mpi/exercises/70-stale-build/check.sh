# swap_to NAME WRAPPER: puts an mpicc first on PATH that also notes what it is asked to do.
swap_to() {
  echo "Now with $1"
  mkdir "$1"
  printf '#!/bin/sh\necho "$*" >> "%s"\nexec "%s" "$@"\n' "$PWD/calls" "$2" > "$1/mpicc"
  chmod +x "$1/mpicc"
  PATH=$PWD/$1:$PATH
}
builds_and_greets() {
  script build.sh
  expect_program hello
  needs_node
  pick size 2 4
  run "$1" -n "$size" ./hello
  lines=()
  for ((rank = 0; rank < size; rank++)); do lines+=("Hello from rank $rank of $size"); done
  expect_lines Hello "${lines[@]}"
}
touch -d '1 minute ago' hello.c

swap_to "$MPI_KIND" "$MPI_CC"
builds_and_greets "$MPI_RUN"
swap_to "$OTHER_MPI_KIND" "$OTHER_MPI_CC"
builds_and_greets "$OTHER_MPI_RUN"

: > calls
script build.sh
[[ $(< calls) != *hello.c* ]] || fail "nothing had changed, and build.sh compiled hello.c again"
