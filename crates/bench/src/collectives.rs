//! The `collectives` path. A build without that feature gets placeholders with the same names.

pub(crate) use self::library::*;

pub(crate) const ABSENT: &str =
    "this build has no NCCL or RCCL; `doctor` says where it was looked for";

#[cfg(feature = "collectives")]
mod library {
    use causes::Result;
    pub(crate) use gpu::collectives::{Communicator, VENDOR_LIBRARY, allow_shared_gpu};
    use mpi::traits::{Communicator as _, Root as _};

    use crate::testbed::Testbed;

    pub(crate) fn library() -> Option<String> {
        Some(gpu::collectives::library())
    }

    /// Makes a communicator of all ranks, as step 5 does.
    pub(crate) fn join(testbed: &Testbed<'_>) -> Result<Communicator> {
        let mut id = if testbed.rank() == 0 { gpu::collectives::unique_id()? } else { [0; 128] };
        testbed.world.process_at_rank(0).broadcast_into(&mut id[..]);
        Communicator::init_rank(&testbed.device, testbed.world.size(), &id, testbed.world.rank())
    }
}

#[cfg(not(feature = "collectives"))]
mod library {
    use causes::{Failure, Result};
    use gpu::Buffer;

    use crate::testbed::Testbed;

    pub(crate) const VENDOR_LIBRARY: Option<&str> = None;

    /// This type has no values, so its methods can never be called.
    pub(crate) enum Communicator {}

    impl Communicator {
        pub(crate) fn all_reduce_into(&self, _: &Buffer<f32>, _: &mut Buffer<f32>) -> Result {
            match *self {}
        }

        pub(crate) fn destroy(self) -> Result {
            match self {}
        }
    }

    pub(crate) fn allow_shared_gpu() -> Result {
        Ok(())
    }

    pub(crate) fn library() -> Option<String> {
        None
    }

    pub(crate) fn join(_: &Testbed<'_>) -> Result<Communicator> {
        Err(Failure::unavailable(super::ABSENT))
    }
}
