//! Finds the scrapes of the last step, and the forces that a prop may not carry.

use crate::census::{Changes, Motion};
use crate::describe::{self, parent};
use crate::report::{Report, Scene};
use crate::tuning::TUNING;
use crate::{joints, touch};
use crumple_core::World;
use rapier3d::prelude::*;

/// Bodies at rest take turns to have their contacts read.
#[derive(Default)]
pub struct Loads {
    steps: u32,
    /// The indices of those whose contacts overloaded a prop in the last step, in order. They are read in every step.
    strained: Vec<u32>,
}

impl Loads {
    /// Adds the contacts that scrape a prop, and the surroundings of each prop that may be overloaded.
    pub fn find(
        &mut self,
        scene @ Scene { world, props, .. }: Scene,
        core: &World,
        (awake, changes): (&[Motion], &Changes),
        report: &mut Report,
    ) {
        let (settings, dt) = (&core.settings, world.integration_parameters.dt.max(1e-6));
        let mut overloaded = Vec::new();
        let (still, mut changes) = (TUNING.still * settings.least_speed, changes.0.iter().peekable());
        let strained = std::mem::take(&mut self.strained);
        self.steps = self.steps.wrapping_add(1);
        for motion in awake {
            let index = motion.body.into_raw_parts().0;
            while changes.next_if(|change| change.body.into_raw_parts().0 < index).is_some() {}
            let is_jolted =
                changes.peek().is_none_or(|change| change.body != motion.body || change.exceeds(still, still));
            let has_turn = self.steps.wrapping_add(index).is_multiple_of(TUNING.resting_steps);
            if !(is_jolted || has_turn || motion.exceeds(still, still) || strained.binary_search(&index).is_ok()) {
                continue;
            }
            let (body, before) = (&world.bodies[motion.body], overloaded.len());
            let stirs = motion.exceeds(0.25 * settings.least_speed, 0.25 * settings.least_speed);
            for pair in body.colliders().iter().flat_map(|&collider| world.narrow_phase.contact_pairs_with(collider)) {
                let sides = [pair.collider1, pair.collider2].map(|collider| props.get(collider));
                let force = if pair.has_any_active_contact() && sides.iter().any(Option::is_some) {
                    pair.total_impulse() * (settings.exaggeration / dt)
                } else {
                    continue;
                };
                for prop in sides.into_iter().flatten() {
                    let local = || {
                        world.colliders.get(prop.collider).map_or(Vector::ZERO, |it| it.rotation().inverse() * force)
                    };
                    // The force's size alone nearly always settles it.
                    overloaded
                        .extend((prop.is_overloaded(force) && prop.is_overloaded(local())).then_some(prop.collider));
                }
                if stirs && slides(world, pair, settings.least_speed) {
                    report.add_touches(world, pair);
                }
            }
            self.strained.extend((overloaded.len() > before).then_some(index));
        }
        for (_, joint) in world.impulse_joints.iter().filter(|(_, joint)| joint.data.is_enabled()) {
            let ends = [joint.body1(), joint.body2()].map(|end| &world.bodies[end]);
            let force = Vector::X * joints::force(world, joint) * settings.exaggeration;
            let may_snap = joints::rope(&joint.data).is_some()
                && ends[0].linvel().distance(ends[1].linvel()) > settings.least_speed;
            let pulled = ends.iter().flat_map(|end| end.colliders()).filter_map(|&collider| props.get(collider));
            if ends.iter().any(|end| !end.is_fixed() && !end.is_sleeping()) {
                overloaded
                    .extend(pulled.filter(|prop| may_snap || prop.is_overloaded(force)).map(|prop| prop.collider));
            }
        }
        for prop in overloaded.into_iter().filter(|&prop| touch::is_solid(world, prop)) {
            report.add_neighbours(scene, prop, settings.least_speed + describe::speed(world, prop));
        }
    }
}

/// Whether a pair presses, and moves at more than `least_speed` where it does.
fn slides(world: &PhysicsWorld, pair: &ContactPair, least_speed: f32) -> bool {
    let [Some(a), Some(b)] = [pair.collider1, pair.collider2].map(|it| world.colliders.get(it)) else { return false };
    let velocity = |side, point| parent(world, side).map_or(Vector::ZERO, |body| body.velocity_at_point(point));
    let mut touches = pair.solver_manifolds().iter().flat_map(|manifold| touch::solved(manifold, [a, b]));
    touches.any(|(touch, impulse)| {
        impulse > 0.0 && velocity(a, touch.point).distance(velocity(b, touch.point)) > least_speed
    })
}
