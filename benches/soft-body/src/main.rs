//! Plays each trial that it reads.

use cpu_time::ThreadTime;
use crumple_soft_body::{Ball, Frame, Trial};
use rapier3d::prelude::*;
use std::error::Error;
use std::io;
use std::time::Duration;

/// The thickness of the shell's contact skin, in metres.
const SKIN: f32 = 0.01;

fn main() -> Result<(), Box<dyn Error>> {
    for line in io::stdin().lines() {
        println!("{}", serde_json::to_string(&play(serde_json::from_str(&line?)?)?)?);
    }
    Ok(())
}

fn play(trial: Trial) -> Result<Vec<Frame>, &'static str> {
    let (mut world, shell) = world(&trial)?;
    let (mut frames, mut spent) = (Vec::new(), Duration::ZERO);
    while frames.len() < trial.frames && spent < trial.patience {
        let start = ThreadTime::now();
        world.step();
        let time = start.elapsed();
        spent += time;
        let positions = world.soft_bodies[shell].particle_positions().map(|point| point.to_array().map(Some)).collect();
        frames.push(Frame { time, positions });
    }
    Ok(frames)
}

fn world(trial: &Trial) -> Result<(PhysicsWorld, SoftBodyHandle), &'static str> {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    let parameters = &mut world.integration_parameters;
    (parameters.dt, parameters.num_solver_iterations) = (trial.dt, trial.scheme.substeps);
    parameters.soft_bodies.max_extra_substeps = 0;
    // Nothing tangles here, so looking for tangles would only cost time.
    let recovery = &mut parameters.soft_bodies.recovery;
    (recovery.inverted_cell_detection, recovery.self_crossing_detection) = (false, false);
    (recovery.cross_body_detection, recovery.overlap_constraints) = (false, false);
    let shell = world.insert_soft_body(shell(trial)?);
    let Ball { point, velocity, mass, radius } = trial.ball;
    let centre = Vector::from(point) - Vector::from(velocity).normalize() * (radius + SKIN);
    let ball = RigidBodyBuilder::dynamic().translation(centre).linvel(velocity.into());
    world.insert(ball, ColliderBuilder::ball(radius).mass(mass));
    Ok((world, shell))
}

fn shell(
    Trial { positions, masses, triangles, scheme, material, .. }: &Trial,
) -> Result<SoftBodyBuilder, &'static str> {
    let material = SoftBodyMaterial {
        edge_plastic_yield: material.yield_strain,
        edge_plastic_creep: f32::INFINITY,
        deformation_damping: material.damping,
        ..SoftBodyMaterial::uniform(SpringCoefficients::new(material.frequency, material.damping_ratio))
    };
    let shell = SoftBodyBuilder::trimesh(positions.iter().copied().map(Vector::from).collect(), triangles.clone())
        .ok_or("the mesh is empty")?
        .shape_matching(false)
        .masses(masses.clone())
        .particle_radius(SKIN)
        .material(material)
        .additional_pgs_iterations(scheme.sweeps);
    match scheme.fem {
        false => Ok(shell),
        #[cfg(feature = "fem")]
        true => Ok(shell.solver(SoftBodySolver::Fem)),
        #[cfg(not(feature = "fem"))]
        true => Err("it was built without the feature `fem`"),
    }
}
