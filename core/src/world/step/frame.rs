//! What the engine hands over for one step, checked and put in order.

use super::actor::{Actor, Notes};
use super::command::Command;
use super::contact::Contact;
use super::joint::Joint;
use crate::base::jobs::{Jobs, Threads};
use crate::base::math::{clamp, max};
use crate::world::settings::SETTINGS;
use crate::{Budget, Error};

/// How a world's props take their knocks. It may change between any two steps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldSettings {
    /// Multiplies the energy that goes into dents: 0 or more, by default 1. Momentum is unchanged.
    pub exaggeration: f32,
    /// The closing speed, in m/s, up to which an impact does no damage: above 0, by default 1.
    pub least_speed: f32,
    /// Seconds of a queued dent's own time for each second of the world's: above 0, by default 6.
    pub pace: f32,
    /// The parts that the engine cuts a step into, with gravity applied before each: 1 or more, by default 1.
    pub substeps: u32,
    /// The most fragments of glass that become bodies in one step, the largest of each pane first. By default all do.
    pub most_fragments: u32,
}

impl WorldSettings {
    pub(super) const DEFAULT: Self =
        Self { exaggeration: 1.0, least_speed: SETTINGS.least_speed, pace: 6.0, substeps: 1, most_fragments: u32::MAX };

    fn is_sound(&self) -> bool {
        (0.0..=f32::MAX).contains(&self.exaggeration)
            && [self.least_speed, self.pace].iter().all(|x| x.is_finite() && *x > 0.0)
            && self.substeps > 0
    }
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// The colliders that matter in one step, and how they meet. The step reorders the lists.
pub struct Frame<'f, 'a> {
    pub(super) dt: f32,
    pub(super) actors: &'f mut [Actor<'a>],
    pub(super) contacts: &'f mut [Contact],
    pub(super) joints: &'f mut [Joint],
    pub(super) threads: Threads<'a>,
}

impl<'f, 'a> Frame<'f, 'a> {
    /// A step of `dt` seconds, from 0 to 1. Each collider that a contact names is among the `actors`, once.
    pub fn new(dt: f32, actors: &'f mut [Actor<'a>], contacts: &'f mut [Contact]) -> Self {
        Self { dt, actors, contacts, joints: &mut [], threads: Threads::default() }
    }

    /// Adds the joints between its actors.
    #[must_use]
    pub fn with_joints(self, joints: &'f mut [Joint]) -> Self {
        Self { joints, ..self }
    }

    /// Lets the step share its work among the game's `jobs`.
    #[must_use]
    pub fn with_jobs(self, jobs: &'a dyn Jobs) -> Self {
        Self { threads: Threads::new(Some(jobs)), ..self }
    }

    /// Sorts it by id, so that nothing depends on the engine's order, and finds each contact's actors.
    pub(super) fn prepare(&mut self, settings: &WorldSettings) -> Result<(), Error> {
        let sound = (0.0..=1.0).contains(&self.dt)
            && settings.is_sound()
            && self.actors.iter().all(Actor::is_sound)
            && self.contacts.iter().all(Contact::is_sound)
            && self.joints.iter().all(Joint::is_sound);
        sort(self.actors, |a, b| a.id < b.id);
        if !sound || self.actors.iter().zip(self.actors.iter().skip(1)).any(|(a, b)| a.id == b.id) {
            return Err(Error::InvalidArgument);
        }
        sort(self.contacts, |a, b| a.colliders < b.colliders);
        sort(self.joints, |a, b| a.id < b.id);
        self.actors.iter_mut().for_each(|actor| actor.notes = Notes::default());
        self.actors.iter_mut().flat_map(|actor| &mut actor.prop).for_each(|it| it.body.threads = self.threads.clone());
        let found = |[a, b]: [u64; 2]| find(self.actors, a).zip(find(self.actors, b)).ok_or(Error::InvalidArgument);
        for contact in self.contacts.iter_mut() {
            (contact.sides, contact.is_taken) = (found(contact.colliders)?.into(), false);
            contact.arrival = None;
        }
        self.joints.iter_mut().try_for_each(|joint| found(joint.colliders).map(|sides| joint.sides = sides.into()))
    }
}

/// The index of a collider among sorted actors.
pub(super) fn find(actors: &[Actor], id: u64) -> Option<usize> {
    actors.binary_search_by_key(&id, |actor| actor.id).ok()
}

pub(super) fn both<'r, 'a>(actors: &'r [Actor<'a>], [a, b]: [usize; 2]) -> Option<[&'r Actor<'a>; 2]> {
    Some([actors.get(a)?, actors.get(b)?])
}

/// Shell's sort with Ciura's gaps. The standard library's can panic, and so cannot be linked into the C library.
pub(super) fn sort<T>(items: &mut [T], is_less: impl Fn(&T, &T) -> bool) {
    for gap in [701, 301, 132, 57, 23, 10, 4, 1] {
        for start in gap..items.len() {
            let mut index = start;
            while let Some(Ok([a, b])) = index.checked_sub(gap).map(|before| items.get_disjoint_mut([before, index]))
                && is_less(b, a)
            {
                core::mem::swap(a, b);
                index -= gap;
            }
        }
    }
}

/// The units that a step began with, and their fading mean. The engine's search leaves least in a frame with crashes.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub now: f32,
    pub usual: f32,
}

/// One step, as its stages see it.
pub(super) struct Step<'s, 'a> {
    pub settings: WorldSettings,
    /// How many steps came before.
    pub number: u32,
    pub dt: f32,
    pub actors: &'s mut [Actor<'a>],
    pub contacts: &'s mut [Contact],
    pub joints: &'s [Joint],
    pub budget: &'s mut Budget,
    pub scratch: &'s mut [u8],
    /// The most of that which one prop needs.
    pub scratch_bytes: usize,
    pub emit: &'s mut dyn FnMut(Command),
    pub threads: Threads<'a>,
}

impl<'a> Step<'_, 'a> {
    pub(super) fn sides(&self, sides: [usize; 2]) -> Option<[&Actor<'a>; 2]> {
        both(self.actors, sides)
    }

    /// The seconds by which a dent that no island plays advances. That keeps a crumple zone ahead of the bodies, which
    /// close at full speed until they meet their new colliders.
    pub(super) fn paced(&self) -> f32 {
        clamp(self.dt * self.settings.pace * max(self.settings.exaggeration, 1.0), 0.0, 1e3)
    }
}
