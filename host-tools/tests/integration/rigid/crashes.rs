//! What a crash does to props, and to the world around them.

use super::*;
use crumple::internal::car;
use crumple_core::{Event, Hit};

/// The plastic work in a drum that is struck by a ball, after `arrange` has had its way.
fn struck(mass: f32, speed: f32, arrange: impl FnOnce(&mut Yard, ColliderHandle)) -> f32 {
    let mut yard = Yard::space();
    let drum = yard.drum([0.0; 3], [0.0; 3]);
    arrange(&mut yard, drum);
    yard.run(2);
    yard.ball(mass, speed);
    yard.run(40);
    yard.absorbed(drum)
}

#[test]
fn a_dent_keeps_momentum_and_takes_the_bounce() {
    for (frozen, bounces) in [(false, false), (true, true)] {
        let mut yard = Yard::space();
        let (drum, ball) = (yard.drum([0.0; 3], [0.0; 3]), yard.ball(20.0, 15.0));
        [drum, ball].into_iter().for_each(|collider| yard.world.colliders[collider].set_restitution(0.9));
        yard.props.set_frozen(drum, frozen);
        yard.run(40);
        assert!(yard.momentum().distance(Vector::X * -300.0) < 0.1);
        within("motion and dent, over the energy before", (yard.energy() + yard.absorbed(drum)) / 2250.0, 0.8..=1.01);
        assert_eq!(yard.body(drum).linvel().x - yard.body(ball).linvel().x < -10.0, bounces);
        assert_eq!(
            (yard.body(ball).soft_ccd_prediction(), yard.world.colliders[drum].active_hooks()),
            Default::default()
        );
    }
}

#[test]
fn a_crash_is_paid_for_once_at_any_rate() {
    let [slow, fast] = [30.0, 240.0].map(|rate| {
        let mut yard = Yard::earth();
        yard.world.integration_parameters.dt = 1.0 / rate;
        let drum = yard.drum([0.0, 0.5, 0.0], [0.0, -15.0, 0.0]);
        yard.run(rate as usize / 2);
        yard.absorbed(drum) / (ASSET.mass() * (0.5 * 15.0 * 15.0 + 0.6 * 9.81))
    });
    within("the share absorbed at 30 Hz", slow, 0.5..=1.02);
    within("240 Hz over 30 Hz", fast / slow, 0.9..=1.1);
}

#[test]
fn what_holds_a_drum_deepens_its_dent() {
    let free = struck(200.0, 3.0, |_, _| {});
    let welded = struck(200.0, 3.0, |yard, drum| {
        let (post, drum) = (yard.world.insert_body(RigidBodyBuilder::fixed()), yard.handle(drum));
        yard.world.insert_impulse_joint(post, drum, FixedJointBuilder::new());
    });
    let backed = struck(200.0, 3.0, |yard, _| {
        yard.world.insert_collider(ColliderBuilder::cuboid(1.0, 5.0, 5.0).translation(Vector::X * -1.3), None);
    });
    within("the work in a free drum", free, 15.0..=75.0);
    within("the work in a welded drum", welded, 450.0..=900.0);
    within("the work in a drum against a wall", backed, 400.0..=900.0);
}

#[test]
fn a_blow_goes_on_to_the_next_drum() {
    // A queued blow is shared out by an estimate, which can count some energy twice. A played one meets the far
    // drum's rims, which hardly yield.
    for (budget, least, most) in [(Budget::unlimited(), 0.0, 1.01), (Budget::new(2_000_000), 20.0, 1.1)] {
        let mut yard = Yard::space();
        let [near, far] = [0.0, -0.598].map(|x| yard.drum([x, 0.0, 0.0], [0.0; 3]));
        yard.ball(50.0, 15.0);
        (0..120).for_each(|_| yard.props.step(&mut yard.world, &mut budget.clone()).unwrap());
        let energies = [yard.absorbed(near), yard.absorbed(far), yard.energy()];
        assert!(energies[0] > energies[1] && energies[1] > least && yard.body(far).linvel().x < -5.0, "{energies:?}");
        assert!(energies.iter().sum::<f32>() < most * 0.5 * 50.0 * 15.0 * 15.0, "{energies:?}");
    }
}

#[test]
fn of_two_drums_the_weaker_takes_more() {
    let thick = bake(&[("thickness", "3 mm")]);
    let (thick, mut yard) = (thick.asset(), Yard::space());
    let weak = yard.drum([-1.0, 0.0, 0.0], [10.0, 0.0, 0.0]);
    let strong = yard.add(&thick, flying([1.0, 0.1, 0.0], [-10.0, 0.0, 0.0]));
    yard.run(1);
    let (momentum, energy) = (yard.momentum(), yard.energy());
    yard.run(40);
    assert!(yard.absorbed(weak) > 2.0 * yard.absorbed(strong) && yard.absorbed(strong) > 0.0);
    assert!(yard.momentum().distance(momentum) < 0.1);
    assert!(yard.energy() + yard.absorbed(weak) + yard.absorbed(strong) < 1.01 * energy);
}

#[test]
fn a_small_budget_serves_the_strongest_first_and_gets_there() {
    let mut yard = Yard::earth();
    let drums = [6.0, 16.0, 10.0].map(|speed| yard.drum([speed, 0.05, 0.0], [0.0, -speed, 0.0]));
    let mut order = Vec::new();
    for _ in 0..60 {
        yard.props.step(&mut yard.world, &mut Budget::new(1)).unwrap();
        let dented = yard.props.events().iter().filter(|event| matches!(event.event, Event::Dented { .. }));
        order.extend(dented.map(|event| event.prop));
    }
    assert_eq!(order[..3], [drums[1], drums[2], drums[0]]);
    assert_eq!(yard.props.backlog(), 0);
}

#[test]
fn a_collider_that_grows_lifts_its_body_gently() {
    let mut yard = Yard::earth();
    let drum = yard.drum([0.0; 3], [0.0; 3]);
    yard.run(30);
    yard.props.edit(drum, |body| {
        crumple_core::internal::skin::impose(body, |[_, y, _]| [[0.0, 0.1 * (y - 0.9) / 0.9, 0.0]; 2]);
    });
    for _ in 0..240 {
        let before = yard.body(drum).translation().y;
        yard.run(1);
        assert!(yard.body(drum).translation().y - before < 0.006 && yard.body(drum).linvel().y < 0.3);
    }
    within("the height at the end", yard.body(drum).translation().y, 0.09..=0.11);
}

#[test]
fn a_hit_from_the_game_reaches_the_collider() {
    let mut yard = Yard::space();
    let drum = yard.drum([0.0; 3], [0.0; 3]);
    yard.props.edit(drum, |body| body.hit(&Hit::wall([0.0, 1.0, 0.0], 30.0))).unwrap().unwrap();
    yard.run(20);
    let height = |yard: &Yard| yard.world.colliders[drum].shape().compute_local_aabb().extents().y;
    assert!(height(&yard) < 0.89);
    yard.props.edit(drum, |body| body.repair(1.0)).unwrap().unwrap();
    yard.run(1);
    within("the repaired height", height(&yard), 0.899..=0.901);
}

static CAR: LazyLock<Prop> = LazyLock::new(|| {
    let mut settings = Settings::for_mesh("car");
    let parts = r#"[{ name = "wheel-*", kind = "rigid" }, { name = "door-*", breaks_at = 100 },
                    { name = "wind*", kind = "glass", breaks_at = 5 }]"#;
    for (key, value) in [("nodes", "200"), ("mass", "1100"), ("refine", "false"), ("part", parts)] {
        settings.set(key, value).unwrap();
    }
    Prop::new(bake_source(car(4000), &settings, &Quiet).unwrap()).unwrap()
});

#[test]
fn cars_that_meet_out_of_line_share_the_damage() {
    let (asset, mut yard) = (CAR.asset(), Yard::space());
    let north = yard.add(&asset, flying([0.4, 0.0, -2.5], [0.0, 0.0, 14.0]));
    let south =
        yard.add(&asset, flying([-0.4, 0.0, 2.5], [0.0, 0.0, -14.0]).rotation(Vector::Y * std::f32::consts::PI));
    yard.run(20);
    within("one car's work over the other's", yard.absorbed(north) / yard.absorbed(south), 0.5..=2.0);
}

#[test]
fn pieces_become_bodies_and_take_their_mass_and_momentum() {
    let (asset, mut yard) = (CAR.asset(), Yard::space());
    let car = yard.add(&asset, flying([0.0; 3], [0.0, 0.0, 3.0]));
    assert!(yard.world.colliders[car].compute_aabb().mins.y < 0.03, "the collider lacks the wheels");
    yard.world.insert(flying([3.0, 0.95, 0.2], [-20.0, 0.0, 3.0]), ColliderBuilder::ball(0.4).mass(300.0));
    yard.run(1);
    let (momentum, energy, mut pieces) = (yard.momentum(), yard.energy(), 0);
    for _ in 0..40 {
        yard.run(1);
        pieces += yard.props.events().iter().filter(|event| event.piece.is_some()).count();
    }
    assert!(pieces > 1 && yard.world.bodies.len() == pieces + 2);
    within("the whole mass", yard.world.bodies.iter().map(|(_, body)| body.mass()).sum(), 1399.9..=1400.1);
    assert!(yard.momentum().distance(momentum) < 1e-3 * momentum.length() && yard.energy() < energy);
}

#[test]
fn wind_bends_an_anchored_prop() {
    let post = bake(&[("fixed", "[{ box = [[-1, -0.01, -1], [1, 0.01, 1]] }]")]);
    let (post, mut yard) = (post.asset(), Yard::space());
    let prop = yard.add(&post, RigidBodyBuilder::fixed().rotation(Vector::Y * std::f32::consts::PI));
    yard.props.settings.wind = Some(Vector::X * 40.0);
    yard.run(60);
    let lean = yard.props.read(prop, |body| body.displacements().iter().map(|moved| moved[0]).sum::<f32>()).unwrap();
    assert!(lean < 0.0, "it leans by {lean} along its own x");
}

#[test]
fn a_ball_that_replaces_another_dents_in_its_first_step() {
    let mut yard = Yard::space();
    let (drum, spent) = (yard.drum([0.0; 3], [0.0; 3]), yard.ball(10.0, 0.0));
    yard.run(5);
    yard.world.remove_body(yard.handle(spent));
    yard.ball(2.0, 60.0);
    yard.run(1);
    assert!(yard.absorbed(drum) > 100.0);
}

#[test]
fn freezing_spares_a_prop_the_crashes_that_still_wait() {
    let mut yard = Yard::earth();
    let drum = yard.drum([0.0, 0.05, 0.0], [0.0, -12.0, 0.0]);
    yard.props.step(&mut yard.world, &mut Budget::new(0)).unwrap();
    assert_eq!(yard.props.backlog(), 1);
    yard.props.set_frozen(drum, true);
    yard.run(30);
    assert_eq!((yard.props.backlog(), yard.absorbed(drum)), (0, 0.0));
}

#[test]
fn the_weather_keeps_the_games_own_loads() {
    let post = bake(&[("fixed", "[{ box = [[-1, -0.01, -1], [1, 0.01, 1]] }]")]);
    let (post, mut yard) = (post.asset(), Yard::space());
    let prop = yard.add(&post, RigidBodyBuilder::fixed());
    let push = crumple_core::Load::Point { at: [0.0, 0.9, 0.3], force: [0.0, 0.0, 500.0] };
    yard.props.set_loads(&yard.world, prop, &[push]).unwrap();
    yard.props.settings.wind = Some(Vector::X * 40.0);
    yard.run(60);
    let lean = yard.props.read(prop, |body| body.displacements().iter().map(|&u| Vector::from(u)).sum::<Vector>());
    assert!(lean.is_some_and(|lean| lean.x > 0.0 && lean.z > 0.1 * lean.x), "{lean:?}");
}

#[test]
fn a_crowd_beyond_the_budget_keeps_its_strongest_crashes() {
    let mut yard = Yard::earth();
    let drums: Vec<_> = (0..200u8)
        .map(|i| yard.drum([2.0 * f32::from(i), 0.05, 0.0], [0.0, -6.0 - f32::from(i) / 20.0, 0.0]))
        .collect();
    yard.props.step(&mut yard.world, &mut Budget::new(2_000_000)).unwrap();
    assert!(yard.props.skipped() > 100 && yard.props.moved().len() >= 8);
    (0..30).for_each(|_| yard.props.step(&mut yard.world, &mut Budget::new(2_000_000)).unwrap());
    assert!(yard.absorbed(drums[199]) > 0.0 && yard.absorbed(drums[0]) == 0.0);
}
