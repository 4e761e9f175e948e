//! Plays a crash on its bodies by layering, after Kim and Horsley, "Smash It!" (2008): the heavier
//! first, then the lighter against the heavier's new shape, with the energy that is left.

use super::crash::{Crash, Layers};
use super::settings::SETTINGS;
use super::striker::{Layer, Striker};
use crate::base::arena::claim;
use crate::base::math::{clamp, max, sqrt};
use crate::coupling::mobility;
use crate::{Body, Budget, Error, Hit, Solver};

impl Crash {
    /// Dents the two sides for `dt` seconds of their own time, within `budget`, and tells which moved.
    ///
    /// `first` and `second` are the bodies of the sides that have one, frozen or not. `scratch` suits
    /// both, as for [`Body::advance`]. Whatever a body was busy with is finished first.
    pub fn advance(
        &mut self,
        mut first: Option<&mut Body>,
        mut second: Option<&mut Body>,
        dt: f32,
        budget: &mut Budget,
        scratch: &mut [u8],
    ) -> Result<[bool; 2], Error> {
        if ![dt, self.friction, self.exaggeration].iter().all(|x| (0.0..=f32::MAX).contains(x)) {
            return Err(Error::InvalidArgument);
        }
        let needed = |body: Option<&Body>| body.map_or(0, |body| body.asset.scratch_bytes());
        claim(scratch, needed(first.as_deref()).max(needed(second.as_deref())))?;
        let ([a, b], [mut moved_a, mut moved_b]) = (self.sides, [false; 2]);
        let mut work = |body: &mut Body, moved: &mut bool, budget: &mut Budget| {
            body.advance(dt, budget, scratch).map(|progress| *moved |= progress.moved())
        };
        while !self.is_finished() && !budget.is_spent() {
            let done = if self.next_side() == 0 {
                let layer = Layer { own: a, other: b, inward: -self.normal };
                let work = &mut |body: &mut Body, budget: &mut Budget| work(body, &mut moved_a, budget);
                self.play(&layer, first.as_deref_mut(), second.as_deref(), budget, work)?
            } else {
                let layer = Layer { own: b, other: a, inward: self.normal };
                let work = &mut |body: &mut Body, budget: &mut Budget| work(body, &mut moved_b, budget);
                self.play(&layer, second.as_deref_mut(), first.as_deref(), budget, work)?
            };
            if !done {
                break;
            }
            self.layers = Layers { done: self.layers.done.saturating_add(1), before: None, ..self.layers };
        }
        Ok([moved_a, moved_b])
    }

    /// The side whose layer is next.
    pub(super) fn next_side(&self) -> usize {
        let [a, b] = &self.sides;
        usize::from((a.inverse_mass <= b.inverse_mass) != (self.layers.done == 0))
    }

    /// Returns whether the layer is done. `work` advances its body.
    fn play(
        &mut self,
        layer: &Layer,
        body: Option<&mut Body>,
        other: Option<&Body>,
        budget: &mut Budget,
        work: &mut dyn FnMut(&mut Body, &mut Budget) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let Some(body) = body.filter(|_| self.is_due(layer)) else { return Ok(true) };
        if self.layers.before.is_none() {
            work(body, budget)?;
            if !body.is_settled() {
                return Ok(false);
            }
            self.strike(layer, body, other)?;
            budget.spend(SETTINGS.strike_cost.saturating_mul(body.asset.shape.nodes()));
        }
        work(body, budget)?;
        if body.is_settled() {
            let absorbed = body.absorbed() - self.layers.before.unwrap_or(0.0);
            self.layers.absorbed += clamp(absorbed / self.exaggeration, 0.0, self.share(layer));
        }
        Ok(body.is_settled())
    }

    /// Does to the parts of the two sides what a hit would that brought them this `impulse`, and dents nothing.
    #[cfg(feature = "cage")]
    pub(super) fn hit_parts(&self, mut first: Option<&mut Body>, second: Option<&mut Body>, impulse: f32) {
        let [a, b] = self.sides;
        let strike = |layer: Layer, body: Option<&mut Body>, other: Option<&Body>| {
            let Some(body) = body.filter(|_| impulse > 0.0) else { return };
            let hit = Striker::of(&layer, self.point, body, other).hit(self.speed);
            _ = body.hit_parts(&hit.with_impulse(impulse).with_exaggeration(self.exaggeration));
        };
        strike(Layer { own: a, other: b, inward: -self.normal }, first.as_deref_mut(), second.as_deref());
        strike(Layer { own: b, other: a, inward: self.normal }, second, first.as_deref());
    }

    /// Whether both dents are done.
    pub fn is_finished(&self) -> bool {
        self.layers.done >= 2
    }

    /// What to multiply the engine's restitution by, from 0 to 1: energy that went into a dent is
    /// not there to bounce with. It is 0 until the crash is played.
    pub fn restitution_scale(&self) -> f32 {
        let left = if self.is_finished() { 1.0 - self.layers.absorbed / max(self.energy, 1e-18) } else { 0.0 };
        sqrt(clamp(left, 0.0, 1.0))
    }

    /// The joules that are offered to a layer. Both carry one force, so the weaker takes more.
    fn share(&self, Layer { own, other, .. }: &Layer) -> f32 {
        match self.layers.done {
            0 => self.energy * (own.compliance() / max(own.compliance() + other.compliance(), 1e-30)),
            _ => max(self.energy - self.layers.absorbed, 0.0),
        }
    }

    fn is_due(&self, layer: &Layer) -> bool {
        self.exceeds_toughness(&layer.own, self.share(layer))
    }

    /// Queues the hit that brings a body this crash's impulse, and its share of the energy.
    fn strike(&mut self, layer: &Layer, body: &mut Body, other: Option<&Body>) -> Result<(), Error> {
        let (hit, before) = (self.hit_on(layer, body, other), body.absorbed());
        body.hit(&hit)?;
        self.layers.before = Some(before);
        Ok(())
    }

    fn hit_on(&self, layer: &Layer, body: &Body, other: Option<&Body>) -> Hit {
        let hit = hit(&Striker::of(layer, self.point, body, other), body, self.share(layer), self.impulse);
        hit.with_friction(self.friction).with_exaggeration(self.exaggeration)
    }
}

/// For a caller that gives each layer its hit, and does not wait for the first.
#[cfg(feature = "cage")]
impl Crash {
    fn layer(&self, side: usize) -> Layer {
        let [a, b] = self.sides;
        match side {
            0 => Layer { own: a, other: b, inward: -self.normal },
            _ => Layer { own: b, other: a, inward: self.normal },
        }
    }

    /// About the joules that a side will be offered.
    pub(super) fn offer(&self, side: usize) -> f32 {
        let layer = self.layer(side);
        let share = Self { layers: Layers::default(), ..*self }.share(&layer);
        if self.exceeds_toughness(&layer.own, share) { share * self.exaggeration } else { 0.0 }
    }

    /// The hit of the next layer, unless it is too weak or has been given.
    pub(super) fn next_hit(&self, body: &Body, other: Option<&Body>, budget: &mut Budget) -> Option<Hit> {
        let layer = Some(self.layer(self.next_side())).filter(|it| self.layers.before.is_none() && self.is_due(it))?;
        budget.spend(SETTINGS.strike_cost.saturating_mul(body.asset.shape.nodes()));
        Some(self.hit_on(&layer, body, other))
    }

    /// Ends that layer, which has `absorbed` so many joules.
    pub(super) fn end_layer(&mut self, absorbed: f32) {
        let share = self.share(&self.layer(self.next_side()));
        let taken = if self.layers.before.is_some() { share } else { clamp(absorbed / self.exaggeration, 0.0, share) };
        let Layers { done, absorbed, .. } = self.layers;
        self.layers = Layers { done: done.saturating_add(1), before: None, absorbed: absorbed + taken };
    }
}

/// A solver knows only its own body, and takes it to be free. A body that is held seems heavier than
/// any striker can make it, so that one is struck faster instead.
fn hit(striker: &Striker, body: &Body, energy: f32, impulse: f32) -> Hit {
    let shape = &body.asset.shape;
    let own = match striker.lever() {
        _ if shape.anchored => 0.0,
        Some((point, direction)) if body.asset.solver() == Solver::Cage => {
            mobility(shape, body.displacements(), point, direction)
        }
        _ => 1.0 / shape.mass,
    };
    let both = max(2.0 * energy / max(impulse * impulse, 1e-30), max(own, 1e-12));
    let mass = if both > own { 1.0 / (both - own) } else { f32::INFINITY };
    striker.hit(sqrt(2.0 * energy * both)).with_mass(mass)
}
