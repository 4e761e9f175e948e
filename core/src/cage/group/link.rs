//! The contacts between a member's surface and one other thing, and the sweep that keeps them apart.

use super::carrier::Carrier;
use super::member::Stepper;
use crate::base::index::CheckedIndex;
use crate::base::math::{Vec3, flush, length, max, min};
use crate::base::rigid::{Isometry, Rotation, Twist};
use crate::cage::contact::rebase;
use crate::cage::pass::vector;
use crate::cage::workspace::Contact;
use core::ops::Range;
use nalgebra::{Matrix6, Vector6};

/// What a member's surface meets.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Partner {
    /// The shapes of an obstacle, by its index.
    Obstacle(usize),
    /// The nodes of another member, by its index.
    Member(usize),
    Pin(Pin),
}

/// A joint that holds one node. Its vectors are in the group's frame, at the start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin {
    pub node: u16,
    /// From the node to the joint's anchor on the member, in the solver's frame.
    pub offset: Vec3,
    /// The anchor on the other body.
    pub anchor: Vec3,
    /// Along which the two cannot slide. Zero for one that is free.
    pub axes: [Vec3; 3],
    /// How far apart the anchors can get.
    pub rope: Option<f32>,
}

/// The pushes of a frame, along their normals and in the solver's frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pressure {
    /// The sum of their sizes, in N s.
    pub impulse: f32,
    /// Their sum on the member, and the sum of their points times their sizes.
    pub push: Vec3,
    pub moment: Vec3,
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub member: usize,
    pub partner: Partner,
    /// The member's carrier, and the partner's.
    pub own_carrier: usize,
    pub carrier: usize,
    pub friction: f32,
    /// Metres by which the two stand off.
    pub skin: f32,
    /// Whether the member's carrier and the partner's give way to it. One that dominates the other does not.
    pub moves: [bool; 2],
    /// Whether neither can move, so that the engine has never kept them apart.
    pub is_built_in: bool,
    /// Whether the partner has overdrawn the member, and now passes through it.
    pub has_let_go: bool,
    pub pressure: Pressure,
    /// What it has pushed the member by in this burst, and the joules that this took from the rigid motion.
    pub(super) push: Vec3,
    pub(super) work: f32,
    /// The last step of this burst in which it pushed, counted from one.
    pub(super) pushed_at: u32,
    /// Its contacts in the member's buffer.
    pub(super) contacts: Range<usize>,
    /// The member's axes, at `pivot` of the solver's frame.
    frame: Isometry,
    pivot: Vec3,
    /// From the partner's frame to the member's.
    turn: Rotation,
    /// The rigid velocity of the member against the partner, for each unit of impulse between them.
    mobility: Matrix6<f32>,
}

fn column(Twist { linear, angular }: Twist) -> Vector6<f32> {
    Vector6::new(linear.x, linear.y, linear.z, angular.x, angular.y, angular.z)
}

#[inline(always)]
fn times(matrix: &Matrix6<f32>, twist: &Twist) -> Twist {
    let [[x, y, z, a, b, c]] = (matrix * column(*twist)).data.0;
    Twist { linear: Vec3::new(x, y, z), angular: Vec3::new(a, b, c) }
}

/// The two sides of a link during a burst.
pub(super) struct Sides<'r, 's, 'a> {
    pub own: &'r mut Stepper<'s, 'a>,
    pub other: Option<&'r mut Stepper<'s, 'a>>,
    pub carriers: &'r mut [Carrier],
}

impl Sides<'_, '_, '_> {
    /// Some twist of the member's frame, less that of the partner's, at the group's origin.
    #[inline(always)]
    fn relative(&self, link: &Link, of: impl Fn(&Carrier) -> Twist) -> Twist {
        let of = |carrier: Option<&Carrier>| carrier.map_or(Twist::default(), |it| it.at_origin(&of(it)));
        let own = of(self.carriers.get(self.own.carrier)) + of(Some(self.own.ghost));
        own - of(self.carriers.get(link.carrier)) - of(self.other.as_ref().map(|it| &*it.ghost))
    }

    /// The speed that an impulse on the member, and its opposite on the partner, make between them.
    fn answer(&self, link: &Link, impulse: &Twist) -> Twist {
        let of = |carrier: Option<&Carrier>, moves: bool| {
            carrier.filter(|_| moves).map_or(Twist::default(), |it| it.at_origin(&it.answer(impulse)))
        };
        of(self.carriers.get(self.own.carrier), link.moves[0])
            + of(Some(self.own.ghost), true)
            + of(self.carriers.get(link.carrier), link.moves[1])
            + of(self.other.as_ref().map(|it| &*it.ghost), true)
    }

    fn take(&mut self, link: &Link, impulse: Twist) {
        let (dt, opposite) = (self.own.steps.nodes.dt, impulse * -1.0);
        let [own, other] = link.moves;
        for (index, moves, impulse) in [(self.own.carrier, own, &impulse), (link.carrier, other, &opposite)] {
            if let Some(carrier) = self.carriers.get_mut(index).filter(|_| moves) {
                carrier.take(impulse, dt, true);
            }
        }
        self.own.ghost.take(&impulse, dt, false);
        if let Some(other) = &mut self.other {
            other.ghost.take(&opposite, dt, false);
        }
    }

    /// Where a contact is on the member.
    #[inline(always)]
    fn point(&self, Contact { corners: [a, b, c], weights: [u, v, w], .. }: &Contact) -> Vec3 {
        let place = |node: u16| self.own.steps.shape.point(node) + vector(self.own.steps.nodes.x.at(node));
        place(*a) * *u + place(*b) * *v + place(*c) * *w
    }

    /// The displacement or the velocity of a contact's point, less that of the partner's node.
    #[inline(always)]
    fn apart(&self, link: &Link, contact: &Contact, velocity: bool) -> Vec3 {
        let field = |stepper: &'_ Stepper, node: u16| {
            vector(if velocity { stepper.steps.nodes.velocity.at(node) } else { stepper.steps.nodes.x.at(node) })
        };
        let ([a, b, c], [u, v, w]) = (contact.corners, contact.weights);
        let own = field(self.own, a) * u + field(self.own, b) * v + field(self.own, c) * w;
        self.other.as_ref().map_or(own, |other| own - link.turn.of(field(other, contact.other)))
    }
}

/// The rigid motion of a member against its partner through one sweep, in the link's frame.
struct Relative {
    shift: Twist,
    velocity: Twist,
    impulse: Twist,
}

impl Link {
    pub(crate) fn new(member: usize, partner: Partner, [own_carrier, carrier]: [usize; 2]) -> Self {
        Self {
            member,
            own_carrier,
            partner,
            carrier,
            friction: 0.0,
            skin: 0.0,
            moves: [true; 2],
            is_built_in: false,
            has_let_go: false,
            pressure: Pressure::default(),
            push: Vec3::ZERO,
            work: 0.0,
            pushed_at: 0,
            contacts: 0..0,
            frame: Isometry::IDENTITY,
            pivot: Vec3::ZERO,
            turn: Isometry::IDENTITY.rotation,
            mobility: Matrix6::zeros(),
        }
    }

    /// Sets the frames of a burst: the member's `pose`, a `pivot` near its contacts, and the partner's rotation.
    pub(super) fn place(&mut self, pose: &Isometry, pivot: Vec3, partner: Rotation) {
        (self.frame, self.pivot) = (Isometry { position: pose.of(pivot), ..*pose }, pivot);
        self.pushed_at = 0;
        (self.turn, self.push, self.work) = (pose.rotation.inverse().after(partner), Vec3::ZERO, 0.0);
    }

    /// Readies its contacts for a burst in which an overlap shrinks by `undone` metres at most.
    pub(super) fn begin(&mut self, sides: &mut Sides, undone: f32) {
        let units = [Vec3::X, Vec3::Y, Vec3::Z];
        let forces = units.map(|linear| Twist { linear, angular: Vec3::ZERO });
        let torques = units.map(|angular| Twist { linear: Vec3::ZERO, angular });
        let mut mobility = Matrix6::zeros();
        for (slot, unit) in mobility.data.0.iter_mut().zip(forces.iter().chain(&torques)) {
            [*slot] = column(self.frame.local_motion(&sides.answer(self, &self.frame.outer_impulse(unit)))).data.0;
        }
        self.mobility = mobility;
        for index in self.contacts.clone() {
            let mut contact = sides.own.linked.at(index);
            let offset = sides.apart(self, &contact, false);
            rebase(&mut contact, offset, undone);
            sides.own.linked.put(index, contact);
        }
    }

    /// One sweep after a `step`, which is a `share` of the way into the burst.
    pub(super) fn sweep(&mut self, sides: &mut Sides, step: u32, share: f32) {
        let shift = self.frame.local_motion(&sides.relative(self, |it| it.shift));
        let velocity = self.frame.local_motion(&sides.relative(self, |it| it.velocity));
        let mut rigid = Relative { shift, velocity, impulse: Twist::default() };
        for index in self.contacts.clone() {
            let mut contact = sides.own.linked.at(index);
            let point = sides.point(&contact) - self.pivot;
            let apart = sides.apart(self, &contact, false) + rigid.shift.at(point);
            let depth = contact.overlap.abs() * share - (contact.gap + apart.dot(&contact.normal.into()));
            if depth > 0.0 {
                self.press(sides, &mut rigid, (&contact, point), depth);
                contact.mark_pushed();
                sides.own.linked.put(index, contact);
            }
        }
        if rigid.impulse != Twist::default() {
            let carried = |sides: &Sides| {
                let of = |index| {
                    sides.carriers.get(index).map_or(Twist::default(), |it: &Carrier| it.at_origin(&it.velocity))
                };
                of(sides.own.carrier) - of(self.carrier)
            };
            let (impulse, before) = (self.frame.outer_impulse(&rigid.impulse), carried(sides));
            sides.take(self, impulse);
            self.pushed_at = step;
            self.work -= 0.5 * impulse.dot(&(before + carried(sides)));
        }
    }

    /// Ends a burst of so many `seconds`. Each contact's `overlap` becomes the metres that it has slid, if it has pushed.
    pub(super) fn end(&self, sides: &mut Sides, seconds: f32) {
        let velocity = self.frame.local_motion(&sides.relative(self, |it| it.velocity));
        for index in self.contacts.clone() {
            let contact = sides.own.linked.at(index);
            let (point, normal) = (sides.point(&contact) - self.pivot, Vec3::from(contact.normal));

            let slide = sides.apart(self, &contact, true) + velocity.at(point);
            let slid = if contact.has_pushed() && self.friction > 0.0 {
                length(slide - normal * slide.dot(&normal)) * seconds
            } else {
                0.0
            };
            sides.own.linked.put(index, Contact { overlap: flush(slid), ..contact });
        }
    }

    #[inline(always)]
    fn press(&mut self, sides: &mut Sides, rigid: &mut Relative, (contact, point): (&Contact, Vec3), depth: f32) {
        let (normal, dt) = (Vec3::from(contact.normal), sides.own.steps.nodes.dt);
        let of_other = sides.other.as_ref().map_or(0.0, |other| other.steps.nodes.inverse_masses.at(contact.other));
        let of_nodes = sides.own.steps.nodes.least_mobility(contact) + of_other;
        let push = |sides: &mut Sides, rigid: &mut Relative, way: Vec3, wanted: f32, most: f32| {
            let unit = Twist::impulse(point, way);
            let answer = times(&self.mobility, &unit);
            let mobility = of_nodes + unit.dot(&answer);
            let impulse = if mobility > 1e-18 { flush(min(wanted / mobility, most)) } else { 0.0 };
            sides.own.steps.nodes.push(contact, way * impulse);
            if let Some(other) = &mut sides.other {
                other.steps.nodes.push_node(contact.other, self.turn.inverse().of(way * -impulse));
            }
            (rigid.velocity, rigid.shift) = (rigid.velocity + answer * impulse, rigid.shift + answer * (impulse * dt));
            rigid.impulse = rigid.impulse + unit * impulse;
            impulse
        };
        let pressed = push(sides, rigid, normal, depth / dt, f32::MAX);
        if self.friction > 0.0 {
            let slide = sides.apart(self, contact, true) + rigid.velocity.at(point);
            let slide = slide - normal * slide.dot(&normal);
            push(sides, rigid, slide / -max(length(slide), 1e-12), length(slide), self.friction * pressed);
        }
        let Pressure { impulse, push, moment } = self.pressure;
        let (impulse, moment) = (impulse + pressed, moment + (point + self.pivot) * pressed);
        (self.pressure, self.push) =
            (Pressure { impulse, push: push + normal * pressed, moment }, self.push + normal * pressed);
    }
}
