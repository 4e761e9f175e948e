//! A baked dent against the solvers that it stands in for.

use crate::bakes::Nodes;
use crate::drum::{BALL, Drum};
use crate::rig::FRAME;
use crate::soft::SoftDrum;
use crate::timing::{race_turns, repeated, time};
use crate::{Comparison, Result};
use crumple_core::{Asset, Budget};
use crumple_rapier::Props;
use rapier3d::prelude::*;
use std::hint::black_box;
use std::time::Duration;

/// Writing this much leaves nothing else in a core's caches: it is twice the 32 MiB that an EPYC's cores share.
const SWEEP_BYTES: usize = 64 << 20;
/// The ball starts so many frames before it touches, so that no frame that counts has a new collider to take in.
const APPROACH_FRAMES: usize = 3;
const MOST_FRAMES: usize = 30;

/// The look-up alone, with its data in the cache.
pub fn baked_vs_cage() -> Result<Comparison> {
    let (mut baked, mut cage) = (Drum::new("compliance")?, Drum::new("cage")?);
    let times = race_turns([&mut repeated(|| baked.time(BALL)), &mut || cage.time(BALL)]);
    Ok(Comparison::new(times).note(format!("{baked}\n{cage}")))
}

/// Whole steps of a world on both sides. Ours start with cold caches, and Rapier's soft body keeps its own warm.
pub fn world_dent_vs_rapier() -> Result<Comparison> {
    let drum = Drum::new("compliance")?;
    let mut yard = Yard::new(&drum.rig.asset);
    let Dent { displacements, depth, frames, .. } = yard.dent(true)?;
    let mut theirs = SoftDrum::tuned(Nodes::of(drum.blob)?, BALL, &displacements)?;
    let mut ours = |cold| yard.dent(cold).expect("it dented before").time;
    let times = race_turns([&mut || ours(true), &mut || theirs.time()]);
    let [warm] = race_turns([&mut || ours(false)]);
    let [rigid] = race_turns([&mut || yard.bounce(frames)]);
    let ours = format!("Compliance: {:.0} mm in {frames} frames; {} nodes", depth * 1e3, displacements.len());
    let parts = format!("{warm:.1?} with warm caches; a cold rigid bounce alone takes {rigid:.1?}");
    Ok(Comparison::new(times).note(format!("{ours}; {parts}\n{theirs}")))
}

struct Dent {
    time: Duration,
    frames: usize,
    depth: f32,
    displacements: Vec<[f32; 3]>,
}

/// One world for every turn, so that its buffers have grown, as a game's have.
struct Yard<'a> {
    asset: &'a Asset<'a>,
    world: PhysicsWorld,
    props: Props<'a>,
    sweep: Vec<u8>,
}

impl<'a> Yard<'a> {
    fn new(asset: &'a Asset<'a>) -> Self {
        let mut world = PhysicsWorld::new();
        (world.gravity, world.integration_parameters.dt) = (Vector::ZERO, FRAME);
        Self { asset, world, props: Props::new(), sweep: vec![0; SWEEP_BYTES] }
    }

    /// Counts the frames from the one in which the ball arrives, until the drum rests in its new collider.
    fn dent(&mut self, cold: bool) -> Result<Dent> {
        let (bodies, prop) = self.approach()?;
        let before = self.world.colliders[prop].shared_shape().clone();
        let mut spent = Duration::ZERO;
        for frames in 1..=MOST_FRAMES {
            if cold {
                self.evict();
            }
            let mut stepped = Ok(());
            spent += time(|| stepped = self.props.step(&mut self.world, &mut Budget::unlimited()));
            stepped?;
            let is_new = !std::sync::Arc::ptr_eq(&self.world.colliders[prop].shared_shape().0, &before.0);
            if is_new && self.props.backlog() == 0 {
                let read = self.props.read(prop, |body| (body.dent(), body.displacements().to_vec()));
                let (depth, displacements) = read.ok_or("the drum is gone")?;
                self.clear(bodies, prop);
                return Ok(Dent { time: spent, frames, depth, displacements });
            }
        }
        Err("the drum got no new collider".into())
    }

    /// The same frames in plain Rapier.
    fn bounce(&mut self, frames: usize) -> Duration {
        let (bodies, prop) = self.approach().expect("it approached before");
        let frame = |_| {
            self.evict();
            time(|| self.world.step())
        };
        let spent = (0..frames).map(frame).sum();
        self.clear(bodies, prop);
        spent
    }

    /// Leaves a new drum, and a ball that is half a frame from it.
    fn approach(&mut self) -> Result<([RigidBodyHandle; 2], ColliderHandle)> {
        let drum = self.world.insert_body(RigidBodyBuilder::dynamic());
        let prop = self.props.insert(&mut self.world, self.asset, drum, ColliderBuilder::default());
        let velocity = Vector::from(BALL.velocity);
        let flight = velocity * (APPROACH_FRAMES as f32 + 0.5) * FRAME;
        let centre = Vector::from(BALL.point) - velocity.normalize() * BALL.radius - flight;
        let ball = RigidBodyBuilder::dynamic().translation(centre).linvel(velocity);
        let (ball, _) = self.world.insert(ball, ColliderBuilder::ball(BALL.radius).mass(BALL.mass));
        for _ in 0..APPROACH_FRAMES {
            self.props.step(&mut self.world, &mut Budget::unlimited())?;
        }
        if self.props.backlog() > 0 || self.props.read(prop, |body| body.dent()) != Some(0.0) {
            return Err("the dent began in a frame that does not count".into());
        }
        Ok(([drum, ball], prop))
    }

    fn clear(&mut self, bodies: [RigidBodyHandle; 2], prop: ColliderHandle) {
        self.props.remove(prop);
        bodies.into_iter().for_each(|body| drop(self.world.remove_body(body)));
    }

    /// It reads before it writes, since a plain fill may pass the caches by.
    fn evict(&mut self) {
        black_box(&mut self.sweep).iter_mut().step_by(64).for_each(|byte| *byte = byte.wrapping_add(1));
    }
}
