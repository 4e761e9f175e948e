//! Lets the colliders of a [Rapier](rapier3d) world dent.
//!
//! [`Props`] keeps a crumple body for each collider that it inserts, and steps the world in place
//! of [`PhysicsWorld::step`](rapier3d::pipeline::PhysicsWorld::step).
//!
//! ```
//! use crumple_core::{Asset, Budget, Error};
//! use crumple_rapier::Props;
//! use rapier3d::prelude::*;
//!
//! fn drop_a_barrel(barrel: &Asset) -> Result<Option<f32>, Error> {
//!     let (mut world, mut props) = (PhysicsWorld::new(), Props::new());
//!     world.insert_collider(ColliderBuilder::cuboid(50.0, 1.0, 50.0), None);
//!     let body = world.insert_body(RigidBodyBuilder::dynamic().translation(Vector::Y * 10.0));
//!     let prop = props.insert(&mut world, barrel, body, ColliderBuilder::default().friction(0.6));
//!     for _ in 0..600 {
//!         props.step(&mut world, &mut Budget::new(2_000_000))?;
//!     }
//!     Ok(props.read(prop, |body| body.dent()))
//! }
//! ```
#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod air;
mod census;
mod closing;
mod commands;
mod corners;
mod describe;
mod hooks;
mod hull;
mod ids;
mod joints;
mod loads;
mod pieces;
mod played;
mod predict;
mod prop;
mod props;
mod report;
mod shapes;
mod step;

mod sweep;
mod touch;
mod tuning;

#[allow(deprecated)]
pub use props::News;
pub use props::{PropEvent, Props, Settings};
/// The release of Rapier whose types this crate takes.
pub use rapier3d;
pub use step::Timing;
