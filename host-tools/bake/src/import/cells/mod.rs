//! Turns the cells of an INP, MSH or VTK file into a model.

mod shape;

pub use shape::{Shape, pick};

use super::limits;
use super::profile::Profile;
use super::span::Span;
use crate::material::Material;
use crate::model::{BeamSection, Element, Kind, Paint, Point, Section};
use crate::source::{FiniteElements, Source};
use crate::{Error, Report, Result};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The section of a shell that has none, in metres.
pub const THICKNESS: f64 = 0.001;
/// The section of a beam that has none, in metres.
const DIAMETER: f64 = 0.01;

#[derive(Default)]
pub struct Cells {
    pub nodes: Vec<Point>,
    pub cells: Vec<Cell>,
    /// Every element in the file, however many cells it gave.
    count: usize,
    /// For each type that we lack, how many there are.
    lacking: BTreeMap<String, usize>,
    /// For each type that we stand something else in for, and each thing that is done, how many there are.
    changed: BTreeMap<(String, &'static str), usize>,
}

pub struct Cell {
    pub shape: Shape,
    pub nodes: Vec<u32>,
    /// What the file says that it is made of.
    pub made_of: Option<Box<(Material, Section)>>,
}

/// From a file's node numbers, which may have gaps, to indices.
#[derive(Default)]
pub struct Numbering(HashMap<usize, u32>);

impl Numbering {
    /// Adds a node, or moves it if its number is in use.
    pub fn define(&mut self, number: usize, point: Point, cells: &mut Cells) -> Result<()> {
        let index = *self.0.entry(number).or_insert(cells.nodes.len() as u32) as usize;
        cells.nodes.resize(limits::NODES.check(cells.nodes.len().max(index + 1))?, point);
        cells.nodes[index] = point;
        Ok(())
    }

    pub fn index(&self, number: usize, written: Span<'_>) -> Result<u32> {
        self.0.get(&number).copied().ok_or_else(|| {
            written
                .error(format!("an element names node {number}, which is not defined"), "define it, or mend the number")
        })
    }
}

impl Cells {
    /// Counts one element of the file.
    pub fn count_one(&mut self) -> Result<()> {
        self.count = limits::ELEMENTS.check(self.count + 1)?;
        Ok(())
    }

    /// Adds a cell, which has at least the `nodes` of its shape. Any more are those of a higher order.
    pub fn push(&mut self, name: &str, mut shape: Shape, mut nodes: Vec<u32>) -> Result<()> {
        let change = match shape {
            Shape::Wedge | Shape::Pyramid => Some("split into linear tetrahedra, which are stiffer in bending"),
            Shape::Line3 | Shape::Tri6 | Shape::Quad8 | Shape::Quad9 => Some("split into linear elements"),
            _ => (nodes.len() > shape.nodes()).then_some("reduced to their corners"),
        };
        if shape == Shape::Brick && change.is_some() {
            shape = Shape::BendingBrick;
        }
        if let Some(change) = change {
            self.change(name, change);
        }
        nodes.truncate(shape.nodes());
        self.cells.push(Cell { shape, nodes, made_of: None });
        limits::ELEMENTS.check(self.cells.len()).map(drop)
    }

    /// Counts an element of a type that is not taken as it is.
    pub fn change(&mut self, name: &str, change: &'static str) {
        *self.changed.entry((name.to_owned(), change)).or_default() += 1;
    }

    /// Counts an element of a type that we lack.
    pub fn lack(&mut self, name: &str) {
        *self.lacking.entry(name.to_owned()).or_default() += 1;
    }

    pub fn finish(self, report: &dyn Report) -> Result<Source> {
        if !self.nodes.iter().flatten().all(|x| x.abs() <= limits::COORDINATE) {
            return Err(Error::new(format!("a node lies beyond {:e} m", limits::COORDINATE), "move or delete it"));
        }
        let mut elements = Vec::new();
        let mut bare_beams = 0;
        for cell in self.load_bearing() {
            let (material, section) =
                cell.made_of.as_deref().copied().unwrap_or((Material::STEEL, default_section(cell.shape)));
            bare_beams += usize::from(cell.made_of.is_none() && cell.shape.dimension() == 1);
            for (kind, nodes) in cell.shape.elements(&cell.nodes, &self.nodes) {
                let mut element = Element { kind, nodes, material, section, paint: Paint::default() };
                self.orient(&mut element);
                elements.push(element);
            }
        }
        let lacking: Vec<String> =
            self.lacking.iter().take(20).map(|(name, count)| format!("{count} {name}")).collect();
        let lacking = lacking.join(", ");
        if elements.is_empty() {
            let only =
                if lacking.is_empty() { lacking } else { format!(" of a type that crumple has, only {lacking}") };
            let remedy = "mesh the model with bricks, tetrahedra, shells or beams, and save the elements too";
            return Err(Error::new(format!("the file has no elements{only}"), remedy));
        }
        if !lacking.is_empty() {
            report.warn(&format!("elements of types that crumple lacks are left out, and join nothing: {lacking}"));
        }
        for ((name, change), count) in &self.changed {
            report.warn(&format!("{count} {name} elements are {change}"));
        }
        if bare_beams > 0 {
            report.warn(&format!("{bare_beams} beams have no section, and are taken for rods {DIAMETER} m across"));
        }
        let finite_elements = Some(FiniteElements { nodes: self.nodes, elements, element_count: self.count });
        Ok(Source { finite_elements, ..super::plain(Default::default()) })
    }

    /// Leaves out the cells with no section that repeat another, or only mark a face or an edge of another.
    ///
    /// Gmsh writes a cell once for each group that it is in, and writes the boundaries of groups as cells.
    fn load_bearing(&self) -> impl Iterator<Item = &Cell> {
        let mut around = vec![Vec::new(); self.nodes.len()];
        for cell in self.cells.iter().filter(|cell| cell.shape.dimension() > 1) {
            cell.nodes[..cell.shape.corners()].iter().for_each(|&node| around[node as usize].push(cell));
        }
        let mut seen = HashSet::new();
        self.cells.iter().filter(move |cell| {
            let mut corners = cell.nodes[..cell.shape.corners()].to_vec();
            corners.sort_unstable();
            let neighbours = corners.iter().map(|&node| &around[node as usize]).min_by_key(|cells| cells.len());
            let holds = |other: &&Cell| {
                other.shape.dimension() > cell.shape.dimension() && corners.iter().all(|it| other.nodes.contains(it))
            };
            cell.made_of.is_some()
                || seen.insert((cell.shape.dimension(), corners.clone()))
                    && (cell.shape.dimension() == 3 || !neighbours.into_iter().flatten().any(holds))
        })
    }

    /// The default first axis is -z, which a beam along z cannot use.
    fn orient(&self, element: &mut Element) {
        if let (Kind::Beam2, Section::Beam(beam)) = (element.kind, &mut element.section) {
            let along = self.nodes[element.nodes[1] as usize] - self.nodes[element.nodes[0] as usize];
            if along.cross(&beam.first_axis).norm() <= 1e-6 * along.norm() * beam.first_axis.norm() {
                beam.first_axis = Point::ith(along.iamin(), 1.0);
            }
        }
    }
}

fn default_section(shape: Shape) -> Section {
    match shape.dimension() {
        1 => Section::Beam(BeamSection::from(Profile::ellipse(DIAMETER, DIAMETER))),
        2 => Section::Shell { thickness: THICKNESS },
        _ => Section::Solid,
    }
}
