//! Makes the simulation model from a source.

pub mod beams;
mod body;
pub mod boundary;
mod filling;
mod fixed;
mod frame;
mod imperfection;
pub mod mass;
pub mod nearest;
mod outline;
mod paint;
mod remesh;
mod repair;
mod riders;
mod sizing;
mod slivers;
mod solid;
pub mod surface;
#[cfg(test)]
mod tests;
pub mod tet10;
mod tuning;
mod vehicle;
mod wrap;

use crate::model::{MOST_NODES, Model, Point, Section};
use crate::settings::{BodyKind, PartKind};
use crate::source::{FiniteElements, Source};
use crate::{Error, Report, Result, Settings};
use body::Mesher;
use crumple_core::Solver;
use frame::UnitFrame;
use paint::Painter;
use surface::Surface;
use vehicle::Vehicle;

/// `node_kinds` and `wheels` have one entry for each of the scene's nodes.
pub fn build(
    source: &Source,
    settings: &Settings,
    node_kinds: &[PartKind],
    wheels: &[bool],
    report: &dyn Report,
) -> Result<Model> {
    let frame = UnitFrame::around(source.bounds());
    let clamps: Vec<_> = settings.fixed.iter().map(|fixed| frame.region(&fixed.region)).collect();
    let rides = riders::find(&source.mesh, node_kinds, frame, &clamps);
    let painter = Painter::new(source, settings, node_kinds, &rides, frame, report)?;
    let is_cage = settings.solver == Some(Solver::Cage);
    let vehicle = Vehicle::find(source, settings, wheels, &rides, report)?;
    let (mut model, nodes) = match (&source.finite_elements, &vehicle) {
        (Some(given), _) => {
            let mut model = as_given(given, settings);
            if is_cage {
                beams::split(&mut model);
            }
            let unit = model.nodes.iter().map(|&node| frame.enter(node)).collect();
            let nodes = std::mem::replace(&mut model.nodes, unit);
            (model, nodes)
        }
        (None, Some(vehicle)) => {
            let (settings, mut grading) =
                (&Settings { body: Some(BodyKind::Shell), ..settings.clone() }, painter.grading());
            grading.0.splice(..0, vehicle.detail(frame));
            let mesher =
                Mesher { settings, grading: &grading, clamps: &clamps, size: frame.size, has_riders: true, report };
            let mut model = mesher.skin(&repaired(source, &rides, frame, report)?, vehicle.skin_nodes());
            model.nodes.iter_mut().for_each(|node| *node = frame.leave(*node));
            vehicle.build(&mut model, report);
            let unit = model.nodes.iter().map(|&node| frame.enter(node)).collect();
            let nodes = std::mem::replace(&mut model.nodes, unit);
            (model, nodes)
        }
        (None, None) => {
            let mesher = Mesher {
                settings,
                grading: &painter.grading(),
                clamps: &clamps,
                size: frame.size,
                has_riders: rides.contains(&true),
                report,
            };
            let mut model = mesher.mesh(&repaired(source, &rides, frame, report)?)?;
            if model.wrapped {
                imperfection::perturb(&mut model);
            }
            let nodes = model.nodes.iter().map(|&node| frame.leave(node)).collect();
            (model, nodes)
        }
    };
    check_count(&model)?;
    if let Some(wanted) = settings.nodes.filter(|_| source.finite_elements.is_none())
        && model.nodes.len().abs_diff(wanted) * 10 > wanted * 3
    {
        report.warn(&format!("`nodes` is {wanted}, but the nearest that this shape allows is {}", model.nodes.len()));
    }
    painter.paint(&mut model, report);
    model.fixed = fixed::clamped(&model.nodes, settings, frame)?;
    model.nodes = nodes;
    if is_cage && source.finite_elements.is_some() {
        slivers::weld(&mut model);
    }
    if is_cage {
        beams::merge(&mut model);
    }
    if let Some(vehicle) = &vehicle {
        vehicle.finish(&mut model);
    }
    model.masses = mass::lumped(&model.elements, &model.nodes);
    if let Some(wanted) = settings.mass.filter(|_| vehicle.is_none()) {
        mass::ballast(&mut model, wanted, report);
    }
    if is_cage {
        beams::add_rings(&mut model);
        beams::add_surface(&mut model);
        check_count(&model)?;
    }
    if model.origin() != Point::zeros() {
        report.note("the mesh lies far from its origin, so the blob keeps positions relative to its middle");
    }
    Ok(model)
}

/// Refuses a model with more nodes than a blob can number.
pub fn check_count(model: &Model) -> Result<()> {
    if model.nodes.len() > MOST_NODES {
        let cause = format!("the model has {} nodes, and a blob holds at most {MOST_NODES}", model.nodes.len());
        return Err(Error::new(cause, "mesh it more coarsely"));
    }
    Ok(())
}

/// The source's surface in the unit frame, without the parts that ride on it.
fn repaired(source: &Source, rides: &[bool], frame: UnitFrame, report: &dyn Report) -> Result<Surface> {
    let mesh = &source.mesh;
    let own = frame.triangles(mesh).zip(&mesh.triangle_nodes).filter(|&(_, &node)| !rides[node as usize]);
    let surface = repair::repair(own.map(|(triangle, _)| triangle), report);
    if surface.faces.is_empty() {
        return Err(Error::new("the mesh has no area", "export a surface, not only points or lines"));
    }
    Ok(surface)
}

/// The file's own elements, without the nodes that none uses.
fn as_given(given: &FiniteElements, settings: &Settings) -> Model {
    let mut elements = given.elements.clone();
    let mut used: Vec<u32> = elements.iter().flat_map(|element| element.nodes.iter().copied()).collect();
    used.sort_unstable();
    used.dedup();
    for element in &mut elements {
        element.nodes.iter_mut().for_each(|node| *node = used.partition_point(|other| other < node) as u32);
        element.material = settings.material.unwrap_or(element.material);
        if let (Section::Shell { thickness }, Some(wanted)) = (&mut element.section, settings.thickness) {
            *thickness = wanted;
        }
    }
    let nodes: Vec<_> = used.iter().map(|&node| given.nodes[node as usize]).collect();
    Model { surface: boundary::surface(&elements, &nodes), nodes, elements, ..Model::default() }
}
