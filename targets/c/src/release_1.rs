//! The symbols that take no sizes, for callers whose structs are as long as in the first release that had each.
//!
//! cbindgen does not read this file. The header's generator declares these from their `_sized` forms.

use crate::asset::{CrumpleAsset, CrumpleAssetInfo};
use crate::body::{CrumpleBody, CrumpleBodyInfo, CrumpleProgress};
use crate::collide::{CrumpleCollider, CrumpleCollision, CrumpleKinematics, CrumpleReaction};
use crate::crash::{CrumpleContact, CrumpleCrash, CrumpleCrashInfo, CrumplePassOn};
use crate::events::{CrumpleEvent, CrumpleEventCursor, CrumplePiece};
use crate::hit::{CrumpleBlast, CrumpleHit, CrumpleLoad};
use crate::mesh::{CrumpleDraw, CrumpleMeshInfo, CrumpleVertex};
use crate::parts::{CrumplePart, CrumplePartState, CrumplePose, CrumpleSocket};
use crate::pulse::CrumplePulse;
use crate::rigid::{CrumpleConstraint, CrumpleRigid};
use crate::sized::Growing;
use crate::skin::{CrumpleChanged, CrumpleVertexBuffer};
use crate::status::CrumpleStatus;
use crate::world::{CrumpleActor, CrumpleJoint, CrumplePair, CrumpleWorldInfo, CrumpleWorldSettings};
use core::ffi::c_void;
use core::mem::{MaybeUninit, offset_of};

macro_rules! first_sizes {
    ($($name:ident ends with $field:ident: $last:ty, aligned as $widest:ty;)*) => {$(
        // SAFETY: each is `#[repr(C)]`, and those that are read hold only numbers and raw pointers.
        unsafe impl Growing for $name {
            const FIRST_SIZE: usize =
                (offset_of!($name, $field) + size_of::<$last>()).next_multiple_of(align_of::<$widest>());
        }
    )*};
}

first_sizes! {
    CrumpleAssetInfo ends with anchored: bool, aligned as usize;
    CrumpleProgress ends with settled: bool, aligned as bool;
    CrumpleBodyInfo ends with settled: bool, aligned as usize;
    CrumpleCollider ends with friction: f32, aligned as usize;
    CrumpleActor ends with priority: f32, aligned as u64;
    CrumplePair ends with dominant: u32, aligned as u64;
    CrumpleJoint ends with force: f32, aligned as u64;
    CrumpleWorldSettings ends with most_fragments: u32, aligned as u32;
    CrumpleWorldInfo ends with pressed_energy: f32, aligned as u64;
    CrumpleReaction ends with touched: bool, aligned as u32;
    CrumpleCollision ends with moved: bool, aligned as u32;
    CrumpleContact ends with least_speed: f32, aligned as u32;
    CrumpleCrashInfo ends with is_finished: bool, aligned as u32;
    CrumpleEvent ends with piece: CrumplePiece, aligned as u32;
    CrumpleHit ends with exaggeration: f32, aligned as u32;
    CrumpleBlast ends with tnt: f32, aligned as u32;
    CrumpleLoad ends with pressure: f32, aligned as u32;
    CrumpleMeshInfo ends with has_tangents: bool, aligned as usize;
    CrumpleDraw ends with part: u32, aligned as usize;
    CrumpleVertex ends with part: u32, aligned as u32;
    CrumplePart ends with is_fragment: bool, aligned as usize;
    CrumplePartState ends with detached: bool, aligned as u32;
    CrumpleSocket ends with part: u32, aligned as usize;
    CrumpleRigid ends with box_centre: [f32; 3], aligned as usize;
    CrumpleConstraint ends with preload: f32, aligned as u32;
    CrumpleVertexBuffer ends with tangent_offset: u32, aligned as usize;
}

const fn first_size<T: Growing>(_: *const T) -> usize {
    T::FIRST_SIZE
}

macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),* $(,)?) => $module:ident::$sized:ident($($growing:ident),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> CrumpleStatus {
            unsafe { crate::$module::$sized($($argument,)* $(first_size($growing)),*) }
        }
    )*};
}

forward! {
    crumple_asset_info(asset: Option<&CrumpleAsset>, info: *mut CrumpleAssetInfo)
        => asset::crumple_asset_info_sized(info);
    crumple_body_advance(
        body: Option<&mut CrumpleBody>,
        dt: f32,
        budget: Option<&mut u64>,
        scratch: *mut c_void,
        scratch_bytes: usize,
        progress: *mut CrumpleProgress,
    ) => body::crumple_body_advance_sized(progress);
    crumple_body_info(body: Option<&CrumpleBody>, info: *mut CrumpleBodyInfo) => body::crumple_body_info_sized(info);
    crumple_body_advance_recording(
        body: Option<&mut CrumpleBody>,
        dt: f32,
        budget: Option<&mut u64>,
        scratch: *mut c_void,
        scratch_bytes: usize,
        pulse: Option<&mut CrumplePulse>,
        progress: *mut CrumpleProgress,
    ) => pulse::crumple_body_advance_recording_sized(progress);
    crumple_collider_defaults(collider: *mut CrumpleCollider) => collide::crumple_collider_defaults_sized(collider);
    crumple_collider_drive_to(collider: *mut CrumpleCollider, pose: Option<&CrumplePose>, dt: f32)
        => collide::crumple_collider_drive_to_sized(collider);
    crumple_body_collide(
        body: Option<&mut CrumpleBody>,
        kinematics: Option<&mut CrumpleKinematics>,
        colliders: *mut CrumpleCollider,
        collider_count: usize,
        dt: f32,
        budget: Option<&mut u64>,
        scratch: *mut c_void,
        scratch_bytes: usize,
        reactions: *mut CrumpleReaction,
        collision: *mut CrumpleCollision,
    ) => collide::crumple_body_collide_sized(colliders, reactions, collision);
    crumple_contact_defaults(contact: *mut CrumpleContact) => crash::crumple_contact_defaults_sized(contact);
    crumple_crash_init(
        crash: Option<&mut CrumpleCrash>,
        first: *const CrumpleRigid,
        second: *const CrumpleRigid,
        contact: *const CrumpleContact,
    ) => crash::crumple_crash_init_sized(first, second, contact);
    crumple_crash_info(crash: Option<&CrumpleCrash>, info: *mut CrumpleCrashInfo)
        => crash::crumple_crash_info_sized(info);
    crumple_crash_follow(
        crash: Option<&mut CrumpleCrash>,
        first: *const CrumpleRigid,
        second: *const CrumpleRigid,
        dt: f32,
        closing: Option<&mut MaybeUninit<bool>>,
    ) => crash::crumple_crash_follow_sized(first, second);
    crumple_crash_propagate_impulse(
        crash: Option<&mut CrumpleCrash>,
        rigids: *const CrumpleRigid,
        rigid_count: usize,
        constraints: *const CrumpleConstraint,
        constraint_count: usize,
        scratch: *mut c_void,
        scratch_bytes: usize,
        pass_on: CrumplePassOn,
        context: *mut c_void,
    ) => crash::crumple_crash_propagate_impulse_sized(rigids, constraints);
    crumple_body_next_event(
        body: Option<&CrumpleBody>,
        cursor: Option<&mut CrumpleEventCursor>,
        event: *mut CrumpleEvent,
    ) => events::crumple_body_next_event_sized(event);
    crumple_hit_defaults(hit: *mut CrumpleHit) => hit::crumple_hit_defaults_sized(hit);
    crumple_body_hit(body: Option<&mut CrumpleBody>, hit: *const CrumpleHit) => hit::crumple_body_hit_sized(hit);
    crumple_body_hit_parts(body: Option<&mut CrumpleBody>, hit: *const CrumpleHit)
        => hit::crumple_body_hit_parts_sized(hit);
    crumple_body_blast(body: Option<&mut CrumpleBody>, blast: *const CrumpleBlast)
        => hit::crumple_body_blast_sized(blast);
    crumple_body_set_loads(body: Option<&mut CrumpleBody>, loads: *const CrumpleLoad, load_count: usize)
        => hit::crumple_body_set_loads_sized(loads);
    crumple_mesh_info(asset: Option<&CrumpleAsset>, mesh: u32, info: *mut CrumpleMeshInfo)
        => mesh::crumple_mesh_info_sized(info);
    crumple_mesh_draw(asset: Option<&CrumpleAsset>, mesh: u32, index: u32, draw: *mut CrumpleDraw)
        => mesh::crumple_mesh_draw_sized(draw);
    crumple_mesh_vertex(asset: Option<&CrumpleAsset>, mesh: u32, index: u32, vertex: *mut CrumpleVertex)
        => mesh::crumple_mesh_vertex_sized(vertex);
    crumple_asset_part(asset: Option<&CrumpleAsset>, index: u32, part: *mut CrumplePart)
        => parts::crumple_asset_part_sized(part);
    crumple_body_part(body: Option<&CrumpleBody>, part: u32, state: *mut CrumplePartState)
        => parts::crumple_body_part_sized(state);
    crumple_asset_socket(asset: Option<&CrumpleAsset>, index: u32, socket: *mut CrumpleSocket)
        => parts::crumple_asset_socket_sized(socket);
    crumple_body_skin(
        body: Option<&CrumpleBody>,
        mesh: u32,
        buffer: *const CrumpleVertexBuffer,
        scratch: *mut c_void,
        scratch_bytes: usize,
    ) => skin::crumple_body_skin_sized(buffer);
    crumple_body_skin_changes(
        body: Option<&CrumpleBody>,
        mesh: u32,
        buffer: *const CrumpleVertexBuffer,
        record: *mut c_void,
        record_bytes: usize,
        scratch: *mut c_void,
        scratch_bytes: usize,
        changed: CrumpleChanged,
        context: *mut c_void,
    ) => skin::crumple_body_skin_changes_sized(buffer);
    crumple_crash_spread(
        crash: Option<&mut CrumpleCrash>,
        rigids: *const CrumpleRigid,
        rigid_count: usize,
        constraints: *const CrumpleConstraint,
        constraint_count: usize,
        scratch: *mut c_void,
        scratch_bytes: usize,
        pass_on: CrumplePassOn,
        context: *mut c_void,
    ) => crash::crumple_crash_propagate_impulse_sized(rigids, constraints);
}

#[unsafe(no_mangle)]
extern "C" fn crumple_crash_spread_bytes(
    rigid_count: usize,
    hold_count: usize,
    scratch_bytes: Option<&mut MaybeUninit<usize>>,
) -> CrumpleStatus {
    crate::crash::crumple_crash_propagate_impulse_bytes(rigid_count, hold_count, scratch_bytes)
}
