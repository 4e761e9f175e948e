//! Drag on what moves, and the weight and wind on what is anchored.

use crate::census::Motion;
use crate::prop::Prop;
use crate::tuning::TUNING;
use crumple_core::{Error, Load};
use rapier3d::prelude::*;

/// Newtons for each m/s of a flow past a collider.
fn resistance(collider: &Collider, flow: Vector) -> f32 {
    let sides = collider.shape().compute_local_aabb().extents();
    let areas = Vector::new(sides.y * sides.z, sides.z * sides.x, sides.x * sides.y);
    let coefficient = if collider.shape().as_ball().is_some() { TUNING.ball_drag } else { TUNING.bluff_drag };
    0.5 * TUNING.air_density * coefficient * (areas * (collider.rotation().inverse() * flow)).length()
}

/// Drags every awake body for one step. The drag is implicit, so that a splinter never outruns the wind.
pub fn blow(world: &mut PhysicsWorld, awake: &[Motion], wind: Vector) {
    let dt = world.integration_parameters.dt;
    for motion in awake {
        let Some(body) = world.bodies.get_mut(motion.body).filter(|body| body.is_dynamic()) else { continue };
        let flow = wind - body.linvel();
        let colliders = body.colliders().iter().map(|&collider| &world.colliders[collider]);
        let solid = colliders.filter(|collider| collider.is_enabled() && !collider.is_sensor());
        let grip = dt * solid.map(|collider| resistance(collider, flow)).sum::<f32>();
        if grip > 0.0 && grip.is_finite() {
            body.apply_impulse(flow * (grip * body.mass() / (grip + body.mass())), false);
        }
    }
}

/// Tells an anchored prop of the weather, and returns it if it took it. One that was baked without
/// loads does not.
pub fn load(prop: &mut Prop, world: &PhysicsWorld, gravity: Vector, wind: Option<Vector>) -> Option<ColliderHandle> {
    (prop.asset.is_anchored() && !prop.frozen).then_some(())?;
    set_loads(prop, &prop.loads.clone(), world, (gravity, wind)).ok().map(|()| prop.collider)
}

/// Sets the game's loads, with an anchored prop's weight and wind. A free prop falls and drifts with those.
pub fn set_loads(
    prop: &mut Prop,
    own: &[Load],
    world: &PhysicsWorld,
    (gravity, wind): (Vector, Option<Vector>),
) -> Result<(), Error> {
    let collider = world.colliders.get(prop.collider).ok_or(Error::InvalidArgument)?;
    let is_anchored = prop.body().is_anchored();
    let local = |vector: Vector| (collider.rotation().inverse() * vector).into();
    let drag = wind
        .map(|wind| Load::Spread { region: [[-1e9; 3], [1e9; 3]], force: local(wind * resistance(collider, wind)) });
    let weight = (gravity != Vector::ZERO).then(|| Load::Gravity(local(gravity)));
    let weather = weight.into_iter().chain(drag).filter(|_| is_anchored);
    let loads: Vec<_> = weather.chain(own.iter().copied()).collect();
    prop.body().set_loads(&loads)
}
