//! Does in Rapier what the core's world asks for.

use crate::census::Census;
use crate::hooks::{Plan, push};
use crate::ids;
use crate::pieces::{Pieces, tensor};
use crate::props::PropEvent;
use crumple_core::{Asset, Command};
use rapier3d::prelude::*;

/// Takes the commands of one step, while the core has the props.
pub struct Executor<'e, 'a> {
    pub world: &'e mut PhysicsWorld,
    pub pieces: &'e mut Pieces,
    pub census: &'e mut Census,
    /// In the order of their ids.
    pub assets: &'e [(ColliderHandle, &'a Asset<'a>)],
    /// The body that the next event is about.
    pub spawned: Option<RigidBodyHandle>,
    pub done: Done,
}

/// What the commands leave for later.
#[derive(Default)]
pub struct Done {
    pub plan: Plan,
    pub hulls: Vec<(ColliderHandle, usize, Vec<[f32; 3]>)>,
    pub watched: Vec<(ColliderHandle, bool)>,
    pub moved: Vec<ColliderHandle>,
    pub scratched: Vec<ColliderHandle>,
    pub events: Vec<PropEvent>,
    pub is_unanchored: bool,
}

/// The rigid body that an id stands for.
fn body_of(world: &PhysicsWorld, id: u64) -> Option<RigidBodyHandle> {
    ids::bare_body(id).or_else(|| world.colliders.get(ids::collider(id))?.parent())
}

impl Executor<'_, '_> {
    pub fn obey(&mut self, command: Command) {
        let (world, done) = (&mut *self.world, &mut self.done);
        let place = |id: u64| self.assets.binary_search_by_key(&id, |(prop, _)| ids::of_collider(*prop));
        let prop_of = |id: u64| place(id).ok().map(|index| self.assets[index]);
        match command {
            Command::Watch { collider, surroundings, .. } => done.watched.push((ids::collider(collider), surroundings)),
            Command::Ignore { colliders, touching, .. } => _ = done.plan.ignored.insert(colliders, touching),
            Command::Bounce { colliders, scale, .. } => _ = done.plan.bounces.insert(colliders, scale),
            Command::Release { joint, collider, shift, .. } => {
                let (handle, prop) = (ids::joint(joint), &world.colliders[ids::collider(collider)]);
                let Some(joint) = world.impulse_joints.get_mut(handle, true) else { return };
                let is_first = Some(joint.body1()) == prop.parent();
                let frame = if is_first { &mut joint.data.local_frame1 } else { &mut joint.data.local_frame2 };
                frame.translation +=
                    prop.position_wrt_parent().map_or(Rotation::IDENTITY, |it| it.rotation) * Vector::from(shift);
                joint.data.set_enabled(false);
                done.plan.released.push(handle);
            }
            Command::Push { collider, before, after, .. } => {
                if let Some(body) = body_of(world, collider).filter(|&body| world.bodies[body].is_dynamic()) {
                    push(&mut world.bodies[body], &before);
                    done.plan.pushes.push((body, after));
                }
            }
            Command::Mass { collider, mass, .. } => {
                let collider = &mut world.colliders[ids::collider(collider)];
                collider.set_mass_properties(tensor(mass.mass, mass.centre_of_mass, mass.inertia));
                if let Some(body) = collider.parent() {
                    world.bodies[body].recompute_mass_properties_from_colliders(&world.colliders);
                }
            }
            Command::Spawn { collider, piece, velocity, hinge, .. } => {
                let Some(prop) = prop_of(collider) else { return };
                let (body, collider) = self.pieces.release(world, prop, &piece, &velocity, hinge);
                self.census.add(body, collider);
                self.spawned = Some(body);
            }
            Command::Despawn { collider, part, .. } => {
                if let Some((prop, asset)) = prop_of(collider) {
                    done.plan.despawned.extend(self.pieces.take_back(prop, asset, part));
                }
            }
            Command::Hull { collider, index, points, .. } => {
                done.hulls.push((ids::collider(collider), index, points.to_vec()))
            }
            Command::Unanchor { collider, .. } => {
                if let Some(body) = body_of(world, collider) {
                    world.bodies[body].set_body_type(RigidBodyType::Dynamic, true);
                    world.bodies[body].recompute_mass_properties_from_colliders(&world.colliders);
                }
                done.is_unanchored = true;
            }
            Command::Moved { collider, .. } => done.moved.push(ids::collider(collider)),
            Command::Scratched { collider, .. } => done.scratched.push(ids::collider(collider)),
            Command::Event { collider, event, .. } => {
                done.events.push(PropEvent { prop: ids::collider(collider), event, piece: self.spawned.take() });
            }
            _ => {}
        }
    }
}
