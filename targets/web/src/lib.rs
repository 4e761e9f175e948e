//! The core for the viewer's page: one body an instance, behind plain exports.
//!
//! `host-tools/src/viewer/page/core.js` is the other side. An export that the core refuses hands
//! the reason to the page's `refuse`. A pointer that an export returns is good until the next call.
#![no_std]

mod page;
mod session;

use crumple_core::{Budget, Hinge, Hit, VertexBuffer};
use session::with;

/// Room for the page to copy a blob into. Null when memory has run out.
#[unsafe(no_mangle)]
extern "C" fn reserve(bytes: usize) -> *mut u8 {
    page::reserve(bytes).map_or(core::ptr::null_mut(), <[u8]>::as_mut_ptr)
}

/// Checks a blob, and makes an undamaged body of it.
///
/// # Safety
/// `blob` is what [`reserve`] gave for `bytes`, and the page writes to it no more.
#[unsafe(no_mangle)]
unsafe extern "C" fn load(blob: *const u8, bytes: usize) {
    // SAFETY: reserved memory is never freed.
    page::report(session::open(unsafe { core::slice::from_raw_parts(blob, bytes) }));
}

/// Makes the body as new, with every part attached.
#[unsafe(no_mangle)]
extern "C" fn reset() {
    session::reset();
}

#[unsafe(no_mangle)]
extern "C" fn ball(x: f32, y: f32, z: f32, vx: f32, vy: f32, vz: f32, mass: f32, radius: f32) {
    with(|body, _| body.hit(&Hit::ball([x, y, z], [vx, vy, vz], mass, radius)));
}

#[unsafe(no_mangle)]
extern "C" fn wall(x: f32, y: f32, z: f32, speed: f32) {
    with(|body, _| body.hit(&Hit::wall([x, y, z], speed)));
}

#[unsafe(no_mangle)]
extern "C" fn repair(share: f32) {
    with(|body, _| body.repair(share));
}

/// Whether the shape changed.
#[unsafe(no_mangle)]
extern "C" fn advance(dt: f32, units: u32) -> bool {
    with(|body, buffers| Ok(body.advance(dt, &mut Budget::new(units.into()), buffers.solving)?.moved()))
}

#[unsafe(no_mangle)]
extern "C" fn is_settled() -> bool {
    with(|body, _| Ok(body.is_settled()))
}

/// A position, a normal, the marks and the weights of the folds, for each vertex of the render mesh. The page's shader
/// adds the folds to the normal.
#[unsafe(no_mangle)]
extern "C" fn skin() -> *const u8 {
    with(|body, buffers| {
        let mut vertices =
            VertexBuffer::new(buffers.vertices, session::STRIDE).positions(0).normals(12).marks(24).folds(32);
        body.skin(&body.asset().mesh(), &mut vertices, buffers.skinning)?;
        Ok(buffers.vertices.as_ptr())
    })
}

/// Three numbers for each simulation node.
#[unsafe(no_mangle)]
extern "C" fn displacements() -> *const [f32; 3] {
    with(|body, _| Ok(body.displacements().as_ptr()))
}

/// Three numbers.
#[unsafe(no_mangle)]
extern "C" fn vertex_displacement(vertex: usize) -> *const f32 {
    with(|body, buffers| Ok(buffers.answer(body.vertex_displacement(&body.asset().mesh(), vertex))))
}

/// Null while the part is shut and attached. Otherwise its centre of mass, its velocity, the number of its
/// collider's points, and those points.
#[unsafe(no_mangle)]
extern "C" fn piece(part: usize) -> *const f32 {
    with(|body, buffers| {
        let piece = body.asset().parts().nth(part).and_then(|part| body.piece(part.id()));
        Ok(piece.map_or(core::ptr::null(), |piece| {
            let head = piece.centre_of_mass.into_iter().chain(piece.velocity).chain([piece.collider().len() as f32]);
            buffers.answer(head.chain(piece.collider().iter().flatten().copied()))
        }))
    })
}

/// Null unless the part is attached, and swings with an open one. Otherwise that one's number, two points of its hinge,
/// and the angle to which it opens.
#[unsafe(no_mangle)]
extern "C" fn swing(part: usize) -> *const f32 {
    with(|body, buffers| {
        let part = body.asset().parts().nth(part).map(|part| part.id()).filter(|&part| !body.is_detached(part));
        let hung = part.and_then(|part| body.swings_with(part)).and_then(|open| Some((open, body.hinge(open)?)));
        Ok(hung.map_or(core::ptr::null(), |(open, Hinge { axis: [from, to], range: [least, most], .. })| {
            buffers.answer([open.index() as f32].into_iter().chain(from).chain(to).chain([least + most]))
        }))
    })
}

#[unsafe(no_mangle)]
extern "C" fn is_cracked(part: usize) -> bool {
    with(|body, _| Ok(body.asset().parts().nth(part).is_some_and(|part| body.is_cracked(part.id()))))
}

#[unsafe(no_mangle)]
extern "C" fn dent() -> f32 {
    with(|body, _| Ok(body.dent()))
}

#[unsafe(no_mangle)]
extern "C" fn absorbed() -> f32 {
    with(|body, _| Ok(body.absorbed()))
}

#[unsafe(no_mangle)]
extern "C" fn hash() -> u64 {
    with(|body, _| Ok(body.hash()))
}
