//! Central differences with scaled masses, in physical time.
//!
//! Steps come in a [`burst`], which starts from the state alone and leaves nothing in the scratch. Its [`masses`]
//! and its contacts are fixed, and [`colliders`] are carried into the body's frame for it. The [`phases`] say what
//! each burst is for, and when the last has come.

mod burst;
mod colliders;
mod masses;
mod phases;
mod region;
mod steps;

pub(crate) use colliders::Scene;
pub(crate) use masses::{Scaling, Stepping};
pub(crate) use steps::Steps;
