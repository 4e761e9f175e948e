//! One of the engine's colliders, for one frame.

use super::record::{Playing, Record};
use crate::base::arena::{Arena, claim};
use crate::base::math::{Vec3, all_finite};
use crate::base::rigid::Twist;
use crate::cage::Slice;
use crate::world::{ProxyShape, Rigid};
use crate::{Asset, Body, Budget, Collider, Error, Hit, Refit};

/// A collider that takes part in a frame: a prop, or something that it may meet.
pub struct Actor<'a> {
    pub(super) id: u64,
    /// The rigid body, if other colliders may share it.
    pub(super) body: Option<u64>,
    pub(super) rigid: Rigid,
    pub(super) acceleration: Vec3,
    pub(super) last_change: Twist,
    pub(super) shapes: &'a [Collider<'a>],
    pub(super) skin: f32,
    pub(super) priority: f32,
    pub(super) is_pushable: bool,
    pub(super) prop: Option<Prop<'a>>,
    pub(super) notes: Notes,
}

pub(super) struct Prop<'a> {
    pub body: Body<'a>,
    pub record: &'a mut Record,
    pub fit: &'a mut [u8],
}

/// What the stages of one step tell each other of an actor.
#[derive(Clone, Copy, Default)]
pub(super) struct Notes {
    /// Whether a crash in the queue explains what the engine's last step did to it.
    pub is_struck: bool,
    /// The joules of what would damage it in this frame, by which it is ranked. Zero if nothing would.
    pub urge: f32,
    /// Whether that is an impact, whose steps are short.
    pub is_fast: bool,
    /// Whether the engine has stopped something on it that it could not have.
    pub has_arrested: bool,
    pub turn: Turn,
    /// Its carrier in the island that is being played.
    pub carrier: Option<usize>,
    /// Whether the engine has been told to make it dynamic.
    pub is_loose: bool,
    pub moved: bool,
    pub scratched: bool,
    pub watch: bool,
    pub needs_surroundings: bool,
    /// The hit that its cage is about to be given, and whether the one that it plays makes way.
    pub claim: Playing,
    pub is_hastened: bool,
    /// The next piece of its own work, while that waits for a share of the budget.
    pub slice: Option<Slice>,
    pub task: Option<Task>,
    /// The units that its task took, and whether those were all that it had.
    pub spent: u64,
    pub is_cut_short: bool,
    /// Its plastic work before the step, and the joules of its cheap dents: all of them, and the last.
    pub absorbed: f32,
    pub pressed: f32,
    pub last_pressed: f32,
    /// If parts have left it or come back, the momentum that they took, against its own motion.
    pub lost: Option<Vec3>,
    pub fitting: Fitting,
}

/// Where a prop's collider stands in a step.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Fitting {
    /// There is no budget for it.
    #[default]
    Late,
    Due,
    Done(Refit),
}

/// Work on one prop alone.
#[derive(Clone, Copy)]
pub(super) enum Task {
    /// A dent at once.
    Press(Hit),
    /// Ends the hit that its cage plays.
    Hasten,
    /// By so many seconds.
    Advance(f32, Budget),
}

/// Where a prop stands with the islands of a frame.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Turn {
    #[default]
    Open,
    /// It is this member of the island that is being played.
    Member(usize),
    Played,
    /// The queue takes its crashes.
    Refused,
}

impl<'a> Actor<'a> {
    /// A collider with the engine's own `id`, as it is before the step. Fails if a number is not finite.
    pub fn new(id: u64, rigid: Rigid) -> Result<Self, Error> {
        let (body, acceleration, last_change, notes) = Default::default();
        let actor = Self {
            id,
            body,
            rigid,
            acceleration,
            last_change,
            shapes: &[],
            skin: 0.0,
            priority: 1.0,
            is_pushable: true,
            prop: None,
            notes,
        };
        if rigid.is_sound() { Ok(actor) } else { Err(Error::InvalidArgument) }
    }

    /// Makes it a prop that dents. `record` is what the world remembers of it: [`Asset::actor_bytes`] long or longer,
    /// on a four-byte boundary, and all zeros at first.
    pub fn with_prop(self, body: &'a mut Body<'_>, record: &'a mut [u8]) -> Result<Self, Error> {
        let (asset, needed) = (body.asset, body.asset.actor_bytes());
        let (record, fit) = Record::lay_out(asset, &mut Arena::new(claim(record, needed)?));
        let prop = Prop { body: body.reborrow(), record: record.ok_or(Error::ShortMemory { needed })?, fit };
        Ok(Self { prop: Some(prop), rigid: self.rigid.with_asset(asset), ..self })
    }

    /// Keeps a prop's shape whatever it meets. A dent that has begun is finished.
    #[must_use]
    pub fn frozen(mut self) -> Self {
        self.rigid.toughness = None;
        self
    }

    /// Sets what it presses into a prop: convex pieces or triangles, each placed in this collider's frame. Without
    /// any, the engine stops it at once. A queued crash presses its [`Rigid::with_proxy_shape`], or by default what is
    /// most like its only shape.
    #[must_use]
    pub fn with_shapes(self, shapes: &'a [Collider<'a>]) -> Self {
        let is_flat = self.rigid.proxy_shape == ProxyShape::Plane;
        let proxy = if let [only] = shapes { ProxyShape::of(only).filter(|_| is_flat) } else { None };
        Self { shapes, rigid: proxy.map_or(self.rigid, |proxy| self.rigid.with_proxy_shape(proxy)), ..self }
    }

    /// Names its rigid body, which other colliders may share.
    #[must_use]
    pub fn with_body(self, body: u64) -> Self {
        Self { body: Some(body), ..self }
    }

    /// Sets what gravity and other lasting forces give it, in m/s².
    #[must_use]
    pub fn with_acceleration(self, acceleration: [f32; 3]) -> Self {
        Self { acceleration: acceleration.into(), ..self }
    }

    /// Sets what the engine's last step added to its velocity (m/s) and its spin (rad/s). If that step stopped it on a
    /// prop that could not have, such as a slow ram on a drum, it then gets its motion back.
    #[must_use]
    pub fn with_last_change(self, velocity: [f32; 3], spin: [f32; 3]) -> Self {
        Self { last_change: Twist { linear: velocity.into(), angular: spin.into() }, ..self }
    }

    /// Sets the metres by which the engine keeps others off it: 0 or more.
    #[must_use]
    pub fn with_skin(self, skin: f32) -> Self {
        Self { skin, ..self }
    }

    /// Sets how much a prop's crashes matter when the budget cannot play them all: 0 or more, by default 1. It
    /// multiplies their energy in the ranking. Raise it for the player's car, and lower it away from the camera.
    #[must_use]
    pub fn with_priority(self, priority: f32) -> Self {
        Self { priority, ..self }
    }

    /// Says that the engine cannot follow a [`Command::Push`](crate::Command::Push) for it, as for a link of an
    /// articulation. The engine then keeps all of its contacts.
    #[must_use]
    pub fn without_pushes(self) -> Self {
        Self { is_pushable: false, ..self }
    }

    /// Whether a lasting `force`, in newtons and in its own frame, may be more than the prop with this `record` carries.
    /// If so, tell the world of the prop and its surroundings.
    pub fn is_overloaded(record: &[u8], force: [f32; 3]) -> bool {
        let record = record.get(..size_of::<Record>()).and_then(|bytes| bytemuck::try_from_bytes::<Record>(bytes).ok());
        record.is_some_and(|record| !record.carries(force.into()))
    }

    pub(super) fn is_sound(&self) -> bool {
        all_finite(
            [self.acceleration, self.last_change.linear, self.last_change.angular].map(<[f32; 3]>::from).as_flattened(),
        ) && (0.0..=1e7).contains(&self.skin)
            && (0.0..=f32::MAX).contains(&self.priority)
            && self.shapes.iter().all(Collider::is_sound)
    }

    pub(super) fn is_movable(&self) -> bool {
        self.rigid.inverse_mass > 0.0
    }

    /// Its body, if it is a prop that is not frozen.
    pub(super) fn yielding(&self) -> Option<&Prop<'a>> {
        self.prop.as_ref().filter(|_| self.rigid.toughness.is_some())
    }

    /// Whether an island can still step it.
    pub(super) fn can_join(&self) -> bool {
        let is_cage = self.yielding().is_some_and(|prop| prop.body.asset.method.cage().is_some());
        is_cage && self.is_pushable && self.notes.turn == Turn::Open
    }

    /// Whether an island can press it into a cage.
    pub(super) fn can_press(&self) -> bool {
        self.is_pushable && !self.shapes.is_empty()
    }

    pub(super) fn shares_body(&self, other: &Self) -> bool {
        self.id == other.id || (self.body.is_some() && self.body == other.body)
    }
}

impl Asset<'_> {
    /// Bytes of the record that a [`World`](crate::World) keeps for each prop.
    pub fn actor_bytes(&self) -> usize {
        let mut arena = Arena::measure();
        Record::lay_out(self, &mut arena);
        arena.used()
    }

    /// Bytes of a [`World`](crate::World)'s scratch that a body takes while it is played together with others.
    pub fn member_bytes(&self) -> usize {
        self.method.cage().map_or(0, |cage| cage.member_bytes())
    }
}
