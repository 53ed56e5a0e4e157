# shellcheck shell=bash
# What `bootstrap` and the scripts beside this file share: where large files go, and how to install.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
# Tools live outside the checkout, as conda's compiler wrappers break on a path with a space.
cache=${BOOTCAMP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}}
[[ $cache == /* ]] || cache=$PWD/$cache
cache=$cache/bootcamp
# shellcheck disable=SC2034 # read by the scripts that source this one
tools=$cache/tools

# crates/runner/src/cache.rs finds the same folders by the same rules.
if [[ -n ${BOOTCAMP_CACHE:-} ]]; then
  flat_root=${root//\//-}
  export BOOTCAMP_CACHE=${cache%/bootcamp} CARGO_TARGET_DIR=$cache/builds/${flat_root#-}
  export POCL_CACHE_DIR=${POCL_CACHE_DIR:-$cache/pocl}
  if [[ ${CARGO_HOME:-$HOME/.cargo} == "$HOME"/.cargo ]]; then
    mkdir -p "$cache/cargo"
    # A site's registry mirror is named there.
    settings=${CARGO_HOME:-$HOME/.cargo}/config.toml
    [[ ! -f $settings || -e $cache/cargo/config.toml ]] || ln -s "$settings" "$cache/cargo/"
    export CARGO_HOME=$cache/cargo
  fi
  target=$CARGO_TARGET_DIR
elif [[ -n ${CARGO_TARGET_DIR:-} ]]; then
  # The user's other projects build there too, so ours keeps to one folder, which `clean` removes.
  target=$CARGO_TARGET_DIR/bootcamp
  [[ $target == /* ]] || target=$PWD/$target
else
  target=$root/target
fi

say() { printf '%s\n' "$@" >&2; }
has() { command -v "$1" > /dev/null; }
cannot() { say "error: $1" "  fix: $2"; exit 3; }

# Prints a command, ready to paste.
quoted() {
  local argument line=()
  for argument; do
    [[ $argument =~ ^[[:alnum:]_./=:,+-]+$ ]] || argument=${argument@Q}
    line+=("$argument")
  done
  printf '%s\n' "${line[*]}"
}

# Shows a command, and runs it with its output on standard error.
show() {
  say "\$ $(quoted "$@")"
  "$@" >&2
}

# cargo_executable ARGUMENT...: runs `cargo build`, and prints the path of the program that it built.
# Only Cargo knows that path, as its configuration can move it.
cargo_executable() {
  local messages path
  say "\$ $(quoted cargo build "$@")"
  messages=$(cargo build "$@" --message-format json-render-diagnostics) || return
  path=${messages##*'"executable":"'}
  # Undoes JSON's escapes.
  path=${path%%'","fresh"'*}
  printf '%b\n' "${path//'\"'/'"'}"
}

# build_command [grader]: sets $command to the `bootcamp` command, after building it if it is stale.
# Each variant is kept under its own name, so using one neither rebuilds nor replaces the other.
build_command() {
  command=$target/command/bin/bootcamp${1:+-with-$1}
  local input inputs=() built
  for input in "$root"/{crates,templates,Cargo.*,step*/{Cargo,step}.toml}; do
    [[ ! -e $input ]] || inputs+=("$input")
  done
  # Asking `find` is several times quicker than asking Cargo. The list shows a removed step.
  if [[ -x $command && -f $command.inputs && $(< "$command.inputs") == "${inputs[*]}" &&
    -z $(find "${inputs[@]}" -newer "$command.inputs" -print -quit) ]]; then
    return
  fi
  if ! has cargo || ! has cc; then
    [[ ! -x $command ]] || return 0
    has cc || cannot "there is no C compiler, which Rust needs for linking" "install gcc, or load its module"
    cannot "Rust is not installed" "install it, which needs no root: curl --proto '=https' -sSf https://sh.rustup.rs | sh"
  fi

  [[ -z ${1:-} || -x $command ]] || say "Building the $1, as this is its first use."
  mkdir -p "${command%/*}"
  # Written before the build, so that a file saved during the build counts as newer.
  echo "${inputs[*]}" > "$command.inputs.$$"
  built=$(cargo_executable --quiet --manifest-path "$root/Cargo.toml" --target-dir "$target" \
    --profile command -p bootcamp --no-default-features ${1:+--features "$1"}) ||
    { rm "$command.inputs.$$"; exit 101; }
  if ! cmp -s "$built" "$command"; then
    cp "$built" "$command.$$"
    mv "$command.$$" "$command"
  fi
  mv "$command.inputs.$$" "$command.inputs"
}

# Runs a command as root. It fails where there is no way to, or the user declines.
as_root() {
  ((EUID == 0)) && { show "$@"; return; }
  has sudo || return 1
  if [[ -z ${BOOTCAMP_SUDO:-} ]]; then
    [[ -t 0 ]] || { say "There is no terminal on which to ask about sudo; BOOTCAMP_SUDO=yes allows it."; return 1; }
    read -rp "Run 'sudo $*'? [y/N] " BOOTCAMP_SUDO
  fi
  [[ $BOOTCAMP_SUDO == [yY]* ]] && show sudo "$@"
}

apt_install() {
  has apt-get && as_root sh -c "apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $*"
}

# Installs those of the Debian packages that are not there yet, or stops.
need_packages() {
  local package absent=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null) == installed ]] || absent+=("$package")
  done
  ((${#absent[@]} == 0)) || apt_install "${absent[@]}" ||
    cannot "these Debian packages are missing: ${absent[*]}" "install them, or run this as root on Debian or Ubuntu"
}

# conda_install PREFIX PACKAGE...
conda_install() {
  local conda verb=create
  conda=$(type -P micromamba mamba conda | head -n 1) || true
  conda=${conda:-${MAMBA_EXE:-${CONDA_EXE:-}}}
  [[ -n $conda ]] || return 1
  [[ ! -d $1/conda-meta ]] || verb=install
  CONDA_PKGS_DIRS=$cache/conda-packages show "$conda" $verb -q -y -p "$1" --override-channels -c conda-forge "${@:2}" ||
    { say "That failed. Without -q it says why, such as a proxy or a certificate."; return 1; }
}
