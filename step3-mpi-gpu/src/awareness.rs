//! Asks before MPI is handed a device pointer, since an MPI that cannot read it just crashes.

use causes::Result;
use gpu::DeviceInfo;
use ranks::Awareness;

/// Fails if MPI says that it cannot read this device's memory, unless `force` is set.
pub(crate) fn require(device: &DeviceInfo, force: bool, rank: i32) -> Result {
    let answer = match ranks::gpu_awareness(device) {
        Awareness::Yes(evidence) => format!("yes ({evidence})"),
        Awareness::Unknown => "unknown (this MPI has no way to ask; a crash below means no)".into(),
        Awareness::No(refusal) if force => {
            format!("no ({}), and --force goes on anyway", refusal.what())
        }
        Awareness::No(refusal) => {
            let run = format!("{} run step3", causes::command_name());
            return Err(refusal
                .fix(format!("{run} --staged, which copies through the host"))
                .fix(format!("{run} --gpu-aware --force, to see the crash")));
        }
    };
    if rank == 0 {
        ranks::log(format!("GPU-aware: {answer}"));
    }
    Ok(())
}
