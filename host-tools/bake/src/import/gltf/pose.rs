//! Puts a primitive in the shape that a viewer shows before any animation: morphed by its default weights, and skinned.

use super::data::Data;
use super::error::invalid;
use super::schema::Primitive;
use crate::Result;
use crate::import::normals;
use crate::model::Point;
use crate::source::RenderMesh;
use nalgebra::{Matrix3, Matrix4};

/// A transform, as it acts on each attribute of a vertex.
pub struct Carrier {
    linear: Matrix3<f64>,
    /// They carry normals, and unlike the inverse they exist for a flattening scale.
    cofactors: Matrix3<f64>,
    shift: Point,
    pub mirrors: bool,
}

pub const NO_TANGENT: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

fn widen(vector: [f32; 3]) -> Point {
    vector.map(f64::from).into()
}

impl Carrier {
    pub fn new(transform: &Matrix4<f64>) -> Self {
        let linear: Matrix3<f64> = transform.fixed_view::<3, 3>(0, 0).into();
        let handedness = linear.determinant().signum();
        let cofactor = |k: usize| linear.column((k + 1) % 3).cross(&linear.column((k + 2) % 3)) * handedness;
        let cofactors = Matrix3::from_columns(&[0, 1, 2].map(cofactor));
        Self { linear, cofactors, shift: transform.column(3).xyz(), mirrors: handedness < 0.0 }
    }

    pub fn position(&self, position: Point) -> Point {
        self.linear * position + self.shift
    }

    pub fn normal(&self, normal: [f32; 3]) -> [f32; 3] {
        normals::unit(self.cofactors * widen(normal))
    }

    pub fn tangent(&self, [x, y, z, side]: [f32; 4]) -> [f32; 4] {
        match normals::unit(self.linear * widen([x, y, z])) {
            [0.0, 0.0, 0.0] => NO_TANGENT,
            [x, y, z] => [x, y, z, if self.mirrors { -side.signum() } else { side.signum() }],
        }
    }
}

pub fn morph(data: &Data<'_>, primitive: &Primitive, weights: &[f64], piece: &mut RenderMesh) -> Result<()> {
    let count = piece.positions.len();
    for (target, &weight) in primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        let moves = |name: &str| {
            let moves = target.get(name).map(|&accessor| data.read::<3>(accessor)).transpose()?.unwrap_or_default();
            let weighted = moves.iter().map(|&by| Point::from(by) * weight).collect::<Vec<_>>();
            let fits = [0, count].contains(&moves.len());
            if fits { Ok(weighted) } else { Err(invalid("a morph target differs in length from its primitive")) }
        };
        piece.positions.iter_mut().zip(moves("POSITION")?).for_each(|(position, by)| *position += by);
        let add = |direction: &mut [f32], by: Point| direction.iter_mut().zip(&by).for_each(|(x, by)| *x += *by as f32);
        piece.normals.iter_mut().zip(moves("NORMAL")?).for_each(|(normal, by)| add(normal, by));
        piece.tangents.iter_mut().zip(moves("TANGENT")?).for_each(|(tangent, by)| add(tangent, by));
    }
    Ok(())
}

/// Takes a piece to the scene's frame. `joints` are their transforms times their inverse bind matrices, and `influences`
/// are each set of `JOINTS` with its `WEIGHTS`. A vertex that has no weight follows the first joint.
pub fn skin(joints: &[Matrix4<f64>], influences: &[[Vec<[f64; 4]>; 2]], piece: &mut RenderMesh) -> Result<()> {
    let mut mirrored = Vec::with_capacity(piece.positions.len());
    for (vertex, position) in piece.positions.iter_mut().enumerate() {
        let (mut blend, mut total) = (Matrix4::zeros(), 0.0);
        let sets = influences.iter().filter_map(|[numbers, weights]| numbers.get(vertex).zip(weights.get(vertex)));
        for (&number, &weight) in sets.flat_map(|(numbers, weights)| numbers.iter().zip(weights)) {
            if weight > 0.0 {
                let lacking = || invalid(format!("a vertex names joint {number}, but its skin has {}", joints.len()));
                (blend, total) = (blend + joints.get(number as usize).ok_or_else(lacking)? * weight, total + weight);
            }
        }
        let carrier = Carrier::new(&if total > 0.0 { blend / total } else { joints[0] });
        *position = carrier.position(*position);
        piece.normals.get_mut(vertex).into_iter().for_each(|normal| *normal = carrier.normal(*normal));
        piece.tangents.get_mut(vertex).into_iter().for_each(|tangent| *tangent = carrier.tangent(*tangent));
        mirrored.push(carrier.mirrors);
    }
    piece.triangles.iter_mut().filter(|corners| mirrored[corners[0] as usize]).for_each(|corners| corners.swap(1, 2));
    Ok(())
}
