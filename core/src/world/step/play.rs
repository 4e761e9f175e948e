//! Plays one island through the frame.

use super::actor::{Actor, Turn};
use super::contact::{Contact, Kind};
use super::frame::Step;
use super::island::Island;
use super::outcome::Played;
use super::queue::{Course, Queue};
use crate::base::arena::Arena;
use crate::base::math::{Vec3, sqrt};
use crate::base::rigid::{Isometry, Mobility, Twist, solve};
use crate::cage::group::{Group, MOST_MEMBERS, Member, Obstacle};
use heapless::Vec;

impl Island {
    /// Plays the island of an urged cage, or leaves its members to the queue.
    pub(super) fn play(&mut self, step: &mut Step, seed: usize, queue: &mut Queue) {
        let can_play = self.recruit(step, seed, queue) && self.finish_hits(step);
        if can_play {
            let obstacles = self.build(step, queue);
            self.undo_arrest(step);
            let (played, left) = self.run(step, &obstacles, queue);
            self.conclude(step, queue, &played, left);
        }
        for index in self.members.iter().chain([&seed]) {
            if let Some(actor) = step.actors.get_mut(*index) {
                actor.notes.turn = if can_play { Turn::Played } else { Turn::Refused };
            }
        }
    }

    /// Plays the hits and repairs that the game has given the members, and tells whether the budget was enough.
    fn finish_hits(&self, step: &mut Step) -> bool {
        self.members.iter().all(|index| {
            let Some(Actor { prop: Some(prop), notes, .. }) = step.actors.get_mut(*index) else { return false };
            notes.moved |= prop.body.finish_hits(step.budget, step.scratch);
            !step.budget.is_spent()
        })
    }

    /// Gives back the motion that the engine's last step stopped on a member, as if it were rigid.
    fn undo_arrest(&mut self, step: &Step) {
        if !self.members.iter().any(|index| step.actors.get(*index).is_some_and(|it| it.notes.has_arrested)) {
            return;
        }
        for (carrier, index) in self.carriers.iter_mut().zip(&self.carried).filter(|(it, _)| it.is_movable()) {
            let change = step.actors.get(*index).map_or(Twist::default(), |actor| actor.last_change);
            let change = change * -sqrt(step.settings.exaggeration);
            (carrier.velocity, carrier.gained) = (carrier.velocity + change, carrier.gained + change);
        }
    }

    /// The impulse that an anchored prop can still take, and how it moves once it is loose.
    fn comes_loose(&self, actor: &Actor, contacts: &[Contact], queue: &Queue) -> Option<(f32, Mobility)> {
        let body = &actor.prop.as_ref().filter(|prop| prop.body.is_anchored() && !actor.is_movable())?.body;
        let struck = queue.entries.iter().filter(|entry| entry.closing && entry.colliders.contains(&actor.id));
        let given = struck
            .clone()
            .fold(0.0, |sum, entry| sum + if let Course::Played(given) = entry.course { given } else { 0.0 });
        let touches = contacts.iter().filter(|it| it.kind != Kind::Near && it.colliders.contains(&actor.id));
        let point = struck.map(|entry| entry.crash.point).chain(touches.map(|it| it.point)).next()?;
        let strength = Some(body.anchors_strength(actor.rigid.local_point(point))).filter(|it| it.is_finite())?;
        let (mass, pose) = (body.mass_properties(), actor.rigid.pose_from(self.origin));
        let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| solve(mass.inertia.map(Vec3::from), axis));
        let (centre, inverse_inertia) = (pose.of(mass.centre_of_mass.into()), pose.rotation.of_tensor([x?, y?, z?]));
        Some((strength - given, Mobility { centre, inverse_mass: 1.0 / mass.mass, inverse_inertia }))
    }

    /// Returns what became of each member, and the seconds of the cages' time that the budget did not reach.
    fn run(&mut self, step: &mut Step, obstacles: &[Obstacle], queue: &Queue) -> (Vec<Played, MOST_MEMBERS>, f32) {
        let (mut arena, mut slots) = (Arena::new(step.scratch), [const { None }; MOST_MEMBERS]);
        for actor in step.actors.iter_mut().filter(|actor| matches!(actor.notes.turn, Turn::Member(_))) {
            let comes_loose = self.comes_loose(actor, step.contacts, queue);
            let Actor { rigid, prop, notes, .. } = actor;
            let (Turn::Member(index), Some(prop), Some(carrier)) = (notes.turn, prop, notes.carrier) else { continue };
            let (asset, pose) = (prop.body.asset, rigid.pose_from(self.origin));
            let (Some(cage), Some(slot)) = (asset.method.cage(), slots.get_mut(index)) else { continue };
            let start = Isometry { position: pose.of(asset.shape.origin), ..pose };
            *slot = Member::new(
                (cage, &asset.shape, asset.simd, step.threads.clone()),
                &mut prop.body.state,
                &mut arena,
                (carrier, start),
            );
            slot.iter_mut()
                .for_each(|member| (member.squeezed, member.comes_loose) = (prop.record.episode.squeezed, comes_loose));
        }
        let mut members: Vec<Member, MOST_MEMBERS> = Vec::new();
        slots.iter_mut().map_while(Option::take).for_each(|member| _ = members.push(member));
        let Self { carriers, links, rows, .. } = self;
        let mut group = Group { members: &mut members, obstacles, carriers, links, rows };
        let left = group.play(step.dt / sqrt(step.settings.exaggeration), step.budget);
        let mut played = Vec::new();
        for member in &mut members {
            member.finish();
            let Member { work, moved, squeezed, first_excursion, .. } = *member;
            _ = played.push(Played { work, moved, squeezed, excursions: [first_excursion, member.excursion()] });
        }
        (played, left)
    }
}
