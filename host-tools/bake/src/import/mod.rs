//! Reads a mesh or a finite-element file.

mod cells;
mod format;
mod gltf;
mod image;
mod inp;
mod input;
mod limits;
mod msh;
mod mtl;
mod normals;
mod obj;
mod ply;
mod polygon;
mod profile;
mod scalar;
mod span;
mod stl;
#[cfg(test)]
mod tests;
mod vertices;
mod vtk;
mod wavefront;

pub use image::{Pixels, decode_image};
pub use vertices::linear_colour;

use crate::source::{Look, RenderMesh, Scene, SceneNode, Source};
use crate::{Error, Report, Result};
use input::Input;
use normals::Creases;
use std::path::Path;

/// Reads a file. Unused vertices are dropped, and where normals are missing, vertices are split along creases.
pub fn read(path: &Path, report: &dyn Report) -> Result<Source> {
    let mut source = parse(Input::open(path, report)?, report)?;
    let unused = vertices::drop_unused(&mut source.mesh);
    if unused > 0 {
        report.note(&format!("dropped {unused} unused vertices"));
    }
    normals::complete(&mut source.mesh, Creases::Split);
    Ok(source)
}

/// Reads a file, and keeps every vertex in its place. Those that the format makes us copy come after them.
pub fn read_in_order(path: &Path, report: &dyn Report) -> Result<Source> {
    let mut source = parse(Input::open(path, report)?, report)?;
    normals::complete(&mut source.mesh, Creases::Smooth);
    Ok(source)
}

/// A reader leaves a missing normal zero, or all of them out.
fn parse(mut input: Input, report: &dyn Report) -> Result<Source> {
    let checked = format::reader(&mut input).and_then(|read| read(&input, report)).and_then(|source| {
        if source.finite_elements.is_none() {
            check(&source.mesh)?;
        }
        let mut names =
            source.scene.nodes.iter().map(|node| &node.name).chain(source.scene.looks.iter().map(|look| &look.name));
        if let Some(name) = names.find(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
            report.warn(&format!("the name {name:?} is not UTF-8, and has lost letters: save the file as UTF-8"));
        }
        Ok(source)
    });
    checked.map_err(|error| error.in_file(&input.path))
}

fn check(mesh: &RenderMesh) -> Result<()> {
    if mesh.triangles.is_empty() {
        return Err(Error::new("the file has no triangles", "export faces: points, lines and curves cannot be dented"));
    }
    if let Some(vertex) = mesh.positions.iter().position(|p| !p.iter().all(|x| x.abs() <= limits::COORDINATE)) {
        let cause = format!("vertex {vertex} is not a number, or lies beyond {:e} m", limits::COORDINATE);
        return Err(Error::new(cause, "delete or move that vertex, and check the transforms above it"));
    }
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
        (b - a).cross(&(c - a)).norm() > (1e-9 * (b - a).norm() * (c - a).norm()).max(1e-30)
    };
    if !mesh.triangles.iter().any(has_area) {
        return Err(Error::new("no triangle has any area", "check that the mesh is not flattened or scaled to zero"));
    }
    Ok(())
}

/// Warns of a longest side, in metres, that suggests a file in other units.
pub fn warn_of_odd_size(longest: f64, report: &dyn Report) {
    let (length, guess) = match longest {
        ..0.005 => (format!("{:.3} mm", longest * 1e3), String::new()),
        50.0.. => (format!("{longest:.0} m"), format!(" (`size = {:.3}` if it is in millimetres)", longest / 1e3)),
        _ => return,
    };
    report.warn(&format!(
        "the model is {length} long; if its unit is not the metre, set `size` to its true length{guess}"
    ));
}

/// A source from a format that has neither names nor materials.
fn plain(mesh: RenderMesh) -> Source {
    let count = mesh.triangles.len();
    Source {
        mesh: RenderMesh { triangle_nodes: vec![0; count], triangle_looks: vec![0; count], ..mesh },
        scene: Scene { nodes: vec![node(String::new(), None)], looks: vec![bare_metal()], ..Scene::default() },
        finite_elements: None,
    }
}

/// A node with no transform of its own.
fn node(name: String, parent: Option<u32>) -> SceneNode {
    SceneNode { name, parent, transform: nalgebra::Matrix4::identity().into(), groups: Vec::new() }
}

/// The look of a surface that names none.
fn bare_metal() -> Look {
    let (name, json) = Default::default();
    Look {
        name,
        colour: [0.8, 0.8, 0.8, 1.0],
        colour_image: None,
        metallic: 0.5,
        roughness: 0.5,
        see_through: false,
        json,
    }
}
