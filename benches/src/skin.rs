//! A full skin, beside linear blend skinning of the same vertices with four bones each.

use crate::bakes::{Model, bake};
use crate::{Comparison, Result, SIMD, timing};
use crumple::Blob;
use crumple_core::internal::skin::impose;
use crumple_core::{Asset, Body, VertexBuffer};
use fearless_simd::{Simd, SimdBase, SimdFloat, f32x4, f32x8};

struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    bones: [u16; 4],
    weights: [f32; 4],
}

/// The baseline has every advantage: its matrices are given, it fuses multiplies and adds, and it
/// does not normalise.
#[inline(always)]
fn four_bones<S: Simd>(simd: S, vertices: &[Vertex], bones: &[[[f32; 8]; 2]], out: &mut [[f32; 6]]) {
    for (vertex, out) in vertices.iter().zip(out) {
        let (mut low, mut high) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
        for (bone, weight) in vertex.bones.iter().zip(&vertex.weights) {
            let [first, second] = &bones[usize::from(*bone)];
            low = f32x8::load_array_ref(simd, first).mul_add(*weight, low);
            high = f32x8::load_array_ref(simd, second).mul_add(*weight, high);
        }
        let ((x, y), (z, shift)) = (simd.split_f32x8(low), simd.split_f32x8(high));
        let (p, n) = (&vertex.position, &vertex.normal);
        let position: f32x4<S> = x.mul_add(p[0], y.mul_add(p[1], z.mul_add(p[2], shift)));
        let normal: f32x4<S> = x.mul_add(n[0], y.mul_add(n[1], z * n[2]));
        out[..3].copy_from_slice(&position.as_slice()[..3]);
        out[3..].copy_from_slice(&normal.as_slice()[..3]);
    }
}

pub fn skin_vs_four_bones() -> Result<Comparison> {
    let blob = bake(Model::Car(199_000), &[("nodes", "1000"), ("creases", "false")])?;
    let asset = Asset::load(blob)?.with_simd(*SIMD);
    let (mut memory, mut scratch) = (Blob::zeroed(asset.state_bytes()), Blob::zeroed(asset.scratch_bytes()));
    let mut body = Body::new(&asset, &mut memory)?;
    impose(&mut body, |[x, y, z]| [[y, z, x].map(|t| 0.05 * (5.0 * t).sin()); 2]);

    let mesh = asset.mesh();
    let mut bones = vec![[0.0; 16]; asset.skin_matrix_count()];
    body.skin_matrices(None, &mut bones)?;
    let mut aligned = Blob::zeroed(size_of_val(bones.as_slice()) + 64);
    let start = aligned.as_ptr().align_offset(64);
    let aligned = &mut aligned[start..][..size_of_val(bones.as_slice())];
    aligned.copy_from_slice(bytemuck::cast_slice(&bones));
    let vertex = |vertex| {
        let binding = mesh.binding(vertex);
        Vertex {
            position: binding.position,
            normal: mesh.normal(vertex),
            bones: binding.matrices,
            weights: binding.weights,
        }
    };
    let vertices: Vec<Vertex> = (0..mesh.vertex_count()).map(vertex).collect();

    let [mut ours, mut theirs] = [(); 2].map(|()| vec![[0.0; 6]; vertices.len()]);
    let mut buffer = VertexBuffer::from_rows(&mut ours).positions(0).normals(12);
    body.skin(&mesh, &mut buffer, &mut scratch)?;
    let level = SIMD.level();
    let times = timing::race(
        || body.skin(&mesh, &mut buffer, &mut scratch),
        || {
            fearless_simd::dispatch!(level, simd => four_bones(simd, &vertices, bytemuck::cast_slice(aligned), &mut theirs));
            std::hint::black_box(&theirs);
        },
    );
    let note = format!("positions and normals of {} vertices; ours also fits {} frames", vertices.len(), bones.len());
    Ok(Comparison::new(times).note(note))
}
