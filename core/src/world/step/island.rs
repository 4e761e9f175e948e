//! Gathers the cages that press on each other, and the rigid bodies around them, into a group.

use super::actor::{Actor, Prop, Turn};
use super::contact::{Contact, pairs};
use super::frame::Step;
use super::queue::Queue;
use super::triage::matters;
use crate::PartKind;
use crate::base::index::CheckedIndex;
use crate::base::math::{Vec3, length, max, nearest_on_triangle, sqrt};
use crate::base::rigid::Twist;
use crate::cage::Cage;
use crate::cage::group::{Carrier, Link, MOST_MEMBERS, Obstacle, Partner, Pin, Row, RowKind};
use crate::world::settings::SETTINGS;
use heapless::Vec;

pub(super) const MOST_CARRIERS: usize = 48;
const MOST_LINKS: usize = 96;
const MOST_ROWS: usize = 128;
pub(super) const MOST_OBSTACLES: usize = 48;

/// The room in which each island of a step is played in turn. Lengths are from `origin`, which keeps their digits.
#[derive(Clone)]
pub(super) struct Island {
    pub origin: Vec3,
    /// The actor of each member, carrier and link's partner.
    pub members: Vec<usize, MOST_MEMBERS>,
    pub carried: Vec<usize, MOST_CARRIERS>,
    pub sources: Vec<Source, MOST_LINKS>,
    pub carriers: Vec<Carrier, MOST_CARRIERS>,
    pub links: Vec<Link, MOST_LINKS>,
    pub rows: Vec<Row, MOST_ROWS>,
}

/// What a link stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// A pair, by its actors.
    Pair([usize; 2]),
    /// A joint by its index, and where its node was at the start.
    Joint(usize, Vec3),
}

fn cage<'r>(actor: &'r Actor) -> Option<&'r Cage<'r>> {
    actor.prop.as_ref()?.body.asset.method.cage()
}

impl Island {
    pub(super) const fn new() -> Self {
        Self {
            origin: Vec3::ZERO,
            members: Vec::new(),
            carried: Vec::new(),
            sources: Vec::new(),
            carriers: Vec::new(),
            links: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// Finds the members, from one that is urged, and tells whether they can be played.
    pub(super) fn recruit(&mut self, step: &mut Step, seed: usize, queue: &Queue) -> bool {
        self.members.clear();
        let (mut room, mut next) = (step.scratch.len(), 0);
        self.enlist(step, seed, &mut room);
        while let Some(&index) = self.members.get(next) {
            let is_urged = |step: &Step, index: usize| step.actors.get(index).is_some_and(|it| it.notes.urge > 0.0);
            for at in 0..step.contacts.len() {
                let Some((_, other)) = step.contacts.get(at).and_then(|contact| contact.across(index)) else {
                    continue;
                };
                // A neighbour that nothing urges may be pushed, but draws in no neighbours of its own.
                if is_urged(step, index) || is_urged(step, other) {
                    self.enlist(step, other, &mut room);
                }
                if step.actors.get(other).is_some_and(|it| it.is_movable() && it.yielding().is_none()) {
                    for at in 0..step.contacts.len() {
                        let beyond = step.contacts.get(at).and_then(|contact| contact.across(other));
                        if let Some((_, beyond)) = beyond.filter(|(_, beyond)| is_urged(step, *beyond)) {
                            self.enlist(step, beyond, &mut room);
                        }
                    }
                }
            }
            next += 1;
        }
        !self.members.is_empty() && self.has_every_side(step, queue) && self.is_affordable(step)
    }

    fn enlist(&mut self, step: &mut Step, index: usize, room: &mut usize) {
        let Some(actor) = step.actors.get_mut(index).filter(|actor| actor.can_join()) else { return };
        let Some(left) = cage(actor).and_then(|cage| room.checked_sub(cage.member_bytes())) else { return };
        if self.members.push(index).is_ok() {
            (*room, actor.notes.turn) = (left, Turn::Member(self.members.len() - 1));
        }
    }

    /// Whether each impact on a member is with something that the group can hold: not with a prop that it cannot dent,
    /// nor of a lighter body on a wheel or the like, which it would pass through.
    fn has_every_side(&self, step: &Step, queue: &Queue) -> bool {
        let is_member = |actor: &Actor| matches!(actor.notes.turn, Turn::Member(_));
        pairs(step.contacts).all(|(first, pair)| {
            let Some(sides) = step.sides(first.sides).filter(|sides| sides.iter().any(|it| is_member(it))) else {
                return true;
            };
            let is_held = |actor: &&Actor| is_member(actor) || (actor.can_press() && actor.yielding().is_none());
            let Some(crash) = step.strongest(pair, queue).filter(|it| matters(it) && !first.is_taken) else {
                return true;
            };
            let strikes_rider = |[own, other]: [usize; 2]| {
                let (Some(own), Some(other), Some(at)) = (sides.get(own), sides.get(other), crash.sides.get(own))
                else {
                    return false;
                };
                other.rigid.inverse_mass > own.rigid.inverse_mass && is_on_rider(own, at.local_point(crash.point))
            };
            sides.iter().all(is_held) && !strikes_rider([0, 1]) && !strikes_rider([1, 0])
        })
    }

    /// An impact must fit in the budget. A slow press may be slowed further, to one burst a frame.
    fn is_affordable(&self, step: &Step) -> bool {
        let members = self.members.iter().filter_map(|index| step.actors.get(*index));
        let least = |actor: &Actor| {
            cage(actor)
                .map_or(0.0, |it| if actor.notes.is_fast { it.crash_cost() * step.dt } else { it.contact_cost() })
        };
        !step.budget.is_spent() && members.map(least).sum::<f32>() <= step.budget.left() as f32
    }

    /// Makes the carriers, links and rows, and returns the obstacles.
    pub(super) fn build<'a>(&mut self, step: &mut Step<'_, 'a>, queue: &Queue) -> Vec<Obstacle<'a>, MOST_OBSTACLES> {
        self.carried.clear();
        self.sources.clear();
        self.carriers.clear();
        self.links.clear();
        self.rows.clear();
        step.actors.iter_mut().for_each(|actor| actor.notes.carrier = None);
        self.origin = self.members.first().and_then(|it| step.actors.get(*it)).map_or(Vec3::ZERO, |it| it.rigid.centre);
        for index in 0..self.members.len() {
            self.carrier(step, self.members.at(index));
        }
        let (contacts, mut obstacles) = (core::mem::take(&mut step.contacts), Vec::new());
        // Impacts first, in case there is not room for all.
        for is_impact in [true, false] {
            for (first, pair) in
                pairs(contacts).filter(|(first, _)| !(first.is_taken || queue.is_passing(first.colliders)))
            {
                let strikes = || step.strongest(pair, queue).is_some() || queue.is_closing(first.colliders);
                if self.touches_member(step, first)
                    && strikes() == is_impact
                    && (is_impact || !stands_on_riders(step, pair))
                {
                    self.link(step, first, &mut obstacles);
                }
            }
        }
        contacts.iter_mut().for_each(|it| it.is_taken |= self.sources.contains(&Source::Pair(it.sides)));
        step.contacts = contacts;
        self.hold(step);
        obstacles
    }

    fn touches_member(&self, step: &Step, contact: &Contact) -> bool {
        contact.sides.iter().any(|side| self.members.contains(side))
            && step.sides(contact.sides).is_some_and(|[a, b]| !a.shares_body(b))
    }

    /// The index of an actor's carrier, which is made if there is room.
    fn carrier(&mut self, step: &mut Step, index: usize) -> Option<usize> {
        let actor = step.actors.get(index)?;
        let shared = |it: &usize| step.actors.get(*it).is_some_and(|it| it.shares_body(actor));
        let carrier = actor.notes.carrier.or_else(|| self.carried.iter().position(shared)).or_else(|| {
            // To the cages, exaggeration is a world that runs faster.
            let (faster, acceleration) = (sqrt(step.settings.exaggeration), actor.acceleration);
            // The engine's steps fall further than a body truly does, as if it had started with this speed.
            let lead = acceleration * (0.5 * step.dt / step.settings.substeps as f32);
            let velocity = Twist { linear: actor.rigid.velocity + lead, angular: actor.rigid.spin } * faster;
            let carrier =
                Carrier::new(actor.rigid.mobility_from(self.origin), velocity, acceleration * (faster * faster));
            self.carriers.push(carrier).ok().and_then(|()| self.carried.push(index).ok())?;
            Some(self.carriers.len() - 1)
        })?;
        step.actors.get_mut(index)?.notes.carrier = Some(carrier);
        Some(carrier)
    }

    fn link<'a>(
        &mut self,
        step: &mut Step<'_, 'a>,
        contact: &Contact,
        obstacles: &mut Vec<Obstacle<'a>, MOST_OBSTACLES>,
    ) -> Option<()> {
        let [a, b] = step.sides(contact.sides).filter(|_| self.links.len() + 2 <= MOST_LINKS)?;
        let member = |actor: &Actor| if let Turn::Member(index) = actor.notes.turn { Some(index) } else { None };
        let (members, skin, is_built_in) =
            ([member(a), member(b)], a.skin + b.skin, !(a.is_movable() || b.is_movable()));
        for (own, other, member, partner) in [(0usize, 1usize, members[0], members[1]), (1, 0, members[1], members[0])]
        {
            let (Some(member), index) = (member, contact.sides.at(other)) else { continue };
            let partner = match partner {
                Some(other) => Partner::Member(other),
                None => {
                    let actor = step.actors.get(index).filter(|actor| actor.can_press())?;
                    obstacles
                        .push(Obstacle { shapes: actor.shapes, start: actor.rigid.pose_from(self.origin) })
                        .ok()?;
                    Partner::Obstacle(obstacles.len() - 1)
                }
            };
            let mut link =
                Link::new(member, partner, [self.carrier(step, contact.sides.at(own))?, self.carrier(step, index)?]);
            (link.friction, link.skin, link.moves) =
                (contact.friction, skin, [own, other].map(|it| contact.moves.at(it)));
            link.is_built_in = is_built_in;
            self.links.push(link).ok().and_then(|()| self.sources.push(Source::Pair(contact.sides)).ok())?;
        }
        Some(())
    }

    /// Adds the engine's own contacts and joints, outward from the carriers that there are.
    fn hold(&mut self, step: &mut Step) {
        let mut next = 0;
        while let Some(&carried) = self.carried.get(next) {
            for at in 0..step.contacts.len() {
                let Some(&contact) = step.contacts.get(at).filter(|contact| !contact.is_taken) else { continue };
                if let Some((gap, ends)) =
                    contact.gap().and_then(|gap| Some((gap, self.ends(step, contact.sides, next, carried)?)))
                {
                    let kind = RowKind::Contact { gap: max(gap, 0.0), friction: contact.friction };
                    self.add_row(ends, [contact.point; 2], contact.normal, kind, false);
                }
            }
            for (at, joint) in step.joints.iter().enumerate() {
                let Some(ends) = self.ends(step, joint.sides, next, carried) else { continue };
                let (is_pinned, anchors) = (self.pin(step, at, ends).is_some(), joint.anchors);
                let locked = |axes: [Vec3; 3]| axes.into_iter().filter(|axis| *axis != Vec3::ZERO);
                locked(joint.turns).for_each(|axis| self.add_row(ends, anchors, axis, RowKind::Turn, is_pinned));
                if !is_pinned {
                    locked(joint.slides)
                        .for_each(|axis| self.add_row(ends, [anchors[1]; 2], axis, RowKind::Slide, false));
                    if let Some((way, slack)) = joint.slack() {
                        self.add_row(
                            ends,
                            anchors,
                            -way,
                            RowKind::Contact { gap: max(slack, 0.0), friction: 0.0 },
                            false,
                        );
                    }
                }
            }
            next += 1;
        }
    }

    /// The carriers of two actors, if one is the carrier `own` and no earlier one has added what joins them. What cannot
    /// move passes nothing on, unless it is a member.
    fn ends(&mut self, step: &mut Step, sides: [usize; 2], own: usize, carried: usize) -> Option<[usize; 2]> {
        let passes_on = |actor: &Actor| actor.is_movable() || matches!(actor.notes.turn, Turn::Member(_));
        let (actor, [a, b]) = (step.actors.get(carried).filter(|it| passes_on(it))?, step.sides(sides)?);
        (a.shares_body(actor) != b.shares_body(actor)).then_some(())?;
        let ends = [self.carrier(step, sides[0])?, self.carrier(step, sides[1])?];
        let earlier = ends.into_iter().find(|end| *end < own).and_then(|end| step.actors.get(self.carried.at(end)));
        (!earlier.is_some_and(passes_on)).then_some(ends)
    }

    fn add_row(&mut self, carriers: [usize; 2], points: [Vec3; 2], axis: Vec3, kind: RowKind, is_taken: bool) {
        let centre = |side: usize| self.carriers.get(carriers.at(side)).map_or(Vec3::ZERO, |it| it.mobility.centre);
        let arms = [0, 1].map(|side| points.at(side) - self.origin - centre(side));
        _ = self.rows.push(Row { carriers, arms, axis, kind, is_taken });
    }

    /// Lets a joint hold a node of the member whose episode its pull began.
    fn pin(&mut self, step: &Step, at: usize, ends: [usize; 2]) -> Option<()> {
        let joint = step
            .joints
            .get(at)
            .filter(|it| step.sides(it.sides).is_some_and(|[a, b]| a.is_pushable && b.is_pushable))?;
        [(0usize, 1usize), (1, 0)].into_iter().find_map(|(own, other)| {
            let actor = step.actors.get(joint.sides.at(own))?;
            let (Turn::Member(member), Some(prop)) = (actor.notes.turn, &actor.prop) else { return None };
            prop.record.episode.is_pulled_by(joint.id).then_some(())?;
            let (node, offset) = prop.nearest_node(actor.rigid.local_point(joint.anchors.at(own)));
            let pin = Pin {
                node,
                offset,
                anchor: joint.anchors.at(other) - self.origin,
                axes: joint.slides,
                rope: joint.rope,
            };
            self.links.push(Link::new(member, Partner::Pin(pin), [ends.at(own), ends.at(other)])).ok()?;
            self.sources.push(Source::Joint(at, prop.body.displacements().at(node).into())).ok()
        })
    }
}

/// Whether a point of a cage's frame is on a part that keeps its shape, and lies clear of the cage.
fn is_on_rider(actor: &Actor, point: Vec3) -> bool {
    let Some((Prop { body, .. }, cage)) = actor.prop.as_ref().zip(cage(actor)) else { return false };
    let part = body.part_at(point).and_then(|part| body.asset.part(part));
    let (shape, near) = (&body.asset.shape, SETTINGS.off_cage * cage.scales.edge);
    part.is_some_and(|part| matches!(part.kind(), PartKind::Rigid | PartKind::Elastic))
        && shape.triangles.iter().all(|corners| {
            let corners @ [a, b, c] = shape.corners(body.displacements(), corners, &(point - shape.origin));
            let [u, v, w] = nearest_on_triangle(Vec3::ZERO, corners);
            length(a * u + b * v + c * w) > near
        })
}

/// Whether a member rests on something immovable with such parts alone, as a car does on its wheels.
fn stands_on_riders(step: &Step, pair: &[Contact]) -> bool {
    let mut touches = pair.iter().filter(|contact| contact.gap().is_some()).peekable();
    let Some([a, b]) = touches.peek().and_then(|contact| step.sides(contact.sides)) else { return false };
    let (side, own, other) = if a.is_movable() { (0, a, b) } else { (1, b, a) };
    !other.is_movable() && touches.all(|contact| is_on_rider(own, own.rigid.local_point(contact.on(side).0)))
}
