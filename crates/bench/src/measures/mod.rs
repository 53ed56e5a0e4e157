//! The measurements, one to a module.

mod allgatherv;
mod allreduce;
mod copies;
mod device;
mod messages;
mod tune;

pub(crate) use allgatherv::allgatherv;
pub(crate) use allreduce::allreduce;
pub(crate) use device::device;
pub(crate) use messages::messages;
pub(crate) use tune::tune;
