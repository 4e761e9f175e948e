//! Writes groups of triangles as a mesh in some node's frame, with morph targets.

use super::file::File;
use crate::prop::widen;
use crate::recording::{Figure, Group, Shape};
use crumple_bake::internal::Point;
use nalgebra::{Matrix3, Matrix4};
use serde_json::{Value, json};

/// The attributes of the marks. glTF keeps names that start with an underscore for an application's own.
const MARKS: [&str; 2] = ["_CREASE", "_SCRATCH"];

/// Takes vertices from the figure's frame to a node's.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    origin: Point,
    /// The node's axes in the figure's frame, and their inverse.
    axes: Matrix3<f64>,
    inverse: Matrix3<f64>,
}

impl Local {
    /// `None` for a node that flattens whatever it holds.
    pub fn of(node_to_figure: &Matrix4<f64>) -> Option<Self> {
        let axes: Matrix3<f64> = node_to_figure.fixed_view::<3, 3>(0, 0).into();
        let inverse = axes.try_inverse().filter(|inverse| inverse.amax() * axes.amax() < 1e6)?;
        Some(Self { origin: node_to_figure.column(3).xyz(), axes, inverse })
    }

    pub fn at(origin: Point) -> Self {
        Self { origin, axes: Matrix3::identity(), inverse: Matrix3::identity() }
    }

    fn normal(&self, normal: [f32; 3]) -> Point {
        self.axes.tr_mul(&widen(normal)).try_normalize(0.0).unwrap_or_else(Point::y)
    }

    fn tangent(&self, [x, y, z, side]: [f32; 4]) -> [f32; 4] {
        let [x, y, z] = narrow((self.inverse * widen([x, y, z])).try_normalize(0.0).unwrap_or_else(Point::x));
        [x, y, z, if (side < 0.0) == self.mirrors() { 1.0 } else { -1.0 }]
    }

    fn mirrors(&self) -> bool {
        self.axes.determinant() < 0.0
    }
}

fn narrow(vector: Point) -> [f32; 3] {
    vector.cast().into()
}

/// What the meshes of one actor share.
pub struct Mesher<'a> {
    pub figure: &'a Figure,
    pub materials: &'a [usize],
    /// The base shape, then the morph targets.
    pub shapes: &'a [&'a Shape],
}

impl Mesher<'_> {
    /// Returns the mesh's index, and whether it has morph targets.
    pub fn write(&self, file: &mut File, groups: &[&Group], local: &Local) -> (usize, bool) {
        let corners = |group: &Group| self.figure.triangles[group.triangles.clone()].as_flattened();
        let mut vertices: Vec<usize> = groups.iter().flat_map(|group| corners(group)).map(|&v| v as usize).collect();
        vertices.sort_unstable();
        vertices.dedup();
        let attributes = self.attributes(file, &vertices, local);
        let targets = self.targets(file, &vertices, local);

        let primitives = groups.iter().map(|group| {
            let renumber = |&corner: &u32| vertices.partition_point(|&vertex| vertex < corner as usize) as u32;
            let mut indices: Vec<u32> = corners(group).iter().map(renumber).collect();
            if local.mirrors() {
                indices.chunks_mut(3).for_each(|triangle| triangle.swap(1, 2));
            }
            let material = self.materials[group.look as usize];
            let mut primitive =
                json!({ "attributes": attributes, "indices": file.indices(&indices), "material": material });
            if !targets.is_empty() {
                primitive["targets"] = json!(targets);
            }
            primitive
        });
        let mut mesh = json!({ "name": self.figure.label(groups[0]), "primitives": primitives.collect::<Vec<_>>() });
        if !targets.is_empty() {
            mesh["weights"] = (1..=targets.len()).map(|target| u8::from(target == targets.len())).collect();
        }
        (file.push("meshes", mesh), !targets.is_empty())
    }

    fn attributes(&self, file: &mut File, vertices: &[usize], local: &Local) -> Value {
        let (figure, base) = (self.figure, self.shapes[0]);
        let position = |v| narrow(local.inverse * (figure.point(base, v) - local.origin));
        let mut attributes = json!({
            "POSITION": attribute(file, vertices, position),
            "NORMAL": attribute(file, vertices, |v| narrow(local.normal(base.normals[v]))),
        });
        if !base.tangents.is_empty() {
            attributes["TANGENT"] = attribute(file, vertices, |v| local.tangent(base.tangents[v])).into();
        }
        if !figure.uvs.is_empty() {
            attributes["TEXCOORD_0"] = attribute(file, vertices, |v| figure.uvs[v]).into();
        }
        if !figure.second_uvs.is_empty() && !figure.uvs.is_empty() {
            attributes["TEXCOORD_1"] = attribute(file, vertices, |v| figure.second_uvs[v]).into();
        }
        if !figure.colours.is_empty() {
            attributes["COLOR_0"] = attribute(file, vertices, |v| figure.colours[v].map(|x| x.clamp(0.0, 1.0))).into();
        }
        for (mark, name) in self.marks() {
            attributes[name] = attribute(file, vertices, |v| [base.marks(v)[mark]]).into();
        }
        attributes
    }

    fn marks(&self) -> impl Iterator<Item = (usize, &'static str)> {
        MARKS.into_iter().enumerate().filter(|_| self.figure.grain.is_some())
    }

    /// None at all when these vertices never change.
    fn targets(&self, file: &mut File, vertices: &[usize], local: &Local) -> Vec<Value> {
        let (base, others) = (self.shapes[0], &self.shapes[1..]);
        let same = |shape: &Shape, v: usize| {
            shape.displacements[v] == base.displacements[v] && shape.marks(v) == base.marks(v)
        };
        if others.iter().all(|shape| vertices.iter().all(|&v| same(shape, v))) {
            return Vec::new();
        }
        let target = |shape: &&Shape| {
            let travel =
                |v: usize| narrow(local.inverse * (widen(shape.displacements[v]) - widen(base.displacements[v])));
            let turn = |v: usize| narrow(local.normal(shape.normals[v]) - local.normal(base.normals[v]));
            let mut target =
                json!({ "POSITION": attribute(file, vertices, travel), "NORMAL": attribute(file, vertices, turn) });
            if !base.tangents.is_empty() {
                let swing = |v: usize| {
                    let [now, before] = [shape, base].map(|shape| local.tangent(shape.tangents[v]));
                    [0, 1, 2].map(|axis| now[axis] - before[axis])
                };
                target["TANGENT"] = attribute(file, vertices, swing).into();
            }
            for (mark, name) in self.marks() {
                target[name] = attribute(file, vertices, |v| [shape.marks(v)[mark] - base.marks(v)[mark]]).into();
            }
            target
        };
        others.iter().map(target).collect()
    }
}

fn attribute<const N: usize>(file: &mut File, vertices: &[usize], value: impl Fn(usize) -> [f32; N]) -> usize {
    file.attribute(&vertices.iter().copied().map(value).collect::<Vec<_>>())
}
