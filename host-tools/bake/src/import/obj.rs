//! Wavefront OBJ.

use super::span::Span;
use super::vertices::{self, Splitter};
use super::wavefront::{statement, words};
use super::{Input, limits, mtl, normals, polygon};
use crate::model::Point;
use crate::source::{RenderMesh, SceneNode, Source};
use crate::{Report, Result};
use std::collections::HashMap;

/// What makes two uses of one `v` different vertices.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Corner {
    uv: Option<u32>,
    normal: Option<u32>,
    node: u32,
    look: u32,
}

/// The `v`, `vt` and `vn` statements.
#[derive(Default)]
struct Lists {
    positions: Vec<Point>,
    colours: Vec<[f64; 4]>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
}

/// An object is a node, and each group in it is a child of that node.
#[derive(Default)]
struct Nodes {
    list: Vec<SceneNode>,
    known: HashMap<(Option<u32>, String), u32>,
    object: String,
    group: String,
}

pub fn read(input: &Input, report: &dyn Report) -> Result<Source> {
    // The lists come first, as a face may name a vertex that is written after it.
    let lists = Lists::read(Span::new(input))?;
    let mut splitter = Splitter::new(lists.positions.len());
    let (mut mesh, mut nodes, mut library) = (RenderMesh::default(), Nodes::default(), mtl::Library::default());
    let (mut node, mut look, mut material) = (None, None, String::new());
    let (mut rest, mut seen, mut corners) = (Span::new(input), [0; 3], Vec::new());
    while let Some((keyword, arguments)) = statement(&mut rest) {
        match keyword.bytes() {
            b"v" => seen[0] += 1,
            b"vt" => seen[1] += 1,
            b"vn" => seen[2] += 1,
            b"o" => (nodes.object, nodes.group, node) = (arguments.text().into(), String::new(), None),
            b"g" => (nodes.group, node) = (arguments.text().into(), None),
            b"usemtl" => (material, look) = (arguments.text().into(), None),
            b"mtllib" => library.load(input, arguments, report),
            b"f" | b"fo" => {
                let node = *node.get_or_insert_with(|| nodes.current());
                let look = *look.get_or_insert_with(|| library.look(&material));
                corners.clear();
                for word in words(arguments) {
                    let (position, uv, normal) = lists.indices(word, seen)?;
                    corners.push(splitter.vertex(position, Corner { uv, normal, node, look }));
                    keyword.within(limits::CORNERS, corners.len())?;
                }
                if corners.len() < 3 && rest.trim().is_empty() {
                    return Err(arguments.expected("at least three corners"));
                }
                let position = |vertex: u32| lists.positions[splitter.origins[vertex as usize] as usize];
                polygon::triangulate(&corners, position, &mut mesh.triangles);
                mesh.triangle_nodes.resize(keyword.within(limits::TRIANGLES, mesh.triangles.len())?, node);
                mesh.triangle_looks.resize(mesh.triangles.len(), look);
                keyword.within(limits::SCENE_NODES, nodes.list.len())?;
            }
            // A no-break space would hide a vertex, and shift every later index.
            _ if keyword.text().contains(|c: char| c.is_whitespace()) => {
                return Err(keyword.expected("a keyword and a plain space"));
            }
            _ => {}
        }
    }
    lists.fill(&mut mesh, &splitter);
    let tilings = library.tilings();
    for (uv, key) in mesh.uvs.iter_mut().zip(&splitter.keys) {
        *uv = key.map_or(*uv, |key| tilings[key.look as usize].apply(*uv));
    }
    let scene = crate::source::Scene { nodes: nodes.list, ..library.finish(report) };
    Ok(Source { mesh, scene, finite_elements: None })
}

impl Lists {
    fn read(mut rest: Span<'_>) -> Result<Self> {
        let (mut lists, mut numbers) = (Self::default(), Vec::new());
        while let Some((keyword, arguments)) = statement(&mut rest) {
            numbers.clear();
            match keyword.bytes() {
                b"v" => words(arguments).take(7).try_for_each(|word| word.number().map(|x| numbers.push(x)))?,
                // Exporters write all kinds of NaN for the normal of a degenerate face.
                b"vt" | b"vn" => numbers.extend(words(arguments).take(3).map(|word| word.float().unwrap_or(0.0))),
                _ => continue,
            }
            match (keyword.bytes(), &numbers[..]) {
                (b"v", &[x, y, z, ref more @ ..]) => {
                    if let [red, green, blue, ref alpha @ ..] = *more {
                        lists.colours.resize(lists.positions.len(), [f64::INFINITY; 4]);
                        lists.colours.push([red, green, blue, alpha.first().copied().unwrap_or(f64::INFINITY)]);
                    }
                    lists.positions.push(Point::new(x, y, z));
                }
                (b"vt", &[u, ref v @ ..]) => lists.uvs.push(vertices::flipped_uv(u, v.first().copied().unwrap_or(0.0))),
                (b"vn", &[x, y, z]) => lists.normals.push(normals::unit(Point::new(x, y, z))),
                _ => return Err(keyword.through(arguments).error("a coordinate is missing", "complete the line")),
            }
            keyword.within(limits::VERTICES, lists.positions.len().max(lists.uvs.len()).max(lists.normals.len()))?;
        }
        Ok(lists)
    }

    /// Reads `v/vt/vn`. A negative index counts back from the statements `seen` so far.
    fn indices(&self, mut word: Span<'_>, seen: [i64; 3]) -> Result<(u32, Option<u32>, Option<u32>)> {
        let resolve = |field: Span<'_>, what: &str, count: usize, seen: i64| {
            let written: i64 = field.integer()?;
            let index = if written < 0 { seen + written } else { written - 1 };
            if !(0..count as i64).contains(&index) {
                let cause = format!("the face names {what} {written}, but the file has {count}");
                return Err(field.error(cause, "mend the index, which counts from 1, or export the file again"));
            }
            Ok(index as u32)
        };
        // Some exporters write indices for a list that they left out.
        let optional = |field: Span<'_>, what, count, seen| {
            (count > 0 && !field.is_empty() && !field.is("0")).then(|| resolve(field, what, count, seen)).transpose()
        };
        Ok((
            resolve(word.until(b'/'), "vertex", self.positions.len(), seen[0])?,
            optional(word.until(b'/'), "texture coordinate", self.uvs.len(), seen[1])?,
            optional(word.until(b'/'), "normal", self.normals.len(), seen[2])?,
        ))
    }

    fn fill(mut self, mesh: &mut RenderMesh, splitter: &Splitter<Corner>) {
        if !self.colours.is_empty() {
            // Infinity marks a missing channel, and comes out as 1 on either scale.
            let scale = if self.colours.iter().flatten().any(|&c| c.is_finite() && c > 2.0) { 255.0 } else { 1.0 };
            self.colours.resize(self.positions.len(), [f64::INFINITY; 4]);
            mesh.colours =
                self.colours.iter().map(|colour| vertices::linear_colour(colour.map(|c| c / scale))).collect();
        }
        mesh.positions = self.positions;
        vertices::gather(mesh, &splitter.origins);
        let normal = |key: &Option<Corner>| Some(self.normals[(*key)?.normal? as usize]);
        let uv = |key: &Option<Corner>| Some(self.uvs[(*key)?.uv? as usize]);
        mesh.normals = splitter.keys.iter().map(|key| normal(key).unwrap_or_default()).collect();
        if splitter.keys.iter().any(|key| uv(key).is_some()) {
            mesh.uvs = splitter.keys.iter().map(|key| uv(key).unwrap_or_default()).collect();
        }
    }
}

impl Nodes {
    fn current(&mut self) -> u32 {
        let (object, group) = (self.object.clone(), self.group.clone());
        if ["", "default", "off", "(null)", &object].contains(&&*group) {
            return self.named(object, None);
        }
        let parent = (!object.is_empty()).then(|| self.named(object, None));
        let node = self.named(group, parent);
        // By the format each word is a group, but exporters also write names with spaces.
        self.list[node as usize].groups = self.group.split_ascii_whitespace().map(Into::into).collect();
        node
    }

    fn named(&mut self, name: String, parent: Option<u32>) -> u32 {
        *self.known.entry((parent, name.clone())).or_insert_with(|| {
            self.list.push(super::node(name, parent));
            self.list.len() as u32 - 1
        })
    }
}
