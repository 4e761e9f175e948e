//! Tells the engine what an island has done, and decides which of its cages go on.

use super::actor::Actor;
use super::command::{Command, VelocityChange};
use super::contact::pairs;
use super::frame::{Step, both};
use super::island::{Island, MOST_CARRIERS, Source};
use super::queue::{Course, Entry, Queue};
use super::record::Episode;
use super::triage::{Meeting, bodies};
use crate::base::index::CheckedIndex;
use crate::base::math::{Vec3, length, max, sqrt, unit};
use crate::base::rigid::{Isometry, Twist};
use crate::cage::group::{Carrier, Group, Link, Partner};
use crate::world::Crash;
use crate::world::settings::SETTINGS;
use bytemuck::Zeroable;

/// What a frame did to a member.
#[derive(Clone, Copy)]
pub(super) struct Played {
    pub work: f32,

    /// Before the frame, and after it.
    pub excursions: [f32; 2],
    pub squeezed: u32,
    pub moved: bool,
}

/// The pushes of a pair in one frame, in the world's frame as it was at the start.
#[derive(Clone, Copy, Default)]
struct Pressed {
    /// On the second.
    impulse: Vec3,
    moment: Vec3,
    total: f32,
}

impl Island {
    pub(super) fn conclude(&mut self, step: &mut Step, queue: &mut Queue, played: &[Played], left: f32) {
        let faster = sqrt(step.settings.exaggeration);
        for (index, played) in self.members.iter().zip(played) {
            let Some(Actor { prop: Some(prop), notes, .. }) = step.actors.get_mut(*index) else { continue };
            notes.moved |= played.moved;
            (prop.record.episode.is_fast, prop.record.episode.squeezed) = (0, played.squeezed);
        }
        let contacts = core::mem::take(&mut step.contacts);
        for (first, pair) in pairs(contacts).filter(|(first, _)| self.sources.contains(&Source::Pair(first.sides))) {
            if let Some(crash) = step.strongest(pair, queue) {
                queue.add(Entry::new(first.colliders, crash, true, Course::Played(0.0)));
            }
            let pressed = self.pressed(step, first.sides, faster);
            (step.emit)(Command::Ignore { colliders: first.colliders, touching: pressed.total > 0.0 });
            report(step, queue, first.sides, pressed);
            if self.links_of(first.sides).any(|link| link.has_let_go) {
                let_through(step, queue, first.sides, pressed);
            }
        }
        for contact in contacts.iter_mut().filter(|it| self.sources.contains(&Source::Pair(it.sides))) {
            contact.arrival = self.arrival(step, contact.sides);
        }
        step.contacts = contacts;
        self.release_joints(step, faster);
        self.tear_loose(step);
        for (index, played) in self.members.iter().zip(played) {
            step.actors
                .get_mut(*index)
                .into_iter()
                .for_each(|actor| go_on(actor, played, left > 0.0, queue, step.number));
        }
        if left > 0.0 {
            self.wait(left);
        }
        self.push(step, faster);
    }

    fn links_of(&self, sides: [usize; 2]) -> impl Iterator<Item = &Link> {
        self.links
            .iter()
            .zip(&self.sources)
            .filter(move |(_, source)| **source == Source::Pair(sides))
            .map(|(link, _)| link)
    }

    fn pressed(&self, step: &Step, sides: [usize; 2], faster: f32) -> Pressed {
        self.links_of(sides).fold(Pressed::default(), |sum, Link { member, pressure, .. }| {
            let index = self.members.at(*member);
            let Some(Actor { rigid, prop: Some(prop), .. }) =
                step.actors.get(index).filter(|_| pressure.impulse > 1e-18)
            else {
                return sum;
            };
            let (push, total) = (rigid.world_vector(pressure.push) / faster, pressure.impulse / faster);
            let point = rigid.world_point(pressure.moment / pressure.impulse + prop.body.asset.shape.origin);
            let impulse = sum.impulse + if index == sides[1] { push } else { -push };
            Pressed { impulse, moment: sum.moment + point * total, total: sum.total + total }
        })
    }

    /// Where the second of two actors ends up, in the frame of the first.
    fn arrival(&self, step: &Step, sides: [usize; 2]) -> Option<Isometry> {
        let pose =
            |it: &Actor| Some(self.carriers.get(it.notes.carrier?)?.motion.after(&it.rigid.pose_from(self.origin)));
        let [a, b] = step.sides(sides)?;
        Some(pose(a)?.inverse().after(&pose(b)?))
    }

    fn release_joints(&self, step: &mut Step, faster: f32) {
        for (link, source) in self.links.iter().zip(&self.sources) {
            let (Partner::Pin(pin), Source::Joint(at, before)) = (link.partner, *source) else { continue };
            let (Some(actor), Some(joint)) = (step.actors.get_mut(self.members.at(link.member)), step.joints.get(at))
            else {
                continue;
            };
            let Some(prop) = &mut actor.prop else { continue };
            let shift = (Vec3::from(prop.body.displacements().at(pin.node)) - before).into();
            prop.record.episode.bear(Vec3::X * (length(link.pressure.push) * faster / step.dt));
            (step.emit)(Command::Release { joint: joint.id, collider: actor.id, shift });
        }
    }

    /// The members whose carriers have come loose need a dynamic body before they can be pushed.
    fn tear_loose(&self, step: &mut Step) {
        for index in &self.members {
            let Some(actor) = step.actors.get_mut(*index).filter(|actor| !actor.is_movable()) else { continue };
            let carrier = actor.notes.carrier.and_then(|it| self.carriers.get(it)).filter(|it| it.is_movable());
            if let Some(prop) = actor.prop.as_mut().filter(|_| carrier.is_some()) {
                prop.body.load_anchors(Vec3::ZERO, f32::MAX);
                actor.rigid.centre = actor.rigid.world_point(prop.body.mass_properties().centre_of_mass.into());
                actor.notes.is_loose = true;
                (step.emit)(Command::Unanchor { collider: actor.id });
            }
        }
    }

    /// The budget has run out, so for the seconds that are `left` the bodies that press keep their places among each
    /// other. They go on with their own speeds in the next frame.
    fn wait(&mut self, left: f32) {
        let mut presses = [false; MOST_CARRIERS];
        for link in self.links.iter().filter(|link| link.pressure.impulse > 0.0) {
            presses.put_if_present(link.carrier, true);
            presses.put_if_present(link.own_carrier, true);
        }
        let pressing = || self.carriers.iter().zip(presses).filter(|(_, presses)| *presses).map(|(it, _)| it);
        let bed = pressing().filter(|it| !it.is_movable()).map(|it| it.velocity.linear);
        let bed = bed.reduce(|a, b| if b.squared() < a.squared() { b } else { a });
        let (momentum, mass) =
            pressing().filter(|it| it.is_movable()).fold((Vec3::ZERO, 1e-18), |(momentum, mass), it| {
                (momentum + it.velocity.linear / it.mobility.inverse_mass, mass + 1.0 / it.mobility.inverse_mass)
            });
        for (carrier, presses) in self.carriers.iter_mut().zip(presses) {
            let mut wanted = carrier.gained;
            if presses {
                let fall = if bed.is_some() { carrier.acceleration * left } else { Vec3::ZERO };
                wanted = wanted + Twist { linear: bed.unwrap_or(momentum / mass) - fall * 0.5, angular: Vec3::ZERO }
                    - carrier.velocity;
                carrier.gained.linear -= fall;
            }
            carrier.gained_shift = carrier.gained_shift + wanted * left;
        }
    }

    /// The engine moves a body by its velocity at the start of a step, so it gets the mean of the frame first.
    fn push(&mut self, step: &mut Step, faster: f32) {
        let mean = |carrier: &Carrier| carrier.gained_shift * (1.0 / step.dt);
        let befores = self.as_held(mean);
        let afters = self.as_held(|carrier| carrier.gained * (1.0 / faster) - mean(carrier));
        let changes = self.carriers.iter().zip(&self.carried).zip(befores.into_iter().zip(afters));
        for ((carrier, index), (before, after)) in changes.filter(|((carrier, _), _)| carrier.is_movable()) {
            let Some(actor) = step.actors.get(*index).filter(|actor| actor.is_pushable) else { continue };
            // Its frame has moved against its mass, and the engine knows only the frame.
            let linear = carrier.motion.of(actor.rigid.centre - self.origin) - carrier.mobility.centre;
            let slip = if carrier.reframed == Vec3::ZERO {
                Twist::default()
            } else {
                Twist { linear, angular: carrier.reframed }
            };
            let [before, after] = [before + slip * (1.0 / step.dt), after - slip * (1.0 / step.dt)];
            let is_finite = (before.dot(&before) + after.dot(&after)).is_finite();
            if is_finite && (before, after) != Default::default() {
                let [before, after] = [before, after].map(VelocityChange::of);
                (step.emit)(Command::Push { collider: actor.id, before, after });
            }
        }
    }

    /// Some change of each carrier's velocity, once the contacts and joints between them have passed it on.
    fn as_held(&mut self, change: impl Fn(&Carrier) -> Twist) -> [Twist; MOST_CARRIERS] {
        let Self { carriers, rows, .. } = self;
        carriers.iter_mut().for_each(|it| it.velocity = if it.is_movable() { change(it) } else { Twist::default() });
        rows.iter_mut().for_each(|row| row.is_taken = false);
        Group { members: &mut [], obstacles: &[], carriers, links: &mut [], rows }.settle_rows();
        let mut changes = [Twist::default(); MOST_CARRIERS];
        changes.iter_mut().zip(&*carriers).for_each(|(change, carrier)| *change = carrier.velocity);
        changes
    }
}

/// Gives the events of a pair that an island has played, and loads its props.
fn report(step: &mut Step, queue: &mut Queue, sides: [usize; 2], pressed: Pressed) {
    let (Some([a, b]), Some(normal)) = (both(step.actors, sides), unit(pressed.impulse)) else { return };
    let (colliders, impulse) = ([a.id, b.id], length(pressed.impulse));
    let meeting = Meeting { point: pressed.moment / pressed.total, normal, force: impulse / step.dt };
    let [closing, sliding] = meeting.speeds([&a.rigid, &b.rigid]);
    let entry = queue.entries.iter_mut().find(|entry| entry.closing && entry.colliders == colliders);
    let mut so_far = impulse;
    match entry {
        Some(Entry { course: Course::Played(given), crash, .. }) if *given == 0.0 => {
            crash.meeting(meeting.force).announce(colliders, crash.sides.each_ref(), bodies([a, b]), step.emit);
            *given = impulse;
        }
        entry => {
            if let Some(Entry { course: Course::Played(given), .. }) = entry {
                *given += impulse;
                so_far = *given;
            }
            if sliding > step.settings.least_speed {
                meeting.announce(colliders, [&a.rigid, &b.rigid], bodies([a, b]), step.emit);
            }
        }
    }
    let is_fast = max(closing.abs(), sliding) > step.settings.least_speed;
    for ((index, other), outward) in sides.into_iter().zip([colliders[1], colliders[0]]).zip([normal, -normal]) {
        let Some(Actor { rigid, prop: Some(prop), .. }) = step.actors.get_mut(index) else { continue };
        if rigid.toughness.is_some() {
            prop.body.load_anchors(rigid.local_point(meeting.point), so_far);
            prop.record.seat(other, rigid.local_point(meeting.point), rigid.local_vector(outward));
            prop.record.episode.is_fast |= u32::from(is_fast);
            prop.record.episode.bear(rigid.local_vector(normal) * (meeting.force * step.settings.exaggeration));
        }
    }
}

/// Has the engine ignore a pair until the one has passed through the other.
fn let_through(step: &Step, queue: &mut Queue, sides: [usize; 2], pressed: Pressed) {
    let Some([a, b]) = step.sides(sides) else { return };
    let Ok(mut crash) = Crash::new([a.rigid, b.rigid], (pressed.moment / pressed.total).into(), pressed.impulse.into())
    else {
        return;
    };
    crash.layers.done = 2;
    let colliders = [a.id, b.id];
    queue.entries.iter_mut().filter(|entry| entry.colliders == colliders).for_each(|entry| entry.closing = false);
    queue.add(Entry::new(colliders, crash, true, Course::Felled));
}

impl Episode {
    fn bear(&mut self, force: Vec3) {
        if force.squared() > Vec3::from(self.force).squared() {
            self.force = force.into();
        }
    }
}

/// Keeps a member's episode going while it gives way, and otherwise notes what it has been seen to carry.
fn go_on(actor: &mut Actor, played: &Played, is_cut_short: bool, queue: &Queue, step: u32) {
    let is_movable = actor.is_movable();
    let Actor { id, prop: Some(prop), notes, .. } = actor else { return };
    let (asset, episode) = (prop.body.asset, &mut prop.record.episode);
    let quiet = asset.method.cage().map_or(0.0, |cage| cage.least_contact_energy());
    let [before, excursion] = played.excursions;
    (episode.work, episode.excursion) =
        (episode.work + played.work, if episode.is_on() { episode.excursion } else { before });
    // Less work than its load does over the least move is the noise of walls that rub.
    let least_move = SETTINGS.least_move * asset.shape.size;
    let least_work = max(max(quiet, SETTINGS.least_work * episode.work), length(episode.force.into()) * least_move);
    let gives = played.work > least_work || excursion > episode.excursion + least_move;
    let is_new = !episode.is_on() && notes.urge > 0.0;
    let is_struck =
        queue.entries.iter().any(|it| it.closing && it.course != Course::Felled && it.colliders.contains(id));
    // Something drags along a prop that cannot get out of its way.
    let is_dragged = !is_movable && episode.is_fast != 0;
    if gives || is_new || is_struck || is_dragged || (is_cut_short && episode.is_on()) {
        (episode.frames_left, episode.excursion) = (SETTINGS.quiet_frames, max(episode.excursion, excursion));
        (episode.force, episode.is_fast) = ([0.0; 3], episode.is_fast | u32::from(is_struck));
    } else if episode.frames_left > 1 {
        episode.frames_left -= 1;
    } else {
        // An engine reports more than the load where its hulls overlap. If nothing came of that, it is carried too.
        if episode.work <= max(quiet, length(episode.force.into()) * SETTINGS.probe_depth * asset.shape.size) {
            episode.bear(episode.cause.into());
        }
        let force = Vec3::from(episode.force) * SETTINGS.proof_margin;
        *episode = Episode::zeroed();
        if length(force) > prop.record.least_load {
            prop.record.loaded_at = step;
        }
        prop.record.prove(force, prop.body.absorbed());
    }
}
