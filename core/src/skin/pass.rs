//! Walks a mesh cluster by cluster, and skins it.

use super::buffer::VertexBuffer;
use super::frame::Field;
use super::kernel;
use super::mesh::Mesh;
use super::model::Skin;
use super::palette::{Palette, Scratch};
use super::settings::SETTINGS;
use crate::base::simd::HAS_SIMD;
use crate::base::simd::wide::dispatch_wide;
use crate::format::skin::{CLUSTER, Cluster};
use crate::marks::Gated;
use crate::shape::Shape;
use crate::{Error, PartId, Simd};
use core::ops::Range;

/// Vertices of one cluster that follow one field.
pub(super) struct VertexRange<'a> {
    pub vertices: Range<usize>,
    pub cluster: &'a Cluster,
    pub palette: &'a [u16],
    pub field: &'a Field<'a>,
}

/// Tells which displacements each part follows.
pub(crate) trait Fields {
    fn field(&self, part: PartId) -> Field<'_>;
}

/// A skin, and the displacements that pose it.
pub(crate) struct Posed<'a, F> {
    pub skin: &'a Skin<'a>,
    pub shape: &'a Shape<'a>,
    pub simd: Simd,
    /// Identifies the asset.
    pub checksum: u32,
    pub fields: &'a F,
    /// One for each node, or none.
    pub scratches: Gated<&'a [f32]>,
}

impl<F: Fields> Posed<'_, F> {
    pub(crate) fn skin(&self, mesh: &Mesh, buffer: &mut VertexBuffer, scratch: &mut [u8]) -> Result<(), Error> {
        self.check_mesh(mesh)?;
        buffer.check(mesh)?;
        let mut palette = Scratch::new(self.skin, self.shape, scratch)?.palette;
        // A mesh with fewer vertices than there are proxies may follow only a few of them.
        if self.is_wide(&palette) && mesh.vertex_count() >= self.skin.proxies.len() {
            let mut fields = mesh.runs.iter().map(|run| self.fields.field(PartId(run.part as u16)));
            if let Some(field) = fields.find(|field| field.nodes.is_none()) {
                palette.fill(self.simd, &field);
            }
        }
        self.walk(mesh, &mut |range| self.skin_range(mesh, range, &mut palette, buffer));
        self.mark(mesh, &mut palette, buffer, |_| true);
        Ok(())
    }

    #[inline(always)]
    fn is_wide(&self, palette: &Palette) -> bool {
        HAS_SIMD && !self.simd.0.is_fallback() && palette.is_complete()
    }

    pub(super) fn check_mesh(&self, mesh: &Mesh) -> Result<(), Error> {
        if mesh.checksum == self.checksum { Ok(()) } else { Err(Error::InvalidArgument) }
    }

    /// Visits every vertex once, in order.
    pub(super) fn walk(&self, mesh: &Mesh, visit: &mut dyn FnMut(&VertexRange)) {
        let attached = |part: u32| self.fields.field(PartId(part as u16)).nodes.is_none();
        let mut runs = mesh.runs.iter().peekable();
        let mut start = 0;
        while let Some(mut run) = runs.next() {
            while let Some(next) = runs.next_if(|next| attached(run.part) && attached(next.part)) {
                run = next;
            }
            let (field, end) = (self.fields.field(PartId(run.part as u16)), run.end as usize);
            while start < end
                && let Some(cluster) = mesh.clusters.get(start / CLUSTER)
            {
                let vertices = start..end.min((start / CLUSTER + 1) * CLUSTER);
                start = vertices.end;
                visit(&VertexRange {
                    vertices,
                    cluster,
                    palette: cluster.palette.of(self.skin.palettes),
                    field: &field,
                });
            }
        }
    }

    pub(super) fn skin_range(&self, mesh: &Mesh, range: &VertexRange, palette: &mut Palette, out: &mut VertexBuffer) {
        let simd = self.simd;
        // A short range would not repay fitting its whole cluster's frames.
        if self.is_wide(palette) && range.vertices.len() >= SETTINGS.least_wide_vertices {
            let table = palette.table(range.palette, range.field);
            let rises = |proxy: &u16| table.get(usize::from(*proxy)).is_some_and(|matrix| matrix[15] > 0.0);
            let folded = mesh.marking.get().folding().is_some() && range.palette.iter().any(rises);
            dispatch_wide!(simd, lanes => kernel::wide(lanes, mesh, (range.vertices.clone(), folded), table, out));
        } else {
            kernel::narrow(mesh, range.vertices.clone(), palette, range.field, out);
        }
    }
}
