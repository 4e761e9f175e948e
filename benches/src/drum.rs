//! A 10 kg ball strikes the side of a steel drum at 8 m/s.

use crate::bakes::{Model, Nodes, bake};
use crate::factor::{Faer, Shell, Task};
use crate::rig::{Rig, Run};
use crate::soft::SoftDrum;
use crate::timing::{race_turns, repeated};
use crate::{Comparison, Result};
use crumple_core::{Budget, Hit, Load};
pub use crumple_soft_body::Ball;
use std::fmt;
use std::time::Duration;

pub const BALL: Ball = Ball { point: [0.3, 0.45, 0.0], velocity: [-8.0, 0.0, 0.0], mass: 10.0, radius: 0.1 };

pub fn cage_vs_rapier() -> Result<Comparison> {
    let mut ours = Drum::new("cage")?;
    let mut theirs = SoftDrum::tuned(Nodes::of(ours.blob)?, BALL, ours.rig.body()?.0.displacements())?;
    let times = race_turns([&mut || ours.time(BALL), &mut || theirs.time()]);
    Ok(Comparison::new(times).note(format!("{ours}\n{theirs}")))
}

/// The mean implicit step under a pinch of 200 N, with its assembly, factorisation and iterations.
pub fn step_vs_faer() -> Result<Comparison> {
    let mut ours = Drum::new("cage")?;
    let pinch = [1.0, -1.0].map(|x| Load::Point { at: [0.3 * x, 0.45, 0.0], force: [-200.0 * x, 0.0, 0.0] });
    // With so small a budget no frame holds two steps, and only the end of a step moves the body.
    let steps = ours.rig.play(Budget::new(1), |body| body.set_loads(&pinch))?.moving_frames as u32;
    let mut theirs = Faer::tuned(&Shell::of(&Nodes::of(ours.blob)?), Task::Factor)?;
    let mut settle =
        || ours.rig.play(Budget::unlimited(), |body| body.set_loads(&pinch)).expect("it settled before").time;
    let times = race_turns([&mut || settle() / steps, &mut repeated(|| theirs.factor())]);
    Ok(Comparison::new(times).note(format!("the mean of {steps} steps; faer with {}", theirs.settings)))
}

/// A baked drum, and what [`BALL`] does to it.
pub struct Drum {
    pub blob: &'static crumple::Blob,
    pub rig: Rig,
    pub dent: f32,
    frames: usize,
}

impl Drum {
    /// With 500 nodes, for the solver of this name.
    pub fn new(solver: &str) -> Result<Self> {
        Self::baked(2000, &[("solver", solver), ("nodes", "500")])
    }

    pub fn baked(triangles: usize, keys: &[(&str, &str)]) -> Result<Self> {
        let blob = bake(Model::Drum(triangles), keys)?;
        let mut drum = Self { blob, rig: Rig::new(blob)?, dent: 0.0, frames: 0 };
        drum.frames = drum.strike(Budget::unlimited(), BALL)?.frames;
        drum.dent = drum.rig.body()?.0.dent();
        Ok(drum)
    }

    pub fn strike(&mut self, budget: Budget, ball: Ball) -> Result<Run> {
        self.rig.play(budget, |body| body.hit(&Hit::ball(ball.point, ball.velocity, ball.mass, ball.radius)))
    }

    /// Plays a hit on an undamaged drum, until it sleeps.
    pub fn time(&mut self, ball: Ball) -> Duration {
        self.strike(Budget::unlimited(), ball).expect("a hit on the drum settles").time
    }
}

impl fmt::Display for Drum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (asset, depth) = (&self.rig.asset, self.dent * 1e3);
        write!(f, "{:?}: {depth:.0} mm in {} frames; {} nodes", asset.solver(), self.frames, asset.node_count())
    }
}
