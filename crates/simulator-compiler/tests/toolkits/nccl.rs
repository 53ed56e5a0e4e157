//! NCCL and RCCL, in one process and between several.

use crate::Shell;

/// A hang fails the test, and does not stall the suite.
const RUN: &str = "BOOTCAMP_SIMULATED_GPUS=3 timeout 120";
const RCCL: &str = "-D__HIP_PLATFORM_AMD__ -I$ROCM_PATH/include -L$ROCM_PATH/lib -lrccl -lamdhip64 \
                    -Wl,-rpath,$ROCM_PATH/lib";
const NCCL: &str = "-DCUDA_NAMES -I$CUDA_HOME/include -I$NCCL_HOME/include -L$NCCL_HOME/lib -lnccl \
                    -L$CUDA_HOME/lib64 -lcudart -Wl,-rpath,$NCCL_HOME/lib:$CUDA_HOME/lib64";

#[test]
#[ignore = "needs clang: just test-simulator"]
fn every_call_gives_the_right_values() {
    for (vendor, flags) in [("amd", RCCL), ("nvidia", NCCL)] {
        let shell = Shell::new(vendor);
        shell.output(&format!("g++ -pthread nccl_right.cpp {flags}"));
        for mode in ["processes", "threads", "one-thread"] {
            shell.prints(&format!("{RUN} ./a.out {mode}"), &format!("{mode}: right"));
        }
    }
}

#[test]
#[ignore = "needs clang: just test-simulator"]
fn mistakes_are_refused_or_explained() {
    let shell = Shell::new("amd");
    shell.output(&format!("g++ -pthread nccl_wrong.cpp {RCCL}"));
    let cases = [
        ("arguments", "NCCL WARN ncclGroupEnd: not in a group call."),
        (
            "same-gpu",
            "NCCL WARN Duplicate GPU detected : rank 1 and rank 0 both on CUDA device 1000",
        ),
        ("two-hosts", "RCCL version : 2.22.3 (simulated)"),
        ("sizes", "passed nranks"),
        ("ungrouped", "rank 0 called ncclAllReduce(count 1, ncclInt32, ncclSum) apart from"),
        (
            "ungrouped-with-threads",
            "rank 1 called ncclAllReduce(count 1, ncclInt32, ncclSum) apart",
        ),
        (
            "counts",
            "ncclAllReduce(count 1, ncclInt32, ncclSum), but rank 1 called ncclAllReduce(count 2",
        ),
        (
            "sends-first",
            "deadlock: rank 0 waits in ncclSend for rank 1, and rank 1 waits in ncclSend",
        ),
        ("dead-peer", "for rank 1, which has exited"),
        ("host-memory", "is host memory"),
        ("too-long", "is shorter than the 20 bytes that the call needs"),
    ];
    for (case, explanation) in cases {
        shell.prints(&format!("NCCL_DEBUG=WARN {RUN} ./a.out {case}"), explanation);
    }
}
