//! Moves a body through one step of a scene, for the player and the film alike.

use super::frame::{CoreResult, FRAME};
use super::press::Press;
use crate::Blob;
use crate::threads::Cores;
use crumple_core::{Asset, Body, Budget, Pulse, PulseSample};

/// A press makes so many moves in a frame, however short that is, so that a film gives the numbers of a plain run.
const PRESS_MOVES: usize = 4;

pub struct Stepper<'s> {
    scratch: Blob,
    pub pulse: Pulse<'s>,
    pub press: Option<Press>,
}

impl<'s> Stepper<'s> {
    /// It records the step's pulse in `samples`.
    pub fn new(asset: &Asset, samples: &'s mut [PulseSample]) -> Self {
        Self { scratch: Blob::zeroed(asset.scratch_bytes()), pulse: Pulse::new(samples), press: None }
    }

    /// Plays one frame, and returns whether the step is over.
    pub fn advance(&mut self, body: &mut Body, dt: f32) -> CoreResult<bool> {
        body.set_jobs(Some(&Cores));
        Cores::enter(|| self.play(body, dt))
    }

    fn play(&mut self, body: &mut Body, dt: f32) -> CoreResult<bool> {
        let Some(press) = self.press.as_mut().filter(|press| !press.is_done()) else {
            return Ok(body
                .advance_recording(dt, &mut Budget::unlimited(), &mut self.scratch, &mut self.pulse)?
                .settled());
        };
        for _ in 0..PRESS_MOVES {
            if !press.is_done() {
                press.advance(body, &mut self.scratch, &mut self.pulse)?;
            }
        }
        Ok(false)
    }

    /// Plays until the step is over, or `frames` have passed.
    pub fn finish(&mut self, body: &mut Body, frames: usize) -> CoreResult<()> {
        for _ in 0..frames {
            if self.advance(body, FRAME)? {
                break;
            }
        }
        Ok(())
    }
}
