# shellcheck shell=bash source=/dev/null
# Released checks source this file. What checks share is now in crates/course/shell: see docs/authoring.md.
. "$COURSE/crates/course/shell/compat/stand-in-gpus.sh"
