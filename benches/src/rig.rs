//! Plays a body frame by frame, as a game would.

use crate::{Result, SIMD};
use crumple::Blob;
use crumple_core::{Asset, Body, Budget, Error};
use std::time::{Duration, Instant};

/// Seconds in a frame, on both sides.
pub const FRAME: f32 = 1.0 / 60.0;
/// A body that is still awake after so many calls is taken never to settle.
const MOST_CALLS: usize = 100_000;

/// An asset, with the memory for one body.
pub struct Rig {
    pub asset: Asset<'static>,
    state: Blob,
    pub scratch: Blob,
}

/// What it took for a body to settle.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub time: Duration,
    pub frames: usize,
    pub worst_frame: Duration,
    /// The frames in which the shape changed.
    pub moving_frames: usize,
}

impl Rig {
    pub fn new(blob: &'static Blob) -> Result<Self> {
        let asset = Asset::load(blob)?.with_simd(*SIMD);
        Ok(Self { state: Blob::zeroed(asset.state_bytes()), scratch: Blob::zeroed(asset.scratch_bytes()), asset })
    }

    /// Lets `disturb` hit or load an undamaged body, and advances it until it sleeps, with `budget`
    /// for each frame.
    pub fn play(
        &mut self,
        budget: Budget,
        disturb: impl Fn(&mut Body) -> std::result::Result<(), Error>,
    ) -> Result<Run> {
        let mut body = Body::new(&self.asset, &mut self.state)?;
        let (mut run, start) = (Run::default(), Instant::now());
        disturb(&mut body)?;
        while !body.is_settled() {
            if run.frames == MOST_CALLS {
                return Err("the body does not settle".into());
            }
            run.moving_frames += usize::from(body.advance(FRAME, &mut budget.clone(), &mut self.scratch)?.moved());
            let time = start.elapsed();
            run = Run { time, frames: run.frames + 1, worst_frame: run.worst_frame.max(time - run.time), ..run };
        }
        Ok(run)
    }

    /// The body as [`Rig::play`] left it, and the scratch.
    pub fn body(&mut self) -> Result<(Body<'_>, &mut [u8])> {
        Ok((Body::resume(&self.asset, &mut self.state)?, &mut self.scratch))
    }
}
