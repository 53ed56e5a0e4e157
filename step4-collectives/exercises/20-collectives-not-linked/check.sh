# shellcheck source=/dev/null
. "$COURSE/step4-collectives/exercises/stand-in-rccl/use.sh"
run ls "$ROCM_PATH/lib"
run cargo build --quiet --target-dir target
run target/debug/collectives-not-linked
expect_line "The collectives library is version $rccl_version"
