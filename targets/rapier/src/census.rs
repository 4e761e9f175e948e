//! What Rapier does not tell of its bodies: which are new to its broad phase, which are awake, and what a step did to them.

use rapier3d::prelude::*;

/// For each index, the generation of what was enabled there, plus one.
#[derive(Default)]
pub struct Census {
    bodies: Vec<u32>,
    colliders: Vec<u32>,
}

fn note(known: &mut Vec<u32>, (index, generation): (u32, u32), is_enabled: bool) -> bool {
    let (index, now) = (index as usize, if is_enabled { generation.wrapping_add(1) } else { 0 });
    if known.len() <= index {
        known.resize(index + 1, 0);
    }
    std::mem::replace(&mut known[index], now) != now && is_enabled
}

impl Census {
    /// Tells whether anything is enabled that was not when it was last taken, and lists the bodies that can move in the
    /// coming step. One that the game has just woken is not yet among the islands' own.
    pub fn take(&mut self, world: &PhysicsWorld, awake: &mut Vec<Motion>) -> bool {
        let mut grown = false;
        awake.clear();
        for (handle, body) in world.bodies.iter() {
            grown |= note(&mut self.bodies, handle.into_raw_parts(), body.is_enabled());
            if body.is_enabled() && !body.is_fixed() && !body.is_sleeping() {
                awake.push(Motion::of(handle, body));
            }
        }
        for (handle, collider) in world.colliders.iter() {
            grown |= note(&mut self.colliders, handle.into_raw_parts(), collider.is_enabled());
        }
        grown
    }

    /// Notes a collider and its body that are added just before a step.
    pub fn add(&mut self, body: RigidBodyHandle, collider: ColliderHandle) {
        note(&mut self.bodies, body.into_raw_parts(), true);
        note(&mut self.colliders, collider.into_raw_parts(), true);
    }
}

/// A body's velocity and spin, or a change of them.
#[derive(Clone, Copy)]
pub struct Motion {
    pub body: RigidBodyHandle,
    pub velocity: Vector,
    pub spin: Vector,
}

impl Motion {
    pub fn of(handle: RigidBodyHandle, body: &RigidBody) -> Self {
        Self { body: handle, velocity: body.linvel(), spin: body.angvel() }
    }

    /// In m/s and rad/s.
    pub fn exceeds(&self, speed: f32, spin: f32) -> bool {
        self.velocity.length_squared() > speed * speed || self.spin.length_squared() > spin * spin
    }
}

/// What Rapier's last step added to each body that was awake, in the order of their indices.
#[derive(Default)]
pub struct Changes(pub Vec<Motion>);

impl Changes {
    /// Of the `awake` bodies, some have been `pushed` since they were listed.
    pub fn before_step(
        &mut self,
        world: &PhysicsWorld,
        awake: Vec<Motion>,
        pushed: impl Iterator<Item = RigidBodyHandle>,
    ) {
        self.0 = awake;
        for handle in pushed {
            if let Some(index) = self.find(handle) {
                self.0[index] = Motion::of(handle, &world.bodies[handle]);
            }
        }
    }

    pub fn after_step(&mut self, world: &PhysicsWorld) {
        for Motion { body, velocity, spin } in &mut self.0 {
            let body = &world.bodies[*body];
            (*velocity, *spin) = (body.linvel() - *velocity, body.angvel() - *spin);
        }
    }

    fn find(&self, body: RigidBodyHandle) -> Option<usize> {
        self.0.binary_search_by_key(&body.into_raw_parts(), |it| it.body.into_raw_parts()).ok()
    }

    pub fn of(&self, body: RigidBodyHandle) -> [Vector; 2] {
        self.find(body)
            .map(|index| [self.0[index].velocity, self.0[index].spin])
            .filter(|change| change.iter().all(|it| it.is_finite()))
            .unwrap_or_default()
    }
}
