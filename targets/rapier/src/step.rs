//! One frame: tell the core's world what is about to happen, do as it says, and let Rapier step.
//!
//! Impacts are foreseen on copies of the poses, so Rapier starts the frame where it was.

use crate::census::Motion;
use crate::commands::{Done, Executor};
use crate::hooks::{Hooks, Plan, StepOverrides};
use crate::hull::Hulls;
use crate::props::Props;
use crate::report::{Report, Scene};
use crate::shapes::Shapes;
use crate::tuning::TUNING;
use crate::{air, describe, ids, predict, touch};
use crumple_core::{Actor, Budget, Error, Frame};
use rapier3d::prelude::*;
use std::time::{Duration, Instant};

/// Where the time of a step went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// Into finding crashes, dents and new colliders.
    pub props: Duration,
    /// Into Rapier's own step.
    pub rapier: Duration,
}

/// The bytes that the core leaves between two props' scratch.
const CACHE_LINE: usize = 64;

impl Props<'_> {
    /// Steps the world once, and dents the props that are struck or overloaded in that step.
    ///
    /// Finding crashes, denting and new colliders draw on `budget`, the strongest crash first. A crash
    /// that the cage has no time for takes a cheap dent at once, and Rapier itself never waits. See also
    /// [`Props::skipped`]. Fails with [`Error::InvalidArgument`], and
    /// does nothing, if [`Props::settings`] are out of range.
    pub fn step(&mut self, world: &mut PhysicsWorld, budget: &mut Budget) -> Result<(), Error> {
        self.step_with_events(world, budget, &(), &())
    }

    /// Like [`Props::step`], with the game's own hooks and event handler. A pair that the hooks
    /// filter out does not dent.
    pub fn step_with_events(
        &mut self,
        world: &mut PhysicsWorld,
        budget: &mut Budget,
        game: &dyn PhysicsHooks,
        events: &dyn EventHandler,
    ) -> Result<(), Error> {
        self.step_around(world, budget, game, events, &mut || ())
    }

    /// Like [`Props::step_with_events`], with a budget in `time` for all but Rapier's own step. It reads the clock, and
    /// keeps [`Props::calibration`] up to date, so its results depend on the machine.
    pub fn step_within(
        &mut self,
        world: &mut PhysicsWorld,
        time: Duration,
        game: &dyn PhysicsHooks,
        events: &dyn EventHandler,
    ) -> Result<Timing, Error> {
        let (start, mut laps) = (Instant::now(), [Duration::ZERO; 2]);
        let mut budget = self.calibration.budget(time.as_secs_f32() * 1e6);
        let given = budget.left();
        self.step_around(world, &mut budget, game, events, &mut || laps = [laps[1], start.elapsed()])?;
        let rapier = laps[1] - laps[0];
        let props = start.elapsed() - rapier;
        // A quiet step's time goes to looking round, which no unit counts.
        if let Some(work) = Some(self.work + self.core.work()).filter(|work| *work >= given / 4) {
            self.calibration.record(work, props.as_secs_f32() * 1e6);
        }
        Ok(Timing { props, rapier })
    }

    /// Calls `lap` just before Rapier's step, and just after it.
    fn step_around(
        &mut self,
        world: &mut PhysicsWorld,
        budget: &mut Budget,
        game: &dyn PhysicsHooks,
        events: &dyn EventHandler,
        lap: &mut dyn FnMut(),
    ) -> Result<(), Error> {
        if !self.settings.is_sound() {
            return Err(Error::InvalidArgument);
        }
        self.settings.apply_to(&mut self.core.settings, &world.integration_parameters);
        self.pieces.untangle(world);
        let mut awake = Vec::with_capacity(self.changes.0.len());
        self.register_new_colliders(world, game, events, &mut awake);
        self.apply_gravity_and_wind(world, &mut awake);
        let (report, meeting) = self.report(world, game, &awake, budget);
        let done = self.play(world, report, budget)?;
        let plan = self.take_up(world, done);
        self.played.before_step(world, &plan, events);
        let overrides = StepOverrides::apply(world, &meeting, &plan);
        self.changes.before_step(world, awake, plan.pushes.iter().map(|(body, _)| *body));
        lap();
        world.step_with_events(&Hooks { game, pieces: &self.pieces, plan: &plan, overrides: &overrides }, events);
        lap();
        self.changes.after_step(world);
        overrides.revert(world);
        self.played.after_step(world, &plan, events);
        plan.finish(world);
        self.load_hanging_parts(world);
        Ok(())
    }

    /// A step of no length shows Rapier's broad phase what the game has added or enabled, which may be about to hit.
    fn register_new_colliders(
        &mut self,
        world: &mut PhysicsWorld,
        game: &dyn PhysicsHooks,
        events: &dyn EventHandler,
        awake: &mut Vec<Motion>,
    ) {
        if self.census.take(world, awake) {
            let dt = std::mem::take(&mut world.integration_parameters.dt);
            let (plan, overrides) = &Default::default();
            world.step_with_events(&Hooks { game, pieces: &self.pieces, plan, overrides }, events);
            world.integration_parameters.dt = dt;
            // The colliders of a body that was enabled have now followed it.
            self.census.take(world, awake);
        }
    }

    fn apply_gravity_and_wind(&mut self, world: &mut PhysicsWorld, awake: &mut Vec<Motion>) {
        let (gravity, wind) = (world.gravity, self.settings.wind);
        // A gust is felt once it differs by a tenth, so that a wind that never rests does not keep everything awake.
        let similar = |then: Option<Vector>| match (then, wind) {
            (Some(then), Some(wind)) => then.distance(wind) <= TUNING.gust * then.length(),
            _ => then == wind,
        };
        if !self.weather.is_some_and(|(weight, then)| weight == gravity && similar(then)) {
            self.weather = Some((gravity, wind));
            let loaded = self.table.iter_mut().filter_map(|prop| air::load(prop, world, gravity, wind));
            self.watched.extend(loaded.map(|prop| (prop, false)));
            if wind.is_some_and(|wind| wind != Vector::ZERO) {
                world.wake_up_all(true);
                self.census.take(world, awake);
            }
        }
        if let Some(wind) = wind {
            air::blow(world, awake, wind);
            awake.iter_mut().for_each(|motion| *motion = Motion::of(motion.body, &world.bodies[motion.body]));
        }
    }

    /// Also returns every pair that newly meets at speed.
    fn report(
        &mut self,
        world: &PhysicsWorld,
        game: &dyn PhysicsHooks,
        awake: &[Motion],
        budget: &mut Budget,
    ) -> (Report, Vec<[ColliderHandle; 2]>) {
        let (plan, overrides) = &Default::default();
        let hooks = &Hooks { game, pieces: &self.pieces, plan, overrides };
        let (scene, mut report) = (Scene { world, props: &self.table, hooks }, Report::default());
        let found = predict::impacts(scene, (&self.core, self.settings.guard_plain_bodies), awake, &mut report, budget);
        for (collider, surroundings) in std::mem::take(&mut self.watched) {
            let prop = self.table.get(collider);
            if !touch::is_solid(world, collider) {
                // Its work and its pieces wait with a prop that is disabled.
                let is_sensor = world.colliders.get(collider).is_some_and(|it| it.is_enabled() && it.is_sensor());
                if is_sensor {
                    report.add(collider);
                } else if prop.is_some() && world.colliders.contains(collider) {
                    self.watched.push((collider, false));
                }
            } else if surroundings {
                let speed = self.settings.least_speed + describe::speed(world, collider);
                report.add(collider);
                report.add_neighbours(scene, collider, speed + self.fastest);
            } else if let Some(prop) = prop {
                report.add_touches_of(world, collider);
                if prop.edited {
                    report.add_room_of(scene, collider);
                }
            } else {
                report.add(collider);
            }
        }
        self.loads.find(scene, &self.core, (awake, &self.changes), &mut report);
        (self.skipped, self.work) = (found.skipped, found.work);
        (report, found.meeting)
    }

    /// Steps the core's world.
    fn play(&mut self, world: &mut PhysicsWorld, report: Report, budget: &mut Budget) -> Result<Done, Error> {
        let Report { actors: listed, mut contacts, joints, .. } = report;
        let shaped = |(&id, region): (&u64, &Option<Aabb>)| {
            let found = world.colliders.get(ids::collider(id)).zip(*region);
            found
                .map(|(it, region)| Shapes::of(it.shape(), &region.transform_by(&it.position().inverse())))
                .unwrap_or_default()
        };
        let shapes: Vec<Shapes> = listed.iter().map(shaped).collect();
        let colliders: Vec<_> = shapes.iter().map(Shapes::colliders).collect();
        let handles: Vec<_> =
            listed.keys().filter(|&&id| ids::bare_body(id).is_none()).map(|&id| ids::collider(id)).collect();
        let assets: Vec<_> = handles.iter().filter_map(|&it| Some((it, self.table.get(it)?.asset))).collect();
        let props = self.table.each_mut(&handles).into_iter();
        let mut props: Vec<_> =
            props.map(|prop| prop.map(|prop| (prop.frozen, prop.priority, prop.body_and_record()))).collect();

        let mut members: Vec<_> = assets.iter().map(|(_, asset)| asset.member_bytes()).collect();
        members.sort_unstable_by(|a, b| b.cmp(a));
        let slot = assets.iter().map(|(_, asset)| asset.scratch_bytes() + CACHE_LINE).max().unwrap_or(0);
        let bytes = (slot * assets.len().min(TUNING.slots)).max(members.iter().take(TUNING.most_cages).sum());
        if self.scratch.len() < bytes.div_ceil(4) {
            // New zeros cost nothing until they are touched.
            self.scratch = vec![0; bytes.div_ceil(4)];
        }

        let (mut actors, mut props) = (Vec::with_capacity(listed.len()), props.iter_mut());
        for ((&id, shapes), colliders) in listed.keys().zip(&shapes).zip(&colliders) {
            let prop = props.next().and_then(Option::as_mut);
            // With a state that is not finite, it is left out with all of its contacts.
            let Some(actor): Option<Actor> = describe::actor(world, &self.changes, id) else {
                contacts.retain(|contact| !contact.colliders().contains(&id));
                continue;
            };
            let skin = world.colliders.get(ids::collider(id)).map_or(0.0, Collider::contact_skin);
            let actor = actor.with_shapes(colliders).with_skin((skin + shapes.border).clamp(0.0, 1e7));
            actors.push(match prop {
                Some((false, priority, (body, record))) => actor.with_prop(body, record)?.with_priority(*priority),
                Some((true, _, (body, record))) => actor.with_prop(body, record)?.frozen(),
                None => actor,
            });
        }
        let is_listed = |id: &u64| actors.len() == listed.len() || describe::actor(world, &self.changes, *id).is_some();
        let mut joints: Vec<_> = joints.into_values().filter(|joint| joint.colliders().iter().all(is_listed)).collect();
        let frame = Frame::new(world.integration_parameters.dt.clamp(0.0, 1.0), &mut actors, &mut contacts);
        let frame = if let Some(jobs) = self.jobs { frame.with_jobs(jobs) } else { frame };
        let (pieces, census, scratch) =
            (&mut self.pieces, &mut self.census, bytemuck::cast_slice_mut(&mut self.scratch[..bytes.div_ceil(4)]));
        let mut executor = Executor { world, pieces, census, assets: &assets, spawned: None, done: Done::default() };
        self.core.step(frame.with_joints(&mut joints), budget, scratch, |command| executor.obey(command))?;
        self.skipped += self.core.skipped();
        Ok(executor.done)
    }

    /// Does what had to wait for the props, and returns what is left for Rapier's step.
    fn take_up(&mut self, world: &mut PhysicsWorld, done: Done) -> Plan {
        let Done { plan, hulls, watched, moved, scratched, events, is_unanchored } = done;
        let mut built = vec![None; hulls.len()];
        let build = hulls.iter().zip(&mut built).map(|((.., points), hull)| move || *hull = Hulls::build(points));
        let mut builds: Vec<_> = build.collect();
        match self.jobs.filter(|_| hulls.len() > 1) {
            Some(jobs) => {
                jobs.run(&mut builds.iter_mut().map(|it| it as &mut (dyn FnMut() + Send)).collect::<Vec<_>>())
            }
            None => builds.iter_mut().for_each(|build| build()),
        }
        let hulls: Vec<_> = hulls.iter().zip(built).map(|(&(prop, index, _), hull)| (prop, index, hull)).collect();
        for changed in hulls.chunk_by(|a, b| a.0 == b.0) {
            let Some(prop) = self.table.get_mut(changed[0].0) else { continue };
            changed.iter().for_each(|(_, index, hull)| prop.hulls.set(*index, hull.clone()));
            world.colliders[prop.collider].set_shape(prop.hulls.replacement());
        }
        for &collider in &moved {
            self.table
                .get_mut(collider)
                .into_iter()
                .for_each(|prop| self.pieces.follow_hinges(world, collider, &prop.body()));
        }
        (self.moved, self.scratched, self.events) = (moved, scratched, events);
        self.watched.extend(watched);
        self.edited.retain(|&collider| {
            let is_watched = self.watched.iter().any(|(watched, _)| *watched == collider);
            self.table.get_mut(collider).into_iter().for_each(|prop| prop.edited = is_watched);
            is_watched
        });
        // A prop that has come loose now falls and drifts with its weight and the wind.
        self.weather.take_if(|_| is_unanchored);
        let pressing = plan.ignored.iter().filter(|(_, touching)| **touching).flat_map(|(pair, _)| *pair);
        self.fastest = pressing.map(|id| describe::speed(world, ids::collider(id))).fold(0.0, f32::max);
        plan
    }

    /// Lets the knocks that its piece has just taken wear a hanging part's hinge.
    fn load_hanging_parts(&mut self, world: &PhysicsWorld) {
        for (collider, part, impulse) in self.pieces.knocks(world, self.settings.least_speed) {
            let prop = self.table.get_mut(collider).filter(|prop| !prop.frozen);
            self.watched
                .extend(prop.and_then(|prop| prop.body().load_part(part, impulse).ok()).map(|()| (collider, false)));
        }
    }
}
