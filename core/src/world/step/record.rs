//! What a world remembers of one prop, in memory that the caller keeps beside the body's.

use crate::Asset;
use crate::base::arena::Arena;
use crate::base::math::{Vec3, length, max, min};
use crate::world::settings::SETTINGS;
use bytemuck::{Pod, Zeroable};

/// All zeros for a prop that is new to the world. Forces are in the prop's frame.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    pub cursor: [u32; 3],
    /// Its kilograms and its inertia, as the engine was last told them. Zero until it has been in a step.
    pub mass: f32,
    pub inertia: [[f32; 3]; 3],
    /// The force, in any direction, that it carries for sure. Zero until that is known.
    pub least_load: f32,
    /// A greater force that it has been seen to carry, and its plastic work at that time.
    pub proven: [f32; 3],
    pub proven_at: f32,
    /// The frames in a row in which a force has passed those, and the last of them.
    pub strained: u32,
    pub strained_at: u32,
    /// The step in which it last went back to the engine under a heavy load, or zero.
    pub loaded_at: u32,
    pub seats: [Seat; MOST_SEATS],
    pub probe: Probe,
    pub episode: Episode,
    pub playing: Playing,
    /// One more than the step in which it last had a share of the budget.
    pub served_at: u32,
    /// The frames for which its collider has waited for the budget.
    pub unfit: u32,
}

/// A queued crash's hit that a cage plays under a budget. All zeros is none.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Playing {
    /// The world's, since it began.
    pub seconds: f32,
    /// The steps since then that took any time.
    pub frames: f32,
    /// Its joules times the prop's priority.
    pub weight: f32,
    /// Units of work: for all of it and for one slice, as estimated.
    pub cost: f32,
    pub slice: f32,
    /// The share of its energy that the striker has left.
    pub unspent: f32,
    /// Non-zero once it has moved a node far enough to see.
    pub has_shown: u32,
}

impl Playing {
    pub(super) fn is_on(&self) -> bool {
        self.seconds > 0.0
    }

    pub(super) fn weight_left(&self) -> f32 {
        self.weight * self.unspent
    }
}

pub(super) const MOST_SEATS: usize = 4;

/// Where a collider has last pressed on a cage that has not yet settled. All zeros is none.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Seat {
    pub collider: [u32; 2],
    pub point: [f32; 3],
    pub outward: [f32; 3],
}

impl Seat {
    pub(super) fn is_of(&self, collider: u64) -> bool {
        self.outward != [0.0; 3] && bytemuck::cast::<_, u64>(self.collider) == collider
    }
}

/// The hits that a lasting force has given a prop which no island plays, and how it was before the last.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Probe {
    pub hits: u32,
    pub depth: f32,
    pub absorbed: f32,
}

/// The frames in a row in which an island plays a cage.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Episode {
    /// Frames for which it is still played if nothing more happens. Zero outside of an episode.
    pub frames_left: u32,
    /// Non-zero if something that pressed on it in the last frame was faster than the least speed.
    pub is_fast: u32,
    pub squeezed: u32,
    /// Its plastic work, and the furthest that a node has been from its permanent place.
    pub work: f32,
    pub excursion: f32,
    /// The lasting force that began it, and the greatest since it last gave way.
    pub cause: [f32; 3],
    pub force: [f32; 3],
    /// Non-zero if the pull of a joint began it, and that joint.
    pub is_pulled: u32,
    pub joint: [u32; 2],
}

impl Record {
    /// The record, and that of the collider behind it.
    pub(super) fn lay_out<'m>(asset: &Asset, arena: &mut Arena<'m>) -> (Option<&'m mut Self>, &'m mut [u8]) {
        (arena.one(), arena.take(asset.fit_bytes()))
    }

    /// Sets the least load for a prop that weighs so many newtons. Whatever was made to stand carries itself.
    pub(super) fn weigh(&mut self, asset: &Asset, weight: f32) {
        let least = asset.bearing().map_or(f32::INFINITY, |bearing| min(bearing.across, bearing.whole));
        self.least_load = max(least + SETTINGS.own_weights * weight, 1e-18);
    }

    pub(super) fn carries(&self, force: Vec3) -> bool {
        let (size, proven) = (length(force), Vec3::from(self.proven));
        size <= self.least_load
            || (size <= length(proven) && force.dot(&proven).abs() >= SETTINGS.same_load_cosine * size * length(proven))
    }

    /// The steps that have passed it over since it last had a share of the budget.
    pub(super) fn waited(&self, step: u32) -> u32 {
        step.wrapping_sub(self.served_at)
    }

    /// How much its impact needs the next share. A hit that has yet to show comes first, and then what the game began.
    pub(super) fn need(&self, step: u32) -> f32 {
        let weight = match self.playing {
            playing if !playing.is_on() => 1e18,
            playing if playing.has_shown == 0 => 1e24,
            playing => playing.weight_left(),
        };
        weight * (self.waited(step) as f32 + 1.0)
    }

    /// Notes a seat. The one that has pressed least lately makes way.
    pub(super) fn seat(&mut self, collider: u64, point: Vec3, outward: Vec3) {
        let mut next = Seat { collider: bytemuck::cast(collider), point: point.into(), outward: outward.into() };
        for seat in &mut self.seats {
            core::mem::swap(seat, &mut next);
            if next.is_of(collider) {
                break;
            }
        }
    }

    pub(super) fn prove(&mut self, force: Vec3, absorbed: f32) {
        (self.proven, self.proven_at, self.strained) = (force.into(), absorbed, 0);
    }
}

impl Episode {
    pub(super) fn is_on(&self) -> bool {
        self.frames_left > 0
    }

    pub(super) fn is_pulled_by(&self, joint: u64) -> bool {
        self.is_pulled != 0 && bytemuck::cast::<_, u64>(self.joint) == joint
    }
}
