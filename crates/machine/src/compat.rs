//! Names from earlier releases. Each forwards to its replacement.

/// The old names in `health`.
pub(crate) mod health {
    /// The old name of [`Prerequisite`](crate::health::Prerequisite).
    #[deprecated(note = "use `Prerequisite`")]
    pub type Need = crate::health::Prerequisite;
}
