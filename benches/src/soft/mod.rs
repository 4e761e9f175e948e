//! Rapier's soft body, at the cheapest settings that leave a dent as deep as ours.

mod dent;
mod peer;

use crate::Result;
use crate::bakes::Nodes;
use crate::rig::FRAME;
use crumple_soft_body::{Ball, Material, Scheme, Trial};
use dent::{Dent, Outcome};
use nalgebra::Vector3;
use peer::Peer;
use std::fmt;
use std::time::Duration;

/// The constraint solver's substeps and extra sweeps. With fewer it is too soft, however stiff its springs.
const CONSTRAINTS: [[usize; 2]; 13] = [
    [12, 3],
    [16, 1],
    [20, 0],
    [10, 3],
    [12, 1],
    [8, 7],
    [24, 0],
    [16, 3],
    [20, 1],
    [20, 3],
    [28, 1],
    [32, 0],
    [40, 0],
];
/// The implicit solver's substeps.
const FEM: [usize; 2] = [1, 2];
/// The springs' damping ratio and the body's damping rate. The last rate all but stops a deformation in each substep.
const DAMPINGS: [[f32; 2]; 4] = [[1.0, 10_000.0], [10.0, 10_000.0], [1.0, 600.0], [1.0, 60.0]];
/// From the one that leaves the least dent.
const YIELDS: [f32; 5] = [0.1, 0.05, 0.02, 0.005, 0.001];
/// The springs' frequency is bisected between these, in hertz. Past the upper one they get no stiffer.
const FREQUENCIES: [f32; 2] = [100.0, 20_000.0];
const BISECTIONS: usize = 6;
/// A dent within this share of ours is as deep.
const TOLERANCE: f32 = 0.1;
const WATCHED_FRAMES: usize = 12;
/// Far too soft a drum wraps the ball in contacts, which is slow to watch to the end.
const PATIENCE: Duration = Duration::from_secs(1);

/// A hit, with Rapier's settings for it.
pub struct SoftDrum {
    peer: Peer,
    best: Candidate,
    ours: Dent,
    trials: usize,
}

struct Candidate {
    /// It ends with the frame in which the dent has settled.
    trial: Trial,
    outcome: Outcome,
    time: Duration,
}

impl SoftDrum {
    /// The quickest settings whose dent is as deep as that of these displacements.
    pub fn tuned(nodes: Nodes, ball: Ball, displacements: &[[f32; 3]]) -> Result<Self> {
        let Nodes { positions, masses, triangles } = nodes;
        let moved = positions.iter().zip(displacements).map(|(&rest, &by)| Vector3::from(rest) + Vector3::from(by));
        let ours = Dent::new(&positions, moved);
        let constraints = CONSTRAINTS.map(|[substeps, sweeps]| Scheme { fem: false, substeps, sweeps });
        let fem = FEM.map(|substeps| Scheme { fem: true, substeps, sweeps: 0 });
        let (scheme, material, dt, frames, patience) = (fem[0], Material::default(), FRAME, WATCHED_FRAMES, PATIENCE);
        let trial = Trial { positions, masses, triangles, ball, scheme, material, dt, frames, patience };

        let mut search = Search { peer: Peer::start()?, trial, depth: ours.depth(), best: None, trials: 0 };
        constraints.into_iter().chain(fem).try_for_each(|scheme| search.scheme(scheme))?;
        let Search { peer, best, depth, trials, .. } = search;
        let best = best.ok_or_else(|| format!("no setting of Rapier leaves a dent of {:.0} mm", depth * 1e3))?;
        Ok(Self { peer, best, ours, trials })
    }

    /// Plays the hit until the drum has settled. Building the world is not counted.
    pub fn time(&mut self) -> Duration {
        fastest(&mut self.peer, &self.best.trial, 1).expect("the peer played it before")
    }
}

fn fastest(peer: &mut Peer, trial: &Trial, turns: usize) -> Result<Duration> {
    (0..turns).try_fold(Duration::MAX, |best, _| Ok(best.min(peer.play(trial)?.iter().map(|frame| frame.time).sum())))
}

struct Search {
    peer: Peer,
    /// The settings that are being tried.
    trial: Trial,
    depth: f32,
    best: Option<Candidate>,
    trials: usize,
}

impl Search {
    fn scheme(&mut self, scheme: Scheme) -> Result<()> {
        let [soft, stiff] = FREQUENCIES;
        for [damping_ratio, damping] in DAMPINGS {
            for yield_strain in YIELDS {
                self.trial.scheme = scheme;
                self.trial.material = Material { frequency: stiff, damping_ratio, yield_strain, damping };
                // The implicit solver's iterations depend on its springs, so its first frame is no bound.
                if !scheme.fem && yield_strain == YIELDS[0] && !self.could_win()? {
                    return Ok(());
                }
                match self.watch(stiff)? {
                    Verdict::TooDeep => break,
                    Verdict::TooShallow => self.bisect([soft, stiff])?,
                    Verdict::AsDeep => {}
                }
            }
        }
        Ok(())
    }

    /// Whether one frame takes less than the best so far.
    fn could_win(&mut self) -> Result<bool> {
        let time = fastest(&mut self.peer, &Trial { frames: 1, ..self.trial.clone() }, 3)?;
        Ok(self.best.as_ref().is_none_or(|best| time < best.time))
    }

    fn bisect(&mut self, [mut soft, mut stiff]: [f32; 2]) -> Result<()> {
        for _ in 0..BISECTIONS {
            let frequency = (soft * stiff).sqrt();
            match self.watch(frequency)? {
                Verdict::TooDeep => soft = frequency,
                Verdict::TooShallow => stiff = frequency,
                Verdict::AsDeep => break,
            }
        }
        Ok(())
    }

    /// Plays the hit with springs of this frequency, and keeps it if it is the best so far.
    fn watch(&mut self, frequency: f32) -> Result<Verdict> {
        self.trial.material.frequency = frequency;
        self.trials += 1;
        let frames = self.peer.play(&self.trial)?;
        let history: Option<Vec<_>> = (frames.iter())
            .map(|frame| {
                let points = frame.positions.iter().map(|&[x, y, z]| Some(Vector3::new(x?, y?, z?)));
                Some(Dent::new(&self.trial.positions, points.collect::<Option<Vec<_>>>()?.into_iter()))
            })
            .collect();
        let Some(outcome) = history.filter(|history| history.len() == WATCHED_FRAMES).and_then(Outcome::of) else {
            return Ok(Verdict::TooDeep);
        };
        if (outcome.depth / self.depth - 1.0).abs() > TOLERANCE {
            return Ok(if outcome.depth < self.depth { Verdict::TooShallow } else { Verdict::TooDeep });
        }
        if let Some(frames) = outcome.frames {
            let trial = Trial { frames, ..self.trial.clone() };
            let time = fastest(&mut self.peer, &trial, 3)?;
            if self.best.as_ref().is_none_or(|best| time < best.time) {
                self.best = Some(Candidate { trial, outcome, time });
            }
        }
        Ok(Verdict::AsDeep)
    }
}

enum Verdict {
    TooDeep,
    TooShallow,
    AsDeep,
}

impl fmt::Display for SoftDrum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Candidate { trial: Trial { scheme, material, frames, .. }, outcome, .. } = &self.best;
        let (depth, wanted, apart) = (outcome.depth * 1e3, self.ours.depth() * 1e3, outcome.last.distance(&self.ours));
        write!(f, "Rapier: {depth:.0} mm for our {wanted:.0}, in {frames} frames; ")?;
        writeln!(f, "the shapes are {:.0}% apart; the best of {} trials", 100.0 * apart, self.trials)?;
        write!(f, "{scheme:?}; {material:.3?}")
    }
}
