# shellcheck shell=bash
# What this crate's scripts share. It changes no environment variable, and sets these:
#   practice  this folder
#   tools     where scripts/install puts what it gets from conda-forge

practice=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
# shellcheck source=/dev/null
tools=$(. "$practice/../../scripts/common.sh" && echo "$tools")

# fail STATUS WHAT FIX
fail() {
  printf '%s\n' "error: $2" "  fix: $3" >&2
  exit "$1"
}

# first_file NAME...: prints the first of these that exists, as a path or as a program on PATH.
first_file() {
  local name
  for name; do
    [[ $name == /* ]] || name=$(type -P "$name") || continue
    if [[ -f $name ]]; then
      echo "$name"
      return
    fi
  done
  return 1
}

# src/tool.rs looks in the same places. It sets the variables for a sandbox, which has another home.
find_slurmctld() { first_file "${BOOTCAMP_SLURMCTLD:-}" /usr/sbin/slurmctld "$tools/slurm/bin/slurmctld"; }
find_lmod() { first_file "${LMOD_INIT:-}" /usr/share/lmod/lmod/init/bash "$tools/lmod/lmod/lmod/init/bash"; }
find_mpich() { first_file "${BOOTCAMP_MPICH:-}" mpicc.mpich "$tools/mpi/bin/mpicc"; }
find_cuda_openmpi() { first_file "${BOOTCAMP_CUDA_OPENMPI:-}" "$tools/cuda-openmpi/bin/mpicc"; }
find_openmpi() { first_file "${BOOTCAMP_OPENMPI:-}" mpicc.openmpi || find_cuda_openmpi; }

# Whether a path survives among unquoted compiler flags, and in a list of folders.
is_plain_path() { [[ $1 != *[[:space:]\"\'\\\$\`:\;\&\|\<\>\(\)*?]* ]]; }

need_plain_path() {
  is_plain_path "$1" || fail 2 "compiler flags cannot name the folder $1" "choose one with no space, quote or other punctuation of the shell's"
}

# render TEMPLATE FILE: copies TEMPLATE, and replaces each @name@ by the shell variable of that name.
render() {
  local unread rendered=
  unread=$(< "$1")
  while [[ $unread =~ @([a-z_]+)@ ]]; do
    rendered+=${unread%%"${BASH_REMATCH[0]}"*}${!BASH_REMATCH[1]}
    unread=${unread#*"${BASH_REMATCH[0]}"}
  done
  rendered+=$unread
  [[ -d ${2%/*} ]] || mkdir -p "${2%/*}"
  printf '%s\n' "$rendered" > "$2"
  [[ $rendered != '#!'* ]] || chmod +x "$2"
}

# render_modules FROM TO: renders each modulefile in the folder FROM.
render_modules() {
  local file
  for file in "$1"/*.lua "$1"/*/*.lua; do
    [[ ! -f $file ]] || render "$file" "$2/${file#"$1"/}"
  done
}
