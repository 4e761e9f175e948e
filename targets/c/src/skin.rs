//! The deformed meshes.

use crate::body::CrumpleBody;
use crate::mesh::{mesh_at, vertex_at};
use crate::opaque::Opaque;
use crate::parts::{CRUMPLE_NONE, optional_part};
use crate::pointer::{give, slice_mut};
use crate::sized::read;
use crate::status::{CrumpleStatus, Result, status};
use crate::text::CrumpleText;
use core::ffi::c_void;
use core::mem::MaybeUninit;
use crumple_core::{MARKS_GLSL, SKIN_GLSL, VertexBuffer};

/// A flag of `CrumpleVertexBuffer`: write each vertex's crease and scratch at `marks_offset`.
pub const CRUMPLE_SKIN_MARKS: u32 = 1;
/// A flag of `CrumpleVertexBuffer`: write the weight of each family of folds at `folds_offset`, and leave the folds out of
/// normals and tangents, for `crumple_marks_glsl` to add them.
pub const CRUMPLE_SKIN_FOLDS: u32 = 2;

/// A strided buffer to skin into. Attributes are written as floats, and the bytes between them are
/// left alone. It needs no alignment.
#[repr(C)]
pub struct CrumpleVertexBuffer {
    /// The first vertex.
    pub start: *mut c_void,
    /// The buffer's length.
    pub bytes: usize,
    /// Bytes from one vertex to the next.
    pub stride: u32,
    /// The byte offset in a vertex of its position, three numbers; or `CRUMPLE_NONE`.
    pub position_offset: u32,
    /// The byte offset of its normal, three numbers; or `CRUMPLE_NONE`.
    pub normal_offset: u32,
    /// The byte offset of its tangent and handedness, four numbers; or `CRUMPLE_NONE`.
    pub tangent_offset: u32,
    /// Any of `CRUMPLE_SKIN_*`. A library without the feature `marks` refuses them. Since version 2.
    pub flags: u32,
    /// With `CRUMPLE_SKIN_MARKS`, the byte offset of its crease and scratch, two numbers. Since version 2.
    pub marks_offset: u16,
    /// With `CRUMPLE_SKIN_FOLDS`, the byte offset of its folds' weights, three numbers. Since version 2.
    pub folds_offset: u16,
}

impl CrumpleVertexBuffer {
    /// # Safety
    /// Nothing else uses the vertices during `'v`.
    unsafe fn read<'v>(&self) -> Result<VertexBuffer<'v>> {
        type Ask<'v> = fn(VertexBuffer<'v>, usize) -> VertexBuffer<'v>;
        let ask = |buffer, attribute: Ask<'v>, offset| {
            if offset == CRUMPLE_NONE { buffer } else { attribute(buffer, offset as usize) }
        };
        let buffer = VertexBuffer::new(unsafe { slice_mut(self.start.cast(), self.bytes) }?, self.stride as usize);
        let buffer = ask(buffer, VertexBuffer::positions, self.position_offset);
        let buffer = ask(buffer, VertexBuffer::normals, self.normal_offset);
        let buffer = ask(buffer, VertexBuffer::tangents, self.tangent_offset);
        match self.flags {
            0 => Ok(buffer),
            #[cfg(feature = "marks")]
            flags if flags & !(CRUMPLE_SKIN_MARKS | CRUMPLE_SKIN_FOLDS) == 0 => {
                let with = |flag: u32, offset: u16| if flags & flag == 0 { CRUMPLE_NONE } else { offset.into() };
                let buffer = ask(buffer, VertexBuffer::marks, with(CRUMPLE_SKIN_MARKS, self.marks_offset));
                Ok(ask(buffer, VertexBuffer::folds, with(CRUMPLE_SKIN_FOLDS, self.folds_offset)))
            }
            _ => Err(CrumpleStatus::InvalidArgument),
        }
    }
}

/// Is told of a range of vertices that was written.
pub type CrumpleChanged = Option<unsafe extern "C" fn(context: *mut c_void, first_vertex: usize, vertex_count: usize)>;

/// How far a vertex is from its baked position, in metres.
#[repr(C)]
pub struct CrumpleDisplacement {
    /// With the elastic part.
    pub total: [f32; 3],
    /// What stays when the loads go.
    pub permanent: [f32; 3],
}

/// The wear at a vertex, for a shader to crack and scrape the paint by.
#[repr(C)]
pub struct CrumpleMarks {
    /// How sharply the sheet is creased, from 0 to 1.
    pub crease: f32,
    /// How much of the paint sliding contact has taken, from 0 to 1.
    pub scratch: f32,
}

/// A box, in metres.
#[repr(C)]
pub struct CrumpleBounds {
    /// The least corner.
    pub min: [f32; 3],
    /// The greatest corner.
    pub max: [f32; 3],
}

/// Writes the deformed vertices of a mesh. Those of a detached part are as and where they were when it left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crumple_body_skin_sized(
    body: Option<&CrumpleBody>,
    mesh: u32,
    buffer: *const CrumpleVertexBuffer,
    scratch: *mut c_void,
    scratch_bytes: usize,
    buffer_size: usize,
) -> CrumpleStatus {
    status(|| {
        let body = CrumpleBody::get(body)?;
        let (mut buffer, scratch) =
            unsafe { (read(buffer, buffer_size)?.read()?, slice_mut(scratch.cast(), scratch_bytes)?) };
        Ok(body.skin(&mesh_at(body.asset(), mesh)?, &mut buffer, scratch)?)
    })
}

/// Like `crumple_body_skin`, but writes only the vertices that may have changed, and passes their
/// ranges to `changed`, which may be null.
///
/// `record` remembers what `buffer` shows. It is the asset's `record_bytes` long, and all zeros for a new buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crumple_body_skin_changes_sized(
    body: Option<&CrumpleBody>,
    mesh: u32,
    buffer: *const CrumpleVertexBuffer,
    record: *mut c_void,
    record_bytes: usize,
    scratch: *mut c_void,
    scratch_bytes: usize,
    changed: CrumpleChanged,
    context: *mut c_void,
    buffer_size: usize,
) -> CrumpleStatus {
    status(|| {
        let body = CrumpleBody::get(body)?;
        let (mut buffer, scratch) =
            unsafe { (read(buffer, buffer_size)?.read()?, slice_mut(scratch.cast(), scratch_bytes)?) };
        let record = unsafe { slice_mut(record.cast(), record_bytes) }?;
        Ok(body.skin_changes(&mesh_at(body.asset(), mesh)?, &mut buffer, record, scratch, |range| {
            if let Some(changed) = changed {
                unsafe { changed(context, range.start, range.len()) }
            }
        })?)
    })
}

/// Writes the column-major 4 x 4 matrices that the shader of `crumple_skin_glsl` blends: for every
/// attached part if `part` is `CRUMPLE_NONE`, and otherwise for that part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crumple_body_skin_matrices(
    body: Option<&CrumpleBody>,
    part: u32,
    matrices: *mut f32,
    matrix_count: usize,
) -> CrumpleStatus {
    status(|| {
        let body = CrumpleBody::get(body)?;
        let part = optional_part(body.asset(), part)?;
        Ok(body.skin_matrices(part, unsafe { slice_mut(matrices.cast(), matrix_count) }?)?)
    })
}

/// Gives GLSL functions that skin a vertex as `crumple_body_skin` does.
#[unsafe(no_mangle)]
pub extern "C" fn crumple_skin_glsl(source: Option<&mut MaybeUninit<CrumpleText>>) -> CrumpleStatus {
    status(|| give(source, SKIN_GLSL.into()))
}

/// Writes the marks that go with each of `crumple_body_skin_matrices`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crumple_body_skin_marks(
    body: Option<&CrumpleBody>,
    part: u32,
    marks: *mut CrumpleMarks,
    mark_count: usize,
) -> CrumpleStatus {
    status(|| {
        let body = CrumpleBody::get(body)?;
        let part = optional_part(body.asset(), part)?;
        Ok(body.skin_marks(part, unsafe { slice_mut(marks.cast(), mark_count) }?)?)
    })
}

/// Gives GLSL functions for a fragment shader, which sharpen the folds and wear the paint by the marks.
#[unsafe(no_mangle)]
pub extern "C" fn crumple_marks_glsl(source: Option<&mut MaybeUninit<CrumpleText>>) -> CrumpleStatus {
    status(|| give(source, MARKS_GLSL.into()))
}

/// Gives one vertex's marks.
#[unsafe(no_mangle)]
pub extern "C" fn crumple_body_marks(
    body: Option<&CrumpleBody>,
    mesh: u32,
    vertex: u32,
    marks: Option<&mut MaybeUninit<CrumpleMarks>>,
) -> CrumpleStatus {
    status(|| {
        let body = CrumpleBody::get(body)?;
        let mesh = mesh_at(body.asset(), mesh)?;
        let found = body.vertex_marks(&mesh, vertex_at(&mesh, vertex)?);
        give(marks, CrumpleMarks { crease: found.crease, scratch: found.scratch })
    })
}

/// Gives how far one vertex has moved, without the skin's folds.
#[unsafe(no_mangle)]
pub extern "C" fn crumple_body_displacement(
    body: Option<&CrumpleBody>,
    mesh: u32,
    vertex: u32,
    displacement: Option<&mut MaybeUninit<CrumpleDisplacement>>,
) -> CrumpleStatus {
    status(|| {
        let body = CrumpleBody::get(body)?;
        let mesh = mesh_at(body.asset(), mesh)?;
        let vertex = vertex_at(&mesh, vertex)?;
        let (total, permanent) = (body.vertex_displacement(&mesh, vertex), body.vertex_dent(&mesh, vertex));
        give(displacement, CrumpleDisplacement { total, permanent })
    })
}

/// Gives a box around the attached vertices of every mesh, without skinning them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crumple_body_bounds(
    body: Option<&CrumpleBody>,
    scratch: *mut c_void,
    scratch_bytes: usize,
    bounds: Option<&mut MaybeUninit<CrumpleBounds>>,
) -> CrumpleStatus {
    status(|| {
        let [min, max] = CrumpleBody::get(body)?.bounds(unsafe { slice_mut(scratch.cast(), scratch_bytes) }?)?;
        give(bounds, CrumpleBounds { min, max })
    })
}
