//! Keeps contacts apart after each step, by the least impulse that does (Carpenter, Taylor and Katona's forward
//! increment multipliers, 1991), with Coulomb friction. No spring takes part, so none shortens the step or stores energy.

use super::list::Contacts;
use crate::base::index::CheckedIndex;
use crate::base::math::{Vec3, flush, length, max, min};
use crate::base::rigid::{Mobility, Response, Twist};
use crate::cage::field::Field;
use crate::cage::pass::{padded, vector};
use crate::cage::settings::SETTINGS;
use crate::cage::workspace::Contact;
use crate::collider::Collider;
use crate::shape::Shape;

/// The nodes during a burst.
pub(crate) struct Nodes<'n> {
    pub x: &'n mut Field,
    pub velocity: &'n mut Field,
    pub inverse_masses: &'n [f32],
    pub dt: f32,
}

/// The body's frame during a burst.
///
/// The nodes' masses are scaled, so as a whole they answer an impulse wrongly. The frame moves by the difference, and
/// the body then has its true mass and inertia however much was added.
#[derive(Default)]
pub(crate) struct Frame {
    /// The centre of mass, which is the origin of every twist.
    pub centre: Vec3,
    pub whole: Mobility,
    /// Of the nodes, which is none while some are held.
    pub scaled: Mobility,
    pub response: Response,
}

impl Nodes<'_> {
    #[inline(always)]
    fn blend(field: &Field, Contact { corners: [a, b, c], weights: [u, v, w], .. }: &Contact) -> Vec3 {
        vector(field.at(*a)) * *u + vector(field.at(*b)) * *v + vector(field.at(*c)) * *w
    }

    #[inline(always)]
    fn mobility(&self, contact: &Contact) -> f32 {
        let terms = contact.corners.iter().zip(contact.weights);
        terms.fold(0.0, |sum, (node, weight)| sum + weight * weight * self.inverse_masses.at(*node))
    }

    /// The same, but no less than its [`floor`].
    #[inline(always)]
    pub(crate) fn least_mobility(&self, contact: &Contact) -> f32 {
        max(self.mobility(contact), floor(self, contact))
    }

    #[inline(always)]
    pub(crate) fn push_node(&mut self, node: u16, impulse: Vec3) {
        let gained = impulse * self.inverse_masses.at(node);
        self.velocity.put(node, padded(vector(self.velocity.at(node)) + gained));
        self.x.put(node, padded(vector(self.x.at(node)) + gained * self.dt));
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, contact: &Contact, impulse: Vec3) {
        for (node, weight) in contact.corners.into_iter().zip(contact.weights).filter(|(_, weight)| *weight != 0.0) {
            self.push_node(node, impulse * weight);
        }
    }
}

/// Takes from a gap the part that the nodes' displacements give, and forgives all but `undone` of an overlap.
pub(crate) fn rebase(contact: &mut Contact, offset: Vec3, undone: f32) {
    contact.overlap = min(max(-contact.gap, 0.0), undone).abs();
    contact.gap = max(contact.gap, 0.0) - offset.dot(&contact.normal.into());
}

impl Contacts<'_> {
    /// Readies the contacts for steps from `x`, in which an overlap shrinks by `undone` metres at most.
    pub(crate) fn begin(&mut self, x: &Field, undone: f32) {
        let (colliders, walls) = self.split();
        colliders.iter_mut().for_each(|contact| rebase(contact, Nodes::blend(x, contact), undone));
        walls
            .iter_mut()
            .for_each(|contact| rebase(contact, Nodes::blend(x, contact) - vector(x.at(contact.other)), undone));
    }

    /// One sweep, `time` seconds and a `share` of the way into the burst. Walls come last, so that a
    /// collider cannot press one through another.
    pub(crate) fn solve(
        &mut self,
        shape: &Shape,
        nodes: &mut Nodes,
        frame: &mut Frame,
        colliders: &mut [Collider],
        [time, share]: [f32; 2],
    ) {
        for contact in self.split().0 {
            let Some(collider) = colliders.get_mut(usize::from(contact.other)) else { continue };
            let (moved, [a, b, c], [u, v, w]) = (Nodes::blend(nodes.x, contact), contact.corners, contact.weights);
            let point = shape.point(a) * u + shape.point(b) * v + shape.point(c) * w + moved - frame.centre;
            let shift = frame.response.shift - collider.local.response.shift - collider.local.drift * time;
            let depth =
                contact.overlap.abs() * share - (contact.gap + (moved + shift.at(point)).dot(&contact.normal.into()));
            if depth > 0.0 {
                press(contact, point, depth, nodes, frame, collider);
                contact.mark_pushed();
            }
        }
        self.part_walls(nodes, share);
    }

    /// One sweep over the contacts between walls.
    #[inline(always)]
    pub(crate) fn part_walls(&mut self, nodes: &mut Nodes, share: f32) {
        for contact in self.split().1 {
            let apart = Nodes::blend(nodes.x, contact) - vector(nodes.x.at(contact.other));
            let depth = contact.overlap * share - (contact.gap + apart.dot(&contact.normal.into()));
            if depth > 0.0 {
                part(contact, depth, nodes);
            }
        }
    }
}

/// A point that a held node carries nearly all of would throw the other corners: it needs this share of their mobility.
const LEAST_MOBILITY: f32 = 0.1;

fn floor(nodes: &Nodes, contact: &Contact) -> f32 {
    LEAST_MOBILITY * contact.corners.iter().fold(0.0, |sum, node| sum + nodes.inverse_masses.at(*node)) / 3.0
}

#[inline(always)]
fn press(contact: &Contact, point: Vec3, depth: f32, nodes: &mut Nodes, frame: &mut Frame, collider: &mut Collider) {
    let (own, local, normal) = (nodes.least_mobility(contact), &mut collider.local, Vec3::from(contact.normal));
    let (mut way, mut wanted, mut most) = (normal, depth / nodes.dt, f32::MAX);
    // Along the normal, and then against the slide.
    for _ in 0..2 {
        let unit = Twist::impulse(point, way);
        let (of_frame, of_collider) =
            (frame.whole.answer(&unit) - frame.scaled.answer(&unit), local.mobility.answer(&unit));
        let mobility = own + unit.dot(&(of_frame + of_collider));
        if mobility <= 1e-18 {
            return;
        }
        let impulse = flush(min(wanted / mobility, most));
        nodes.push(contact, way * impulse);
        frame.response.take(unit * impulse, of_frame * impulse, nodes.dt);
        local.response.take(unit * -impulse, of_collider * -impulse, nodes.dt);
        if most < f32::MAX {
            return;
        }
        local.pushed = (local.pushed.0 + point * impulse, local.pushed.1 + impulse);
        let rigid = frame.response.velocity - local.response.velocity - local.drift;
        let slide = Nodes::blend(nodes.velocity, contact) + rigid.at(point);
        let slide = slide - normal * slide.dot(&normal);
        (wanted, most) = (length(slide), min(collider.friction, 10.0) * impulse);
        if wanted < 1e-12 || most == 0.0 {
            return;
        }
        way = slide / -wanted;
    }
}

#[inline(always)]
fn part(contact: &Contact, depth: f32, nodes: &mut Nodes) {
    let mobility = max(nodes.mobility(contact) + nodes.inverse_masses.at(contact.other), floor(nodes, contact));
    if mobility <= 1e-18 {
        return;
    }
    let (normal, speed) = (Vec3::from(contact.normal), depth / nodes.dt);
    let slide = Nodes::blend(nodes.velocity, contact) - vector(nodes.velocity.at(contact.other));
    let slide = slide - normal * slide.dot(&normal);
    let grip = min(SETTINGS.wall_friction * speed / (length(slide) + 1e-12), 1.0);
    let impulse = (normal * speed - slide * grip) / mobility;
    nodes.push(contact, impulse);
    nodes.push_node(contact.other, -impulse);
}
