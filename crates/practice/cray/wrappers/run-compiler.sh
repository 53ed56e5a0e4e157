# shellcheck shell=bash
# What the stand-ins for Cray's compiler wrappers share.

# run_compiler COMPILER COMPILE_FLAGS LINK_FLAGS ARGUMENT...: the flags are split at spaces.
# shellcheck disable=SC2086
run_compiler() {
  local compiler=$1 compile_flags=$2 link_flags=$3 argument
  shift 3
  [[ $# != 0 && $* != -v ]] || link_flags=
  for argument; do
    case $argument in
      # Clang warns of link flags in a command that does not link.
      -c | -S | -E | -M | -MM | -fsyntax-only | --genco | --cuda-device-only | --offload-device-only) link_flags= ;;
      --version)
        $compiler "$@" || exit
        exec echo "${0##*/} is a stand-in for a compiler wrapper, and part of a simulation."
        ;;
    esac
  done
  exec $compiler $compile_flags "$@" $link_flags
}
