//! What a cage keeps between steps. Its steps follow from this alone, never from the frame time, which
//! only decides how many are due.

use super::elements::framework::FrameworkRest;
use super::model::Cage;
use super::settings::{Balance, SETTINGS};
use crate::base::arena::Arena;
use crate::base::math::Vec3;
use crate::base::simd::eight::Row;
use crate::shape::Shape;
use bytemuck::{Pod, Zeroable};

/// What a cage keeps between steps, beside the displacements.
pub(crate) struct Memory<'m> {
    pub solver: &'m mut SolverState,
    /// Against the body's rigid motion, as the speed at which a node's own mass has its kinetic energy, so that
    /// scaling the mass makes none. In an implicit solve, the displacement that the solve began from.
    pub velocity: &'m mut [[f32; 3]],
    pub rest: Rest<'m>,
}

/// The plastic change to the rest state.
pub(crate) struct Rest<'m> {
    pub sheets: &'m mut [SheetRest],
    pub solids: &'m mut [[Row; 6]],
    pub ties: &'m mut [[f32; 3]],
    /// For painted batches: the strength gained so far, and a mark on what this impact has yielded.
    pub gains: &'m mut [Gains],
    /// The smoothed plastic strain rate of each batch, in 1/s. Empty unless a material depends on it.
    pub rates: &'m mut [Row],
    pub framework: FrameworkRest<'m>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SheetRest {
    /// The inverse of the plastic stretch, which is upper triangular, less the identity: xx, xy and yy.
    pub recovery: [Row; 3],
    /// The plastic bending strain.
    pub bent: [Row; 3],
    /// The accumulated equivalent plastic strain.
    pub accumulated: Row,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Gains {
    pub strength: Row,
    pub yielded: u32,
}

/// A hit's rigid striker: a plane, or a point, segment or box grown by a radius.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Striker {
    pub kind: u32,
    pub centre: [f32; 3],
    /// Against the body's centre of mass.
    pub velocity: [f32; 3],
    /// The way that it first travelled, which is a plane's normal.
    pub direction: [f32; 3],
    /// The half axes of the core.
    pub axes: [[f32; 3]; 3],
    pub radius: f32,
}

/// Where the solver stands between the cause that woke the body and its sleep. It is as large as in version 1,
/// whose blobs must run in the memory that they had.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SolverState {
    /// Seconds that the caller has let pass and that no step has used.
    pub clock: f32,
    pub phase: u32,
    /// Steps taken in this phase.
    pub steps: u32,
    /// The stable step of the median node with its own mass, or zero until that is measured.
    pub natural_step: f32,
    pub striker: Striker,
    /// Of the striker; zero when it is immovable.
    pub inverse_mass: f32,
    pub friction: f32,
    /// The body's angular velocity during a hit.
    pub spin: [f32; 3],
    /// The striker's closing speed at first, or the fastest node's after a blast.
    pub first_speed: f32,
    /// The closing speed now, or what the last striker was left with.
    pub speed: f32,
    /// The joules that the impact has brought, or zero when loads woke the body.
    pub energy: f32,
    /// The plastic work since then, less the work of the loads in damped steps.
    pub work: f32,
    /// The kinetic energy of deformation after the last burst.
    pub kinetic: f32,
    /// Where the impact began, on the baked shape.
    pub origin: [f32; 3],
    /// Nodes further than this from the origin sleep on. Zero wakes them all. On a vehicle it is the
    /// margin around what has given way.
    pub wake: f32,
    /// The furthest that a node has been from its permanent place.
    pub excursion: f32,
    /// Metres that the striker has closed since it last touched. In a group, the steps since anything did.
    pub missed: f32,
    /// No two walls can meet before they have closed by so many metres.
    pub clearance: f32,
    /// Damped steps since the momentum was last dropped. In contact, bursts for which the body still counts as squeezed.
    pub run: u32,
    /// Contacts that have found their buffer full, since the body was new.
    pub dropped: u32,
    /// How often the next implicit step was begun and cut short.
    pub attempts: u32,
    pub flags: u32,
}

impl SolverState {
    pub const ASLEEP: u32 = 0;
    /// A striker presses.
    pub const STRIKE: u32 = 1;
    /// The body deforms on its own momentum.
    pub const COAST: u32 = 2;
    /// The body seeks its static balance by implicit steps.
    pub const RELAX: u32 = 3;
    /// The same by damped explicit steps, which can fold it and keep its walls apart.
    pub const DAMP: u32 = 4;
    /// The caller's colliders press.
    pub const CONTACT: u32 = 5;

    /// The displacement is known to differ for good from the permanent one.
    pub const YIELDED: u32 = 1;
    /// The displacement was edited, and the rest state has yet to follow.
    pub const ANNEAL: u32 = 2;
    /// The standing loads are suspended, so that a dent is capped or repaired without their sag.
    pub const LOADS_SUSPENDED: u32 = 4;
    /// One striker, and no wall or blast, has made all of the dent that is not yet permanent.
    pub const SINGLE_IMPACTOR: u32 = 8;
    /// [`Memory::velocity`] holds the displacement that an implicit solve began from.
    pub const START_SAVED: u32 = 16;
    /// Colliders have stepped the body since it was last advanced.
    pub const JUST_COLLIDED: u32 = 32;
    /// A hit or a blast woke the body.
    pub const QUEUED: u32 = 64;
    /// In a group: its last burst did plastic work that matters.
    pub const YIELDING: u32 = 128;
    /// In a group: something has closed on it at speed since it woke.
    pub const IMPACT: u32 = 256;

    pub(crate) fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    pub(crate) fn set(&mut self, flag: u32, on: bool) {
        self.flags = if on { self.flags | flag } else { self.flags & !flag };
    }

    pub(crate) fn is_dynamic(&self) -> bool {
        matches!(self.phase, Self::STRIKE | Self::COAST | Self::CONTACT)
    }

    /// Whether clamped or sleeping nodes hold the body in its frame.
    pub(crate) fn is_held(&self, shape: &Shape) -> bool {
        shape.anchored || self.wake > 0.0
    }

    /// A slender beam springs back through large turns, which take as many steps as a load's.
    pub(crate) fn balance(&self, cage: &Cage) -> &'static Balance {
        match self.energy > 0.0 && cage.framework.beams.is_empty() {
            true if cage.is_vehicle() => &SETTINGS.vehicle,
            true => &SETTINGS.spring_back,
            false => &SETTINGS.loaded,
        }
    }

    pub(crate) fn enter(&mut self, phase: u32) {
        (self.phase, self.steps, self.missed, self.run) = (phase, 0, 0.0, 0);
    }

    /// Starts to seek the balance of the whole body without its standing loads.
    pub(crate) fn suspend_loads(&mut self) {
        self.set(Self::LOADS_SUSPENDED, true);
        (self.energy, self.wake) = (0.0, 0.0);
        self.enter(Self::RELAX);
    }

    /// The state of a sleeping body, with what outlasts an impact.
    pub(crate) fn asleep(&self) -> Self {
        Self { clock: self.clock, speed: self.speed, dropped: self.dropped, ..Self::zeroed() }
    }

    /// Wakes a region around the origin, or everything if that would be most of the body.
    pub(crate) fn wake_within(&mut self, radius: f32, shape: &Shape) {
        let origin = Vec3::from(self.origin);
        let inside = shape.rest.iter().map(|p| Vec3::from(*p) - origin).filter(|r| r.dot(r) < radius * radius).count();
        self.wake = if 2 * inside > shape.nodes() { 0.0 } else { radius };
    }
}

impl Cage<'_> {
    pub(crate) fn memory<'m>(&self, arena: &mut Arena<'m>) -> Option<Memory<'m>> {
        let solver = arena.one();
        let velocity = arena.take(self.roles.len());
        let rest = Rest {
            sheets: arena.take(self.sheets.len()),
            solids: arena.take(self.solids.len()),
            ties: arena.take(self.ties.len()),
            gains: arena.take(self.paints.len()),
            rates: arena.take(self.strain_rates.len()),
            framework: self.framework.rest(arena),
        };
        Some(Memory { solver: solver?, velocity, rest })
    }

    pub(crate) fn state_bytes(&self) -> usize {
        let mut arena = Arena::measure();
        self.memory(&mut arena);
        arena.used()
    }
}
