//! Names from earlier releases, which forward to today's.

use crate::BenchFlags;

impl BenchFlags {
    /// The arguments that give these flags again.
    #[deprecated(note = "use `arguments`")]
    pub fn words(&self) -> Vec<String> {
        self.arguments()
    }
}
