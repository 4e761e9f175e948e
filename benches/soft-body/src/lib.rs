//! What the program reads and writes: a [`Trial`] as a line of JSON, and its [`Frame`]s as a line in reply.

use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A ball strikes a closed shell of plastic edges and hinges, without gravity.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    pub positions: Vec<[f32; 3]>,
    pub masses: Vec<f32>,
    pub triangles: Vec<[u32; 3]>,
    pub ball: Ball,
    pub scheme: Scheme,
    pub material: Material,
    /// Seconds in a frame.
    pub dt: f32,
    pub frames: usize,
    /// No frame is begun once the others have taken this long.
    pub patience: Duration,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Ball {
    /// Where it first touches.
    pub point: [f32; 3],
    pub velocity: [f32; 3],
    pub mass: f32,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Scheme {
    /// The implicit solver, in place of the constraint solver.
    pub fem: bool,
    pub substeps: usize,
    /// Further sweeps over the constraints, in each substep.
    pub sweeps: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Material {
    /// Of the springs, in hertz.
    pub frequency: f32,
    /// Of the springs, as a share of the critical damping.
    pub damping_ratio: f32,
    /// The strain past which an edge or a hinge flows.
    pub yield_strain: f32,
    /// The rate, in 1/s, at which the nodes are drawn to the body's rigid motion.
    pub damping: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Frame {
    /// Of Rapier's step alone, by its thread's clock, so that other work on the machine does not mislead the search.
    pub time: Duration,
    /// Where it left the nodes. JSON has no number for one that is not finite.
    pub positions: Vec<[Option<f32>; 3]>,
}
