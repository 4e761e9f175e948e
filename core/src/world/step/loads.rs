//! Finds the lasting forces that are more than a prop carries: a weight, a slow ram, a pull on a joint.

use super::actor::{Actor, Prop, Turn};
use super::contact::{Contact, applied, pairs};
use super::frame::{Step, both};
use super::joint::Joint;
use super::queue::{Course, Entry, Queue};
use super::record::Probe;
use crate::base::index::CheckedIndex;
use crate::base::math::{Vec3, length, max, min, unit};
use crate::world::Crash;
use crate::world::settings::SETTINGS;

impl Prop<'_> {
    /// The node that is nearest to a point of the mesh's frame, and the way from there to the point.
    pub(super) fn nearest_node(&self, point: Vec3) -> (u16, Vec3) {
        let (shape, moves) = (&self.body.asset.shape, self.body.displacements());
        let offset =
            |(rest, moved): (&[f32; 3], &[f32; 3])| point - shape.origin - Vec3::from(*rest) - Vec3::from(*moved);
        let offsets = (0..=u16::MAX).zip(shape.rest.iter().zip(moves).map(offset));
        offsets.reduce(|a, b| if b.1.squared() < a.1.squared() { b } else { a }).unwrap_or_default()
    }

    /// How many rims a contact lies on: sheets that run along its `normal`, as a drum's wall does under its lid. An
    /// engine gives a few `points` from inside a flat contact, so that is taken to reach half as far again.
    fn rims_under(&self, points: impl Iterator<Item = Vec3> + Clone, normal: Vec3) -> usize {
        let (shape, count) = (&self.body.asset.shape, points.clone().count());
        let middle = points.clone().fold(Vec3::ZERO, |sum, point| sum + point) / count.max(1) as f32;
        let reach = 1.5 * points.fold(0.0, |most, point| max(most, length(point - middle)));
        let is_rim = |corners: &&[u16; 3]| {
            let corners @ [a, b, c] = shape.corners(self.body.displacements(), corners, &(middle - shape.origin));
            let edge = length(b - a);
            corners
                .iter()
                .any(|it| it.dot(&normal).abs() < SETTINGS.off_cage * edge && length(*it) < reach + 0.5 * edge)
                && unit((b - a).cross(&(c - a))).is_some_and(|own| own.dot(&normal).abs() < SETTINGS.edge_on_cosine)
        };
        shape.triangles.iter().filter(is_rim).take(count).count()
    }

    /// Judges the last hit of a lasting `force`, which has left the dent at some `depth`. Returns the metres over which
    /// the next one gives that force, or `None` if the prop has pushed back harder. The ways grow, since part of each
    /// is elastic.
    fn probe(&mut self, force: f32, depth: f32) -> Option<f32> {
        let (Probe { hits, depth: before, absorbed }, now) = (self.record.probe, self.body.absorbed());
        let (way, grown) = (SETTINGS.probe_depth * self.body.asset.shape.size, depth - before);
        let has_held = hits > 0
            && if grown > 0.1 * way { now - absorbed > force * grown } else { hits > SETTINGS.probe_doublings };
        self.record.probe = Probe { hits: if has_held { 0 } else { hits.saturating_add(1) }, depth, absorbed: now };
        (!has_held).then(|| way * (1 << hits.min(SETTINGS.probe_doublings)) as f32)
    }

    /// Counts a frame in which it is overloaded, and tells whether that has lasted.
    fn strain(&mut self, step: u32) -> bool {
        let record = &mut *self.record;
        if record.strained == 0 || record.strained_at != step {
            let goes_on = record.strained_at == step.wrapping_sub(1);
            (record.strained, record.strained_at) = (if goes_on { record.strained.saturating_add(1) } else { 1 }, step);
        }
        record.strained >= SETTINGS.lasting_frames
    }
}

/// A force on a prop that it may not carry, in the world's frame.
struct Overload {
    force: Vec3,
    point: Vec3,
    /// The joules of motion that the engine has just stopped on it.
    arrested: f32,
}

impl Step<'_, '_> {
    /// What a pair presses into one of its sides, if that is an overload.
    fn overload(&self, pair: &[Contact], side: usize) -> Option<Overload> {
        let ([a, b], (impulse, point)) = (self.sides(pair.first()?.sides)?, applied(pair)?);
        let (own, other, impulse) = if side == 0 { (a, b, -impulse) } else { (b, a, impulse) };
        let prop = own.yielding().filter(|prop| !own.notes.is_struck && !prop.record.episode.is_on())?;
        let force = impulse * (self.settings.exaggeration / max(self.dt, 1e-6));
        // While the engine works a load out of the new hulls, it reports far more than that load.
        let is_settling = self.number.wrapping_sub(prop.record.loaded_at) as f32 * self.dt < SETTINGS.settling_seconds;
        let is_driven = !other.is_movable() && other.rigid.velocity != Vec3::ZERO;
        if prop.record.carries(own.rigid.local_vector(force))
            || (prop.record.loaded_at != 0 && is_settling && !is_driven)
        {
            return None;
        }
        // What it lost of the speed at which it came on. A weight that settles gains and loses as much as it falls in
        // the frames before its force counts as lasting.
        let (inward, before) = (unit(impulse)?, other.rigid.velocity - other.last_change.linear);
        let settling = max(other.acceleration.dot(&inward), 0.0) * self.dt * SETTINGS.lasting_frames as f32;
        let lost = min(-other.last_change.linear.dot(&inward), (before - own.rigid.velocity).dot(&inward));
        let arrested =
            if other.is_movable() && lost > settling { 0.5 * lost * lost / other.rigid.inverse_mass } else { 0.0 };
        let least = 0.5 * prop.body.mass() * self.settings.least_speed * self.settings.least_speed;
        Some(Overload { force, point, arrested: if arrested > least { arrested } else { 0.0 } })
    }

    /// Urges the props that are overloaded.
    pub(super) fn find_loads(&mut self) {
        let contacts = core::mem::take(&mut self.contacts);
        for ((first, pair), side) in pairs(contacts).flat_map(|pair| [(pair, 0), (pair, 1)]) {
            let Some(load) = self.overload(pair, side) else { continue };
            let Some(Actor { rigid, prop: Some(prop), notes, .. }) = self.actors.get_mut(first.sides.at(side)) else {
                continue;
            };
            let Some((bearing, way)) = prop.body.asset.bearing().zip(unit(rigid.local_vector(load.force))) else {
                continue;
            };
            let points = pair.iter().filter(|it| it.impulse() > 0.0).map(|it| rigid.local_point(it.on(side).0));
            let on_rims = bearing.along * prop.rims_under(points, way) as f32;
            if on_rims >= length(load.force) && bearing.whole >= length(load.force) {
                prop.record.prove(way * min(on_rims, bearing.whole), prop.body.absorbed());
                continue;
            }
            let has_lasted = prop.strain(self.number);
            if has_lasted || load.arrested > 0.0 {
                notes.urge = max(
                    notes.urge,
                    max(load.arrested, length(load.force) * SETTINGS.probe_depth * prop.body.asset.shape.size),
                );
                notes.has_arrested |= load.arrested > 0.0;
            }
            if has_lasted && Vec3::from(prop.record.episode.cause).squared() < load.force.squared() {
                prop.record.episode.cause = rigid.local_vector(load.force).into();
            }
        }
        self.contacts = contacts;
        for joint in self.joints {
            self.find_pull(joint);
        }
    }

    /// A rope that is about to snap taut, as a crash.
    fn jerk(&self, joint: &Joint) -> Option<Crash> {
        let ((way, slack), sides) = (joint.slack()?, self.sides(joint.sides)?.map(|actor| actor.rigid));
        let crash = self.settings.applied_to(Crash::new(sides, joint.anchors[0].into(), (-way).into()).ok()?);
        (crash.speed * self.dt > slack && crash.can_damage()).then_some(crash)
    }

    fn find_pull(&mut self, joint: &Joint) {
        let jerk = self.jerk(joint).map(|crash| crash.energy());
        for (index, anchor) in joint.sides.into_iter().zip(joint.anchors) {
            let Some(actor) = self.actors.get_mut(index).filter(|actor| actor.can_join()) else { continue };
            let Actor { rigid, prop: Some(prop), notes, .. } = actor else { continue };
            // Which way it pulls is not known, so it is always taken along one axis.
            let force = Vec3::X * (joint.force * self.settings.exaggeration);
            if prop.record.episode.is_on() || (jerk.is_none() && prop.record.carries(force)) {
                continue;
            }
            // An anchor that is far from the surface stands for a rod, which does not bend.
            let reach = prop.body.asset.method.cage().map_or(0.0, |cage| cage.totals.longest_edge);
            if length(prop.nearest_node(rigid.local_point(anchor)).1) < reach
                && (jerk.is_some() || prop.strain(self.number))
            {
                let pull = length(force) * SETTINGS.probe_depth * prop.body.asset.shape.size;
                (notes.urge, notes.is_fast) = (max(notes.urge, jerk.unwrap_or(pull)), notes.is_fast || jerk.is_some());
                let episode = &mut prop.record.episode;
                (episode.is_pulled, episode.joint, episode.cause) = (1, bytemuck::cast(joint.id), force.into());
            }
        }
    }

    /// Strikes each overloaded prop that no island has played. A lasting force gives the energy of a short way.
    pub(super) fn queue_loads(&mut self, queue: &mut Queue) {
        let contacts = core::mem::take(&mut self.contacts);
        for ((first, pair), side) in pairs(contacts).flat_map(|pair| [(pair, 0), (pair, 1)]) {
            let Some((load, sides)) = self.overload(pair, side).zip(both(self.actors, first.sides)) else { continue };
            let (sides, inward) = (sides.map(|actor| actor.rigid), if side == 0 { -load.force } else { load.force });
            let Some(actor) = self.actors.get_mut(first.sides.at(side)) else { continue };
            let is_due = actor.notes.urge > 0.0 && actor.notes.turn != Turn::Played && !queue.waits_for(actor.id);
            let Some(prop) = actor.prop.as_mut().filter(|_| is_due) else { continue };
            let (force, node) =
                (actor.rigid.local_vector(load.force), prop.nearest_node(actor.rigid.local_point(load.point)).0);
            let way = prop.probe(length(force), length(prop.body.displacements().at(node).into())).unwrap_or(0.0);
            prop.record.strained = 0;
            // The force with which an engine stops a body is none that lasts.
            let energy =
                if load.arrested > 0.0 { load.arrested } else { length(force) * way / self.settings.exaggeration };
            if energy == 0.0 {
                prop.record.prove(force * SETTINGS.proof_margin, prop.body.absorbed());
            } else if let Ok(crash) = Crash::new(sides, load.point.into(), inward.into()) {
                let crash = self.settings.applied_to(crash.with_friction(first.friction)).pressing(side, energy);
                queue.add(Entry::new(first.colliders, crash, false, Course::Queued));
            }
        }
        self.contacts = contacts;
    }
}
