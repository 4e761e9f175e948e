//! The first layer: arithmetic, SIMD, memory, sparse factors and sections. It knows nothing of props.

pub(crate) mod arena;
pub(crate) mod budget;
pub(crate) mod calibration;
pub(crate) mod error;
pub(crate) mod id;
pub(crate) mod index;
#[cfg(feature = "cage")]
pub(crate) mod jobs;
pub(crate) mod math;
pub(crate) mod reader;
#[cfg(feature = "cage")]
pub(crate) mod rigid;
pub(crate) mod section;
pub(crate) mod simd;
#[cfg(feature = "cage")]
pub(crate) mod sparse;
mod vector;
