//! The props of one world, and what a game can ask of them between steps.

use crate::census::{Census, Changes};
use crate::hull::Hulls;
use crate::loads::Loads;
use crate::pieces::{Pieces, tensor};
use crate::played::Played;
use crate::prop::{Prop, Table};
use crate::{air, joints};
use crumple_core::{Asset, Body, Calibration, Error, Event, Jobs, Load, World, WorldSettings};
use rapier3d::prelude::*;

/// How a world's props take their knocks. It may change between any two steps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Multiplies the energy that goes into dents: 0 or more, by default 1. Momentum is unchanged.
    pub exaggeration: f32,
    /// The closing speed, in m/s, up to which an impact does no damage: above 0, by default 1.
    pub least_speed: f32,
    /// Seconds of a queued dent's own time for each second of the world's: above 0, by default 6. That keeps a
    /// crumple zone ahead of the bodies, which close at full speed until they meet their new colliders.
    pub pace: f32,
    /// The air's velocity, in m/s. It drags on every dynamic body, and bends anchored props. By
    /// default there is no air.
    pub wind: Option<Vector>,
    /// Nothing passes through a prop, however fast. This does the same for two plain colliders. By default `false`.
    pub guard_plain_bodies: bool,
    /// The most fragments of glass that become bodies in one step, the largest of each pane first. By default all do.
    pub most_fragments: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            exaggeration: 1.0,
            least_speed: 1.0,
            pace: 6.0,
            wind: None,
            guard_plain_bodies: false,
            most_fragments: u32::MAX,
        }
    }
}

impl Settings {
    pub(crate) fn apply_to(&self, core: &mut WorldSettings, parameters: &IntegrationParameters) {
        (core.exaggeration, core.least_speed, core.pace) = (self.exaggeration, self.least_speed, self.pace);
        core.substeps = u32::try_from(parameters.num_solver_iterations).unwrap_or(u32::MAX).max(1);
        core.most_fragments = self.most_fragments;
    }

    pub(crate) fn is_sound(&self) -> bool {
        (0.0..=f32::MAX).contains(&self.exaggeration)
            && [self.least_speed, self.pace].iter().all(|x| x.is_finite() && *x > 0.0)
            && self.wind.is_none_or(|wind| wind.is_finite())
    }
}

/// Something that happened to a prop in the last step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropEvent {
    /// The prop.
    pub prop: ColliderHandle,
    /// What happened, in the prop's frame.
    pub event: Event,
    /// The rigid body that a part or a fragment has become. Its pose takes the place of the prop's
    /// when that part's vertices are drawn. It belongs to the world, and may be removed at any time.
    pub piece: Option<RigidBodyHandle>,
}

/// The colliders of one Rapier world that can dent, each named by its handle.
#[derive(Default)]
pub struct Props<'a> {
    /// How they take their knocks.
    pub settings: Settings,
    /// The game's job system, among which a step shares its work. By default there is none.
    pub jobs: Option<&'a dyn Jobs>,
    /// What [`Props::step_within`] has learned of this machine.
    pub calibration: Calibration,
    pub(crate) table: Table<'a>,
    /// Each asset's collider as baked, which its props share until they dent.
    hulls: Vec<(&'a Asset<'a>, Hulls, SharedShape, MassProperties)>,
    pub(crate) scratch: Vec<u32>,
    pub(crate) core: Box<World>,
    /// The colliders to tell the core of in the next step, each with whether it needs its surroundings.
    pub(crate) watched: Vec<(ColliderHandle, bool)>,
    /// Those of them that the game has changed.
    pub(crate) edited: Vec<ColliderHandle>,
    /// The speed of the fastest collider that the core pressed on a prop in the last step.
    pub(crate) fastest: f32,
    pub(crate) played: Played,
    pub(crate) pieces: Pieces,
    pub(crate) moved: Vec<ColliderHandle>,
    pub(crate) scratched: Vec<ColliderHandle>,
    pub(crate) events: Vec<PropEvent>,
    pub(crate) skipped: usize,
    /// The units of work of the last step, outside of the core.
    pub(crate) work: u64,
    /// The gravity and wind that anchored props are loaded with.
    pub(crate) weather: Option<(Vector, Option<Vector>)>,
    pub(crate) census: Census,
    pub(crate) changes: Changes,
    pub(crate) loads: Loads,
}

impl<'a> Props<'a> {
    /// No props, and the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an undamaged prop to a rigid body. Several props on one body move as a cluster.
    ///
    /// The asset gives the collider its shape and its mass. All else comes from `collider`: friction,
    /// groups, events, and the place of the mesh's frame on the body.
    ///
    /// # Panics
    ///
    /// As Rapier does, if `parent` is not in the world.
    pub fn insert(
        &mut self,
        world: &mut PhysicsWorld,
        asset: &'a Asset<'a>,
        parent: RigidBodyHandle,
        collider: ColliderBuilder,
    ) -> ColliderHandle {
        let mut prop = Prop::new(asset);
        let known = self.hulls.iter().position(|(known, ..)| std::ptr::eq(*known, asset)).unwrap_or_else(|| {
            let body = prop.body();
            let (hulls, mass) = (Hulls::of(&body), body.mass_properties());
            self.hulls.push((
                asset,
                hulls.clone(),
                hulls.shape(),
                tensor(mass.mass, mass.centre_of_mass, mass.inertia),
            ));
            self.hulls.len() - 1
        });
        let (_, hulls, shape, mass) = self.hulls[known].clone();
        prop.hulls = hulls;
        prop.collider =
            world.insert_collider(ColliderBuilder { shape, ..collider }.mass_properties(mass), Some(parent));

        let handle = prop.collider;
        if let Some((gravity, wind)) = self.weather {
            self.watched.extend(air::load(&mut prop, world, gravity, wind).map(|prop| (prop, false)));
        }
        self.table.insert(prop);
        handle
    }

    /// Frees a prop's memory. Its collider, if the world still has it, stays as a plain one.
    pub fn remove(&mut self, prop: ColliderHandle) {
        self.table.remove(prop);
        self.pieces.forget(prop);
    }

    /// Looks at a prop's body: to skin it, or to read its damage. `None` for a collider that is no prop.
    pub fn read<T>(&mut self, prop: ColliderHandle, read: impl FnOnce(&Body) -> T) -> Option<T> {
        Some(read(&self.table.get_mut(prop)?.body()))
    }

    /// Changes a prop's body: for bullets, blasts, repair and detachment. The next steps do the work
    /// that this leaves, and bring the collider up to date.
    pub fn edit<T>(&mut self, prop: ColliderHandle, edit: impl FnOnce(&mut Body) -> T) -> Option<T> {
        let found = self.table.get_mut(prop)?;
        let result = edit(&mut found.body());
        self.edited.extend((!std::mem::replace(&mut found.edited, true)).then_some(prop));
        self.watched.push((prop, false));
        Some(result)
    }

    /// Replaces the game's standing loads on a prop, as [`Body::set_loads`] does. Unlike loads set
    /// through [`Props::edit`], they are kept when an anchored prop's weight or wind changes.
    pub fn set_loads(&mut self, world: &PhysicsWorld, prop: ColliderHandle, loads: &[Load]) -> Result<(), Error> {
        let found = self.table.get_mut(prop).ok_or(Error::InvalidArgument)?;
        air::set_loads(found, loads, world, self.weather.unwrap_or_default())?;
        found.loads = loads.to_vec();
        self.watched.push((prop, false));
        Ok(())
    }

    /// A frozen prop collides and moves, but no crash changes its shape. A dent that has begun is finished.
    pub fn set_frozen(&mut self, prop: ColliderHandle, frozen: bool) {
        if let Some(prop) = self.table.get_mut(prop) {
            // One that thaws has missed the weather.
            self.weather.take_if(|_| prop.frozen && !frozen && prop.asset.is_anchored());
            prop.frozen = frozen;
            self.watched.push((prop.collider, false));
        }
    }

    /// Sets how much a prop's crashes matter when the budget cannot play them all: 0 or more, by default 1. It
    /// multiplies their energy in the ranking. Raise it for the player's car, and lower it away from the camera.
    pub fn set_priority(&mut self, prop: ColliderHandle, priority: f32) -> Result<(), Error> {
        let found = self.table.get_mut(prop).filter(|_| (0.0..=f32::MAX).contains(&priority));
        found.map(|prop| prop.priority = priority).ok_or(Error::InvalidArgument)
    }

    /// Freezes or thaws every prop on a rigid body, and on the moving bodies that joints tie to it.
    pub fn set_cluster_frozen(&mut self, world: &PhysicsWorld, body: RigidBodyHandle, frozen: bool) {
        for member in joints::cluster(world, body).into_iter().filter_map(|member| world.bodies.get(member)) {
            member.colliders().iter().for_each(|&collider| self.set_frozen(collider, frozen));
        }
    }

    /// The props whose shape changed in the last step, and which need skinning again.
    pub fn moved(&self) -> &[ColliderHandle] {
        &self.moved
    }

    /// The other props that were scratched in the last step. They need skinning again if their marks are drawn.
    pub fn scratched(&self) -> &[ColliderHandle] {
        &self.scratched
    }

    /// The contacts of the last step, the dents that were finished in it, and the parts that opened or left.
    pub fn events(&self) -> &[PropEvent] {
        &self.events
    }

    /// The earlier name of [`Self::events`].
    #[deprecated(note = "renamed to `events`")]
    pub fn news(&self) -> &[PropEvent] {
        self.events()
    }

    /// How many pairs the last step left to Rapier alone, for want of budget: the weakest approaches
    /// were not looked at, or the weakest of more than 128 waiting crashes were given up.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// How many crashes wait for the budget, or are being played.
    pub fn backlog(&self) -> usize {
        self.core.backlog()
    }

    /// The joules that the last step's dents took on a cage.
    pub fn played_energy(&self) -> f32 {
        self.core.played_energy()
    }

    /// The joules that they took at once: as a cage's cheap dent, or as a baked one.
    pub fn pressed_energy(&self) -> f32 {
        self.core.pressed_energy()
    }
}

/// The earlier name of [`PropEvent`].
#[deprecated(note = "renamed to `PropEvent`")]
pub type News = PropEvent;
