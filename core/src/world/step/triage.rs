//! Finds what can damage a prop in this step, and queues what no island has played.

use super::actor::{Actor, Turn};
use super::command::{Command, VelocityChange};
use super::contact::{Contact, Kind, applied, pairs};
use super::frame::{Step, WorldSettings, both};
use super::queue::{Course, Entry, Queue};
use crate::base::index::CheckedIndex;
use crate::base::math::{Vec3, length, max, sqrt, unit};
use crate::world::settings::SETTINGS;
use crate::world::{Constraint, Crash, Rigid};
use crate::{Body, Event, MassProperties};
use heapless::Vec;

/// The bodies around a queued crash whose constraints count, and those constraints.
const MOST_HELD: usize = 24;
const MOST_CONSTRAINTS: usize = 96;

/// The crash of two colliders as they are now, if their contact is an approach and an impact.
pub(super) fn impact(sides: &[Rigid; 2], contact: &Contact, settings: &WorldSettings) -> Option<Crash> {
    let Kind::Approach { seconds } = contact.kind else { return None };
    let ([a, b], [moves_a, moves_b]) = (sides, contact.moves);
    let sides = [(a, moves_a), (b, moves_b)].map(|(side, moves)| if moves { *side } else { side.immovable() });
    let crash = Crash::new(sides.map(|side| side.after(seconds)), contact.point.into(), contact.normal.into()).ok()?;
    Some(settings.applied_to(crash.with_friction(contact.friction))).filter(Crash::is_impact)
}

/// Whether it can damage a side, or could if that one were held. Holding a prop cannot make a light striker matter,
/// and splinters rain by the hundred.
pub(super) fn matters(crash: &Crash) -> bool {
    let [a, b] = &crash.sides;
    let outweighed = |own: &Rigid, other: &Rigid| {
        own.toughness.is_some() && SETTINGS.least_mass_ratio * other.inverse_mass < own.inverse_mass
    };
    crash.can_damage() || (crash.exaggeration > 0.0 && (outweighed(a, b) || outweighed(b, a)))
}

/// Where and how hard two colliders meet, in the world's frame.
pub(super) struct Meeting {
    pub point: Vec3,
    /// From the first to the second.
    pub normal: Vec3,
    pub force: f32,
}

impl Meeting {
    /// How fast two close there, and how fast they slide.
    pub(super) fn speeds(&self, [a, b]: [&Rigid; 2]) -> [f32; 2] {
        let velocity = a.velocity_at(self.point) - b.velocity_at(self.point);
        let closing = velocity.dot(&self.normal);
        [closing, length(velocity - self.normal * closing)]
    }

    /// Tells each side that is a prop.
    pub(super) fn announce(
        &self,
        ids: [u64; 2],
        sides: [&Rigid; 2],
        bodies: [Option<&Body>; 2],
        emit: &mut dyn FnMut(Command),
    ) {
        let [closing_speed, sliding_speed] = self.speeds(sides);
        for (((collider, rigid), body), outward) in
            ids.into_iter().zip(sides).zip(bodies).zip([self.normal, -self.normal])
        {
            let Some(body) = body else { continue };
            let (point, normal, force) =
                (rigid.local_point(self.point), rigid.local_vector(outward).into(), self.force);
            let (part, point) = (body.part_at(point), point.into());
            let event = Event::Contact { point, normal, part, closing_speed, sliding_speed, force };
            emit(Command::Event { collider, event });
        }
    }
}

pub(super) fn bodies<'r, 'a>(sides: [&'r Actor<'a>; 2]) -> [Option<&'r Body<'a>>; 2] {
    sides.map(|actor| actor.prop.as_ref().map(|prop| &prop.body))
}

impl Step<'_, '_> {
    /// The strongest impact of a pair that is not closing in a crash already.
    pub(super) fn strongest(&self, pair: &[Contact], queue: &Queue) -> Option<Crash> {
        let approaches = pair.iter().filter(|contact| matches!(contact.kind, Kind::Approach { .. }));
        let impacts = approaches.filter(|contact| !queue.is_closing(contact.colliders)).filter_map(|contact| {
            let Kind::Approach { seconds } = contact.kind else { return None };
            // What falls gains speed on the way.
            let sides = self.sides(contact.sides)?.map(|actor| actor.rigid.faster(actor.acceleration * seconds));
            impact(&sides, contact, &self.settings)
        });
        impacts.reduce(|a, b| if b.energy() > a.energy() { b } else { a })
    }

    /// Gives each prop its urge.
    pub(super) fn triage(&mut self, queue: &Queue) {
        for actor in self.actors.iter_mut() {
            let weight = length(actor.acceleration);
            let Some(prop) = &mut actor.prop else { continue };
            if prop.record.mass == 0.0 {
                let MassProperties { mass, inertia, .. } = prop.body.mass_properties();
                (prop.record.mass, prop.record.inertia) = (mass, inertia);
            }
            prop.record.weigh(prop.body.asset, weight * prop.body.mass());
            if prop.record.proven_at != prop.body.absorbed() && !prop.record.episode.is_on() {
                prop.record.proven = [0.0; 3];
            }
            if prop.record.episode.is_on() {
                (actor.notes.urge, actor.notes.is_fast) = (f32::MAX, prop.record.episode.is_fast != 0);
            }
            let is_playing = prop.record.playing.is_on() && !prop.body.is_settled();
            (actor.notes.absorbed, actor.notes.is_struck) = (prop.body.absorbed(), actor.notes.is_struck || is_playing);
            if is_playing || queue.waits_for(actor.id) || self.settings.exaggeration == 0.0 || self.dt == 0.0 {
                actor.notes.turn = Turn::Refused;
            }
        }
        let contacts = core::mem::take(&mut self.contacts);
        for (first, pair) in pairs(contacts) {
            let Some(crash) = self.strongest(pair, queue).filter(matters) else { continue };
            let Ok(sides) = self.actors.get_disjoint_mut(first.sides) else { continue };
            for Actor { notes, .. } in sides.into_iter().filter(|actor| actor.rigid.toughness.is_some()) {
                (notes.urge, notes.is_fast) = (max(notes.urge, max(crash.energy(), 1e-18)), true);
            }
        }
        self.contacts = contacts;
        self.find_loads();
    }

    /// The cage that most needs an island.
    pub(super) fn most_urgent(&self) -> Option<usize> {
        let urged = self.actors.iter().enumerate().filter(|(_, actor)| actor.notes.urge > 0.0 && actor.can_join());
        let rank = |actor: &Actor| actor.notes.urge * actor.priority;
        urged.reduce(|a, b| if rank(b.1) > rank(a.1) { b } else { a }).map(|(index, _)| index)
    }

    /// Leaves to the engine the pairs that no island has played, and queues their dents.
    pub(super) fn queue_the_rest(&mut self, queue: &mut Queue) {
        // An island that has run out of budget leaves its crashes, and the engine will foresee what is left of them.
        for entry in queue.entries.iter_mut().filter(|entry| matches!(entry.course, Course::Played(_))) {
            entry.closing &= self.contacts.iter().any(|it| it.is_taken && it.colliders == entry.colliders);
        }
        let contacts = core::mem::take(&mut self.contacts);
        for (first, pair) in pairs(contacts).filter(|(first, _)| !first.is_taken) {
            let (crash, Some([a, b])) = (self.strongest(pair, queue), both(self.actors, first.sides)) else {
                continue;
            };
            let (sides, bodies) = ([&a.rigid, &b.rigid], bodies([a, b]));
            if let Some(crash) = crash {
                if queue.announce(first.colliders) {
                    crash.meeting(crash.impulse / max(self.dt, 1e-6)).announce(
                        first.colliders,
                        crash.sides.each_ref(),
                        bodies,
                        self.emit,
                    );
                }
                if matters(&crash) {
                    self.queue_crash(contacts, first.sides, crash, queue);
                }
            } else if let Some((normal, (impulse, point))) = applied(pair).and_then(|it| Some((unit(it.0)?, it))) {
                let meeting = Meeting { point, normal, force: length(impulse) / max(self.dt, 1e-6) };
                let sliding = meeting.speeds(sides)[1];
                if sliding > self.settings.least_speed {
                    meeting.announce(first.colliders, sides, bodies, self.emit);
                    self.budget
                        .spend(bodies.iter().flatten().map(|it| SETTINGS.contact_cost * it.asset.shape.nodes()).sum());
                    self.scratch(first.sides, pair, sliding * self.dt);
                }
            }
        }
        self.contacts = contacts;
        self.queue_loads(queue);
    }

    /// Scratches the props of a pair that has slid so many `metres`, wherever it presses.
    fn scratch(&mut self, sides: [usize; 2], pair: &[Contact], metres: f32) {
        for (side, index) in sides.into_iter().enumerate() {
            let Some(Actor { rigid, prop: Some(prop), notes, .. }) = self.actors.get_mut(index) else { continue };
            for contact in
                pair.iter().filter(|contact| contact.impulse() * contact.friction > 0.0 && rigid.toughness.is_some())
            {
                prop.body.scrape(rigid.local_point(contact.on(side).0), 0.0, metres);
                notes.scratched = true;
            }
        }
    }

    fn queue_crash(&mut self, contacts: &[Contact], sides: [usize; 2], mut crash: Crash, queue: &mut Queue) {
        let Some(colliders) = self.sides(sides).map(|sides| sides.map(|actor| actor.id)) else { return };
        self.budget.spend(SETTINGS.propagation_cost);
        let (held, mut constraints) = self.constraints_around(contacts, sides);
        let mut rigids: Vec<Rigid, MOST_HELD> = Vec::new();
        held.iter().filter_map(|index| self.actors.get(*index)).for_each(|actor| _ = rigids.push(actor.rigid));
        _ = crash.propagate_impulse(&mut rigids, &mut constraints, |ends, crash| {
            if let Some(sides) = self.sides(ends.map(|end| held.at(end))) {
                queue.add(Entry::new(sides.map(|actor| actor.id), crash, false, Course::Queued));
            }
        });
        if crash.can_damage() {
            let course = if self.fell(sides, &crash) { Course::Felled } else { Course::Queued };
            queue.add(Entry::new(colliders, crash, true, course));
        }
    }

    /// If a side is a post that cannot take the crash's energy, slows the other by what it can take, and returns true.
    fn fell(&mut self, sides: [usize; 2], crash: &Crash) -> bool {
        let Some([a, b]) = both(self.actors, sides) else { return false };
        let (post, other, ahead) = if a.is_movable() { (b, a, crash.normal) } else { (a, b, -crash.normal) };
        let standing = post.yielding().filter(|prop| !post.is_movable() && prop.body.is_anchored());
        // One that the hit will tear out is a free body by the time that the engine meets it.
        let holds =
            standing.filter(|prop| prop.body.anchors_strength(post.rigid.local_point(crash.point)) >= crash.impulse);
        let felling = holds.and_then(|prop| prop.body.asset.bearing());
        let felling = felling.map(|bearing| bearing.felling);
        let Some(share) = felling.map(|energy| energy / (crash.energy() * crash.exaggeration)).filter(|it| *it < 1.0)
        else {
            return false;
        };
        let mut slowed = other.rigid;
        slowed.push(&slowed.wrench(crash.point, -ahead), crash.impulse * (1.0 - sqrt(1.0 - share)));
        let before = VelocityChange::of(slowed.twist() - other.rigid.twist());
        if other.is_pushable {
            (self.emit)(Command::Push { collider: other.id, before, after: VelocityChange::default() });
        }
        true
    }

    /// The bodies that hold two sides, which come first, and the constraints between them. What cannot move passes
    /// nothing on, and a contact that opens or closes holds nothing.
    fn constraints_around(
        &self,
        contacts: &[Contact],
        sides: [usize; 2],
    ) -> (Vec<usize, MOST_HELD>, Vec<Constraint, MOST_CONSTRAINTS>) {
        let (mut held, mut constraints, mut next) = (Vec::<usize, MOST_HELD>::new(), Vec::new(), 0);
        sides.into_iter().for_each(|side| _ = held.push(side));
        while let Some(own) = held.get(next).and_then(|index| self.actors.get(*index)) {
            // Each end's place among the held, unless the other end has listed these constraints already.
            let mut ends = |sides: [usize; 2]| {
                let [a, b] = self.sides(sides).filter(|_| own.is_movable())?;
                let (flipped, other, index) =
                    if a.shares_body(own) { (false, b, sides[1]) } else { (true, a, sides[0]) };
                (!flipped || b.shares_body(own)).then_some(())?;
                let known = held.iter().position(|it| self.actors.get(*it).is_some_and(|it| it.shares_body(other)));
                let place = known.or_else(|| held.push(index).ok().map(|()| held.len() - 1))?;
                (place > next || (place < next && !other.is_movable())).then_some(if flipped {
                    [place, next]
                } else {
                    [next, place]
                })
            };
            for contact in contacts.iter().filter(|contact| contact.gap().is_some()) {
                // The two sides do not hold each other: that is the crash itself.
                let Some((bodies, [a, b])) =
                    ends(contact.sides).filter(|[a, b]| *a.max(b) > 1).zip(self.sides(contact.sides))
                else {
                    continue;
                };
                let closing =
                    (a.rigid.velocity_at(contact.point) - b.rigid.velocity_at(contact.point)).dot(&contact.normal);
                if closing.abs() < self.settings.least_speed {
                    let (point, normal) = (contact.point.into(), contact.normal.into());
                    _ = constraints.push(Constraint::contact(
                        bodies,
                        point,
                        normal,
                        contact.friction,
                        contact.impulse(),
                    ));
                }
            }
            for joint in self.joints {
                let Some(bodies) = ends(joint.sides) else { continue };
                let locked = |axes: [Vec3; 3]| axes.into_iter().filter(|axis| *axis != Vec3::ZERO).map(Into::into);
                let slides = locked(joint.slides).map(|axis| Constraint::slide(bodies, joint.anchors[1].into(), axis));
                let all = slides.chain(locked(joint.turns).map(|axis| Constraint::turn(bodies, axis)));
                all.for_each(|constraint| _ = constraints.push(constraint));
            }
            next += 1;
        }
        (held, constraints)
    }
}

impl Crash {
    pub(super) fn meeting(&self, force: f32) -> Meeting {
        Meeting { point: self.point, normal: self.normal, force }
    }
}

impl WorldSettings {
    pub(super) fn applied_to(&self, crash: Crash) -> Crash {
        crash.with_exaggeration(self.exaggeration).with_least_speed(self.least_speed)
    }
}
