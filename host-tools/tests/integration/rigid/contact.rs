//! Contact that lasts, props that give way, and the events of a touch.

use super::*;
use crumple::internal::road_sign;
use crumple_core::Event;

fn wall(yard: &mut Yard, x: f32) -> ColliderHandle {
    yard.world.insert_collider(ColliderBuilder::cuboid(0.5, 5.0, 5.0).translation(Vector::X * (x - 0.5)), None)
}

/// A block whose face is at `x`, on its way along -x.
fn ram(yard: &mut Yard, x: f32, mass: f32, speed: f32) -> ColliderHandle {
    let body = flying([x + 0.5, 0.45, 0.0], [-speed, 0.0, 0.0]).lock_rotations().can_sleep(false);
    yard.world.insert(body, ColliderBuilder::cuboid(0.5, 1.5, 1.5).mass(mass)).1
}

#[test]
fn a_slow_ram_spends_itself_on_one_drum_or_on_two_in_a_row() {
    for count in [1u8, 2] {
        let mut yard = Yard::space();
        wall(&mut yard, -0.302);
        let drums: Vec<_> = (0..count).map(|i| yard.drum([0.604 * f32::from(i), 0.0, 0.0], [0.0; 3])).collect();
        let ram = ram(&mut yard, 0.604 * f32::from(count) - 0.25, 20_000.0, 0.6);
        yard.run(200);
        let shares: Vec<_> = drums.iter().map(|&drum| yard.absorbed(drum) / 3600.0).collect();
        within("the share of its energy in the drums", shares.iter().sum(), 0.6..=1.02);
        assert!(shares.iter().all(|share| *share > 0.15), "{shares:?}");
        within("its speed at the end", yard.body(ram).linvel().x, -0.02..=0.2);
    }
}

#[test]
fn a_weight_sinks_into_a_drum_only_past_what_it_carries() {
    for (asset, mass, sinks) in
        [(&*ASSET, 20.0, false), (&*ASSET, 1500.0, true), (&*BAKED_ASSET, 20.0, false), (&*BAKED_ASSET, 4000.0, true)]
    {
        let mut yard = Yard::earth();
        let drum = yard.add(asset, flying([0.0; 3], [0.0; 3]));
        let upright = LockedAxes::ROTATION_LOCKED | LockedAxes::TRANSLATION_LOCKED_X | LockedAxes::TRANSLATION_LOCKED_Z;
        let (weight, _) = yard
            .world
            .insert(flying([0.0, 1.05, 0.0], [0.0; 3]).locked_axes(upright), ColliderBuilder::ball(0.15).mass(mass));
        yard.run(240);
        let (dent, fall) =
            (yard.props.read(drum, |body| body.dent()).unwrap(), 1.05 - yard.world.bodies[weight].translation().y);
        if sinks {
            assert!(dent > 0.02 && fall > 0.5 * dent, "{:?}: it fell {fall} m into a dent of {dent} m", asset.solver());
            assert!(yard.absorbed(drum) < 1.05 * mass * 9.81 * fall.max(dent), "{:?}", asset.solver());
        } else {
            assert_eq!((dent, yard.absorbed(drum)), (0.0, 0.0));
        }
    }
}

#[test]
fn a_load_that_a_drum_has_been_seen_to_carry_wakes_it_no_more() {
    let mut yard = Yard::earth();
    let drum = yard.drum([0.0; 3], [0.0; 3]);
    yard.world
        .insert(flying([0.0, 1.0, 0.0], [0.0; 3]).can_sleep(false), ColliderBuilder::cuboid(0.1, 0.1, 0.1).mass(120.0));
    yard.run(300);
    let (hash, mut budget) = (yard.hash(drum), Budget::new(u64::MAX / 2));
    (0..600).for_each(|_| yard.props.step(&mut yard.world, &mut budget).unwrap());
    assert_eq!((yard.hash(drum), budget.left()), (hash, u64::MAX / 2));
}

#[test]
fn a_heavy_body_is_slowed_over_its_crush() {
    let mut yard = Yard::space();
    wall(&mut yard, -0.302);
    yard.drum([0.0; 3], [0.0; 3]);
    let (ram, mut speeds) = (ram(&mut yard, 0.4, 1000.0, 4.0), vec![4.0]);
    for _ in 0..30 {
        yard.run(1);
        speeds.push(-yard.body(ram).linvel().x);
    }
    let slowing = speeds.array_windows().filter(|[before, after]| before - after > 0.1).count();
    assert!(slowing >= 5 && speeds[30] < 0.0, "{speeds:?}");
}

fn sign(anchor: &str) -> Prop {
    let mut settings = Settings::for_mesh("sign");
    let fixed = format!("[{{ box = [[-1, -0.01, -1], [1, 0.02, 1]]{anchor} }}]");
    for (key, value) in [("nodes", "300"), ("thickness", "2 mm"), ("refine", "false"), ("fixed", &fixed)] {
        settings.set(key, value).unwrap();
    }
    Prop::new(bake_source(road_sign(600), &settings, &Quiet).unwrap()).unwrap()
}

/// A car's block, 0.3 m clear of the ground, drives along -x through a sign. Returns the speed that it is left with.
fn mow(yard: &mut Yard, budget: Budget) -> f32 {
    let body = flying([1.6, 0.6, 0.0], [-20.0, 0.0, 0.0]).gravity_scale(0.0).lock_rotations();
    let (car, _) = yard.world.insert(body, ColliderBuilder::cuboid(1.0, 0.3, 0.8).mass(1200.0));
    (0..120).for_each(|_| yard.props.step(&mut yard.world, &mut budget.clone()).unwrap());
    -yard.world.bodies[car].linvel().x
}

#[test]
fn a_post_falls_on_the_ground_and_the_car_drives_on() {
    let sign = sign("");
    for budget in [Budget::unlimited(), Budget::new(2_000_000), Budget::new(50_000)] {
        let (asset, mut yard) = (sign.asset(), Yard::earth());
        let sign = yard.add(&asset, RigidBodyBuilder::fixed());
        within("the car's speed", mow(&mut yard, budget), 14.0..=19.99);
        assert!(yard.absorbed(sign) > 1000.0 && yard.body(sign).is_fixed());
        // The least budget leaves it to the cheap dent.
        if budget != Budget::new(2_000_000) {
            let bounds = yard.world.colliders[sign].compute_aabb();
            assert!(bounds.maxs.y < 1.2 && bounds.mins.y > -0.05, "{budget:?}: {bounds:?}");
        }
    }
}

#[test]
fn an_anchor_tears_out_and_the_sign_flies_with_the_cars_momentum() {
    let sign = sign(", breaks_at = 60");
    for budget in [Budget::unlimited(), Budget::new(2_000_000)] {
        let (asset, mut yard) = (sign.asset(), Yard::space());
        let sign = yard.add(&asset, RigidBodyBuilder::fixed());
        within("the car's speed", mow(&mut yard, budget), 19.0..=19.99);
        assert!(yard.body(sign).is_dynamic() && yard.body(sign).linvel().x < -2.0);
        within("the momentum that the anchor took", yard.momentum().x + 24_000.0, -1.0..=120.0);
    }
}

#[test]
fn a_pull_on_a_joint_bends_a_post_and_the_weight_follows() {
    let sign = sign("");
    for (mass, bends) in [(5.0, false), (400.0, true)] {
        let (asset, mut yard) = (sign.asset(), Yard::space());
        yard.world.gravity = Vector::X * 9.81;
        let sign = yard.add(&asset, RigidBodyBuilder::fixed());
        let (weight, _) = yard.world.insert(flying([1.0, 1.2, 0.0], [0.0; 3]), ColliderBuilder::ball(0.1).mass(mass));
        let rope = RopeJointBuilder::new(0.97).local_anchor1(Vector::new(0.03, 1.2, 0.0));
        let joint = yard.world.insert_impulse_joint(yard.handle(sign), weight, rope);
        yard.run(40);
        let (joint, place) =
            (&yard.world.impulse_joints.get(joint).unwrap().data, yard.world.bodies[weight].translation());
        within("the rope's length", joint.local_anchor1().distance(place), 0.5..=1.0);
        assert!(joint.is_enabled());
        assert_eq!((place.x > 1.3, yard.absorbed(sign) > 100.0), (bends, bends), "{mass} kg is at {place}");
    }
}

#[test]
fn a_rope_that_snaps_taut_bends_a_post() {
    let sign = sign("");
    let (asset, mut yard) = (sign.asset(), Yard::space());
    let sign = yard.add(&asset, RigidBodyBuilder::fixed());
    let (tug, _) = yard.world.insert(flying([0.5, 1.2, 0.0], [3.0, 0.0, 0.0]), ColliderBuilder::ball(0.1).mass(200.0));
    yard.world.insert_impulse_joint(
        yard.handle(sign),
        tug,
        RopeJointBuilder::new(1.0).local_anchor1(Vector::new(0.03, 1.2, 0.0)),
    );
    yard.run(60);
    within("the share of its energy in the post", yard.absorbed(sign) / 900.0, 0.4..=1.02);
}

/// A spike 0.3 m tall on the origin, as four triangles.
fn spike() -> (Vec<Vector>, Vec<[u32; 3]>) {
    let corners = [[0.0, 0.3, 0.0], [-0.2, 0.0, -0.2], [0.2, 0.0, -0.2], [0.2, 0.0, 0.2], [-0.2, 0.0, 0.2]];
    (corners.map(Vector::from).into(), vec![[0, 2, 1], [0, 3, 2], [0, 4, 3], [0, 1, 4]])
}

#[test]
fn every_kind_of_shape_presses_in_as_itself() {
    let (points, triangles) = spike();
    let heights = Array2::new(3, 3, vec![0.0, 0.0, 0.0, 0.0, 0.3, 0.0, 0.0, 0.0, 0.0]);
    let hull = SharedShape::convex_hull(&points).unwrap();
    let aside = (Pose::from_translation(Vector::X * 3.0), SharedShape::ball(1.0));
    for shape in [
        hull.clone(),
        SharedShape::compound(vec![aside, (Pose::IDENTITY, hull)]),
        SharedShape::trimesh(points.clone(), triangles.clone()).unwrap(),
        SharedShape::trimesh(points.clone(), triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()).unwrap(),
        SharedShape::heightfield(heights, Vector::new(0.4, 1.0, 0.4)),
    ] {
        let (kind, mut yard) = (shape.shape_type(), Yard::space());
        yard.world.insert_collider(ColliderBuilder::new(shape), None);
        let drum = yard.drum([0.0, 0.4, 0.0], [0.0, -9.0, 0.0]);
        yard.run(20);
        // A plane would have met the rim, and left the middle alone.
        let underside = |body: &crumple_core::Body| {
            let nodes = body.surface_points().zip(body.displacements()).filter(|(now, moved)| now[1] - moved[1] < 0.01);
            let rises = nodes.map(|([x, _, z], moved)| (x.hypot(z) < 0.15, moved[1]));
            rises.fold(
                [0.0f32; 2],
                |[middle, rim], (is_middle, rise)| {
                    if is_middle { [middle.max(rise), rim] } else { [middle, rim.max(rise)] }
                },
            )
        };
        let [middle, rim] = yard.props.read(drum, underside).unwrap();
        assert!(middle > 0.03 && middle > 1.3 * rim, "{kind:?}: {middle} m in the middle, and {rim} m around it");
        assert!(yard.body(drum).linvel().y > -1.0, "{kind:?}");
    }
}

#[test]
fn twins_get_the_same_dents_in_either_order() {
    let [one, other] = [1.0, -1.0].map(|side: f32| {
        let mut yard = Yard::space();
        let twin = |side: f32| {
            flying([0.6 * side, 0.0, 0.0], [-10.0 * side, 0.0, 0.0])
                .rotation(Vector::Y * side * std::f32::consts::FRAC_PI_2)
        };
        let twins = [side, -side].map(|side| yard.add(&ASSET, twin(side)));
        yard.run(20);
        assert!(yard.momentum().length() < 0.05);
        twins.map(|twin| yard.absorbed(twin))
    });
    for works in [one, other] {
        within("one twin's work over the other's", works[0] / works[1], 0.6..=1.0 / 0.6);
        within("their work over their energy", (works[0] + works[1]) / (ASSET.mass() * 100.0), 0.6..=1.02);
    }
}

#[test]
fn nothing_tunnels_or_gains_energy_at_any_speed_or_budget() {
    for (speed, phase) in [(30.0, 0.0), (30.0, 0.4), (150.0, 0.3), (150.0, 2.1)] {
        for (budget, frozen) in [
            (Budget::unlimited(), false),
            (Budget::new(2_000_000), false),
            (Budget::new(0), false),
            (Budget::unlimited(), true),
        ] {
            let mut yard = Yard::space();
            let drums =
                [yard.drum([0.0; 3], [speed, 0.0, 0.0]), yard.drum([6.0 + phase, 0.0, 0.0], [-speed, 0.0, 0.0])];
            drums.into_iter().for_each(|drum| yard.props.set_frozen(drum, frozen));
            (0..12).for_each(|_| yard.props.step(&mut yard.world, &mut budget.clone()).unwrap());
            let case = format!("{speed} m/s, {phase} m, {budget:?}, frozen: {frozen}");
            assert!(yard.body(drums[0]).linvel().x < 0.3 * speed, "{case}: {}", yard.body(drums[0]).linvel());
            let energy = yard.energy() + yard.absorbed(drums[0]) + yard.absorbed(drums[1]);
            assert!(energy < 1.02 * ASSET.mass() * speed * speed, "{case}: {energy} J");
        }
    }
}

/// The closing speed, the sliding speed, the force and the point of each contact event in so many frames.
fn contacts(yard: &mut Yard, frames: usize, budget: Budget) -> Vec<([f32; 3], Vector)> {
    let mut found = Vec::new();
    for _ in 0..frames {
        yard.props.step(&mut yard.world, &mut budget.clone()).unwrap();
        for event in yard.props.events() {
            if let Event::Contact { point, normal, part, closing_speed, sliding_speed, force, .. } = event.event {
                assert!(part.is_some() && Vector::from(normal).dot(Vector::from(point) - Vector::Y * 0.45) > 0.0);
                found.push(([closing_speed, sliding_speed, force], point.into()));
            }
        }
    }
    found
}

#[test]
fn an_impact_gives_one_event_at_its_first_touch() {
    for (mass, budget) in [(20.0, Budget::unlimited()), (20.0, Budget::new(2_000_000)), (0.01, Budget::unlimited())] {
        let mut yard = Yard::space();
        yard.drum([0.0; 3], [0.0; 3]);
        yard.ball(mass, 12.0);
        let found = contacts(&mut yard, 3, budget);
        let [([closing, sliding, force], point)] = found[..] else { panic!("{mass} kg: {found:?}") };
        assert!(
            (closing - 12.0).abs() < 0.5 && sliding < 3.0 && point.distance(Vector::new(0.3, 0.45, 0.0)) < 0.06,
            "{found:?}"
        );
        within("its force over the one that stops the ball in a frame", force / (mass * 12.0 * 60.0), 0.02..=1.0);
    }
}

#[test]
fn a_scrape_gives_an_event_in_each_frame_and_rest_gives_none() {
    let mut yard = Yard::earth();
    let drum = yard.drum([0.0; 3], [4.0, 0.0, 0.0]);
    yard.body(drum).lock_rotations(true, true);
    let found = contacts(&mut yard, 25, Budget::unlimited());
    assert!(found.len() > 20 && found.iter().all(|([closing, sliding, _], _)| closing.abs() < 0.2 && *sliding > 1.0));
    within("the force over the drum's weight", found[15].0[2] / (ASSET.mass() * 9.81), 0.9..=1.1);
    yard.run(60);
    assert!(contacts(&mut yard, 30, Budget::unlimited()).is_empty());
}
