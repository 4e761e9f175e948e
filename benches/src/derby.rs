//! A demolition derby: cars on Rapier's ray-cast wheels drive at each other in a walled arena, on one thread.
//!
//! | Field | Meaning |
//! |---|---|
//! | `crashes` | Impacts that close at 9 km/h or more, and change the speed of a car by 0.5 m/s or more, as a loose door does not |
//! | `shown_in_3_frames` | The share of those in which every car has moved a node by 2 mm, within a metre of the contact, in the frame of the touch or the next two |
//! | `energy_on_cage` | The share of all plastic work that a cage played, and that was no cheap dent |
//! | `worst_frame_ms`, `mean_frame_ms` | The whole of `Props::step_within`, Rapier's step included. The first frame builds Rapier's trees, and is left out |
//! | `rapier_worst_ms`, `rapier_mean_ms` | Rapier's step alone |
//! | `props_worst_ms`, `props_mean_ms` | The rest, which has the budget |
//!
//! Doors, bumpers and wheels come off as bodies. Fragments of glass do not, or Rapier would spend its time on a thousand
//! of them.
//!
//! The derby is played once against the clock, and then again with the same budgets, which gives the same frames. Each
//! frame counts with its fastest take.

use crate::Result;
use crate::bakes::{Model, bake};
use crate::table::Size;
use crumple_core::{Asset, Calibration, Event};
use crumple_rapier::{Props, Timing};
use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::prelude::*;
use serde_json::{Value, json};
use std::f32::consts::TAU;
use std::time::Duration;

const BUDGET: Duration = Duration::from_millis(2);
const TAKES: usize = 4;
/// In m/s: the least closing speed of a crash, the least that it changes a car's, and that at which a driver lifts off.
const CRASH_SPEED: f32 = 2.5;
const LEAST_CHANGE: f32 = 0.5;
const TOP_SPEED: f32 = 14.0;
/// In metres: the move of a node that shows, and how near to the contact it must be.
const VISIBLE: f32 = 0.002;
const NEAR: f32 = 1.0;

struct Car {
    body: RigidBodyHandle,
    prop: ColliderHandle,
    wheels: DynamicRayCastVehicleController,
    /// The frames for which it has been stuck, or if negative, for which it will still back off.
    stuck: i32,
}

impl Car {
    fn new<'a>(world: &mut PhysicsWorld, props: &mut Props<'a>, asset: &'a Asset, pose: Pose) -> Self {
        let body = world.insert_body(RigidBodyBuilder::dynamic().pose(pose).can_sleep(false));
        let prop = props.insert(world, asset, body, ColliderBuilder::default().friction(0.4));
        let Aabb { mins, maxs } = world.colliders[prop].shape().compute_local_aabb();
        let mut wheels = DynamicRayCastVehicleController::new(body);
        wheels.index_forward_axis = 2;
        let tuning = WheelTuning {
            suspension_stiffness: 60.0,
            suspension_compression: 4.0,
            suspension_damping: 4.0,
            friction_slip: 1.0,
            max_suspension_force: 20.0 * asset.mass(),
            ..WheelTuning::default()
        };
        for [x, z] in [[mins.x, maxs.z], [maxs.x, maxs.z], [mins.x, mins.z], [maxs.x, mins.z]] {
            wheels.add_wheel(Vector::new(0.85 * x, mins.y + 0.45, 0.65 * z), -Vector::Y, -Vector::X, 0.3, 0.3, &tuning);
        }
        Self { body, prop, wheels, stuck: 0 }
    }

    /// Steers at a target with 4 m/s², and backs off for a second and a half when it has been stuck for half of one.
    fn drive(&mut self, world: &mut PhysicsWorld, target: Vector) {
        let body = &world.bodies[self.body];
        let (aim, speed) = (body.position().inverse() * target, body.linvel().length());
        self.stuck = match self.stuck {
            30.. => -90,
            frames if frames < 0 || speed < 1.0 => frames + 1,
            _ => 0,
        };
        let gear = if self.stuck < 0 { -1.0 } else { 1.0 };
        let force = if speed < TOP_SPEED { gear * body.mass() } else { 0.0 };
        for (index, wheel) in self.wheels.wheels_mut().iter_mut().enumerate() {
            wheel.engine_force = force;
            wheel.steering = if index < 2 { gear * aim.x.atan2(aim.z).clamp(-0.6, 0.6) } else { 0.0 };
        }
        let (dispatcher, filter) = (world.narrow_phase.query_dispatcher(), QueryFilter::only_fixed());
        let queries =
            world.broad_phase.as_query_pipeline_mut(dispatcher, &mut world.bodies, &mut world.colliders, filter);
        self.wheels.update_vehicle(world.integration_parameters.dt, queries);
    }
}

/// The cars stand in a ring, 7 m apart, and face its middle.
fn arena<'a>(asset: &'a Asset, count: usize) -> (PhysicsWorld, Props<'a>, Vec<Car>) {
    let (mut world, mut props) = (PhysicsWorld::new(), Props::new());
    props.settings.most_fragments = 0;
    let radius = (7.0 * count as f32 / TAU).max(10.0);
    world.insert_collider(ColliderBuilder::cuboid(200.0, 1.0, 200.0).translation(-Vector::Y), None);
    let around = |turns: f32, place: Vector| {
        let rotation = Rotation::from_rotation_y(turns * TAU);
        Pose::from_parts(rotation * place, rotation)
    };
    for side in 0..4 {
        let pose = around(side as f32 / 4.0, Vector::Z * (radius + 6.0));
        world.insert_collider(ColliderBuilder::cuboid(radius + 7.0, 3.0, 1.0).position(pose), None);
    }
    let start = |index: usize| around(index as f32 / count as f32, Vector::new(0.0, 0.15, -radius));
    let cars = (0..count).map(|index| Car::new(&mut world, &mut props, asset, start(index))).collect();
    (world, props, cars)
}

/// One car's part in a crash.
struct Knock {
    /// The frame, and the closing speed, which both cars of a crash are told alike.
    crash: (usize, u32),
    car: usize,
    point: Vector,
    before: Vec<[f32; 3]>,
    is_shown: bool,
}

#[derive(Default)]
struct Take {
    timings: Vec<Timing>,
    calibrations: Vec<Calibration>,
    knocks: Vec<Knock>,
    /// Joules.
    played: f32,
    pressed: f32,
}

/// With the `calibrations` of an earlier take, it has that one's budgets.
fn play(asset: &Asset, count: usize, frames: usize, calibrations: &[Calibration]) -> Result<Take> {
    let ((mut world, mut props, mut cars), mut take) = (arena(asset, count), Take::default());
    let shape =
        |props: &mut Props, car: &Car| props.read(car.prop, |it| it.surface_points().collect()).unwrap_or_default();
    let mut shapes: Vec<Vec<[f32; 3]>> = cars.iter().map(|car| shape(&mut props, car)).collect();
    for frame in 0..frames {
        for index in 0..count {
            // Each picks another rival every four seconds.
            let rival = &cars[(index + 1 + (7 * index + 5 * ((frame + 10 * index) / 240)) % (count - 1)) % count];
            let target = world.bodies[rival.body].translation();
            cars[index].drive(&mut world, target);
        }
        props.calibration = calibrations.get(frame).copied().unwrap_or(props.calibration);
        take.calibrations.push(props.calibration);
        take.timings.push(props.step_within(&mut world, BUDGET, &(), &())?);
        (take.played, take.pressed) = (take.played + props.played_energy(), take.pressed + props.pressed_energy());

        for (index, car) in cars.iter().enumerate() {
            for told in props.events().iter().filter(|told| told.prop == car.prop) {
                if let Event::Contact { point, closing_speed: speed @ CRASH_SPEED.., force, .. } = told.event
                    && force * world.integration_parameters.dt >= LEAST_CHANGE * asset.mass()
                {
                    let (crash, before) = ((frame, speed.to_bits()), shapes[index].clone());
                    take.knocks.push(Knock { crash, car: index, point: point.into(), before, is_shown: false });
                }
            }
            if props.moved().contains(&car.prop) {
                shapes[index] = shape(&mut props, car);
            }
        }
        for knock in take.knocks.iter_mut().filter(|knock| frame < knock.crash.0 + 3) {
            let mut nodes = knock.before.iter().zip(&shapes[knock.car]).map(|(a, b)| [*a, *b].map(Vector::from));
            knock.is_shown |= nodes.any(|[was, is]| was.distance(knock.point) < NEAR && was.distance(is) >= VISIBLE);
        }
    }
    Ok(take)
}

pub fn derby(size: Size) -> Result<Value> {
    let (count, frames, nodes) = size.pick((24, 1200, "1000"), (4, 240, "300"));
    let asset = Asset::load(bake(Model::Car(24_000), &[("nodes", nodes), ("mass", "1100")])?)?;
    let first = play(&asset, count, frames, &[])?;
    let mut takes = vec![first.timings];
    for _ in 1..TAKES {
        let again = play(&asset, count, frames, &first.calibrations)?;
        if (again.played, again.pressed) != (first.played, first.pressed) {
            return Err("the same budgets gave another derby".into());
        }
        takes.push(again.timings);
    }
    let times = |part: fn(&Timing) -> Duration| {
        let fastest = |frame: usize| takes.iter().map(|take| part(&take[frame])).min().unwrap_or_default();
        let all = (1..frames).map(|frame| fastest(frame).as_secs_f64() * 1e3);
        [all.clone().fold(0.0, f64::max), all.sum::<f64>() / (frames - 1) as f64]
    };
    let [whole, rapier, props] = [times(|it| it.props + it.rapier), times(|it| it.rapier), times(|it| it.props)];

    // The last two frames' crashes have not had their three.
    let mut crashes = std::collections::BTreeMap::new();
    for knock in first.knocks.iter().filter(|knock| knock.crash.0 + 3 <= frames) {
        *crashes.entry(knock.crash).or_insert(true) &= knock.is_shown;
    }
    Ok(json!({
        "cars": count,
        "nodes": asset.node_count(),
        "budget_ms": BUDGET.as_secs_f64() * 1e3,
        "crashes": crashes.len(),
        "shown_in_3_frames": crashes.values().filter(|is_shown| **is_shown).count() as f64 / crashes.len().max(1) as f64,
        "energy_on_cage": first.played / (first.played + first.pressed).max(f32::MIN_POSITIVE),
        "absorbed_kj": (first.played + first.pressed) / 1e3,
        "worst_frame_ms": whole[0],
        "mean_frame_ms": whole[1],
        "rapier_worst_ms": rapier[0],
        "rapier_mean_ms": rapier[1],
        "props_worst_ms": props[0],
        "props_mean_ms": props[1],
    }))
}
