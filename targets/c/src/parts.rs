//! Parts and sockets.

use crate::asset::CrumpleAsset;
use crate::body::CrumpleBody;
use crate::opaque::Opaque;
use crate::pointer::give;
use crate::sized::fill;
use crate::status::{CrumpleStatus, Result, status};
use crate::text::{CrumpleText, read_name};
use core::ffi::c_char;
use core::mem::MaybeUninit;
use crumple_core::{Asset, Part, PartId, PartKind, Socket};

/// Stands for no part, or no offset.
pub const CRUMPLE_NONE: u32 = 0xffff_ffff;

/// How a part follows the body.
#[repr(u32)]
pub enum CrumplePartKind {
    /// It dents.
    Panel = 0,
    /// It gives, and springs back.
    Elastic = 1,
    /// It never changes shape.
    Rigid = 2,
    /// It bends with its frame until it shatters.
    Glass = 3,
}

/// A named piece of an asset that can leave it.
#[repr(C)]
pub struct CrumplePart {
    /// The name of its node in the source. Fragment K of a pane is NAME#K.
    pub name: CrumpleText,
    /// How it follows the body.
    pub kind: CrumplePartKind,
    /// The part that takes this one along when it leaves, or `CRUMPLE_NONE`.
    pub parent: u32,
    /// Kilograms.
    pub mass: f32,
    /// The impulse on it, in N s, that detaches or shatters it. Infinite if none does.
    pub breaks_at: f32,
    /// It is a piece of a pane of glass, which is then its parent.
    pub is_fragment: bool,
    /// The impulse on it, in N s, that bursts its latch. Infinite with no hinge. Since version 2.
    pub opens_at: f32,
    /// The impulse on a pane, in N s, that cracks it. Infinite if none does. Since version 2.
    pub cracks_at: f32,
}

/// How one body's part stands.
#[repr(C)]
pub struct CrumplePartState {
    /// The largest permanent displacement under it, in metres.
    pub damage: f32,
    /// It has been detached or shattered.
    pub detached: bool,
    /// It hangs on its hinge. Since version 2.
    pub open: bool,
    /// It is a cracked pane, or a fragment of one, and is still in its frame. Since version 2.
    pub cracked: bool,
    /// The open part whose piece carries it, which may be itself; or `CRUMPLE_NONE`. Since version 2.
    pub swings_with: u32,
}

/// A place to hang a lamp, a wheel or an effect.
#[repr(C)]
pub struct CrumpleSocket {
    /// Its name in the asset file.
    pub name: CrumpleText,
    /// The part that it rides on and leaves with.
    pub part: u32,
}

/// Where a socket is, in the body's frame; or where a collider is to go, in the world's.
#[repr(C)]
pub struct CrumplePose {
    /// Metres.
    pub position: [f32; 3],
    /// A unit quaternion: x, y, z and w. For a socket, how it has turned since the bake.
    pub rotation: [f32; 4],
}

pub(crate) fn part_at<'b>(asset: &Asset<'b>, index: u32) -> Result<Part<'b>> {
    asset.parts().nth(index as usize).ok_or(CrumpleStatus::NotFound)
}

/// `None` for `CRUMPLE_NONE`.
pub(crate) fn optional_part(asset: &Asset, index: u32) -> Result<Option<PartId>> {
    (index != CRUMPLE_NONE).then(|| Ok(part_at(asset, index)?.id())).transpose()
}

fn socket_at<'b>(asset: &Asset<'b>, index: u32) -> Result<Socket<'b>> {
    asset.sockets().nth(index as usize).ok_or(CrumpleStatus::NotFound)
}

/// Describes part number `index`. Each comes after its parent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crumple_asset_part_sized(
    asset: Option<&CrumpleAsset>,
    index: u32,
    part: *mut CrumplePart,
    part_size: usize,
) -> CrumpleStatus {
    status(|| {
        let found = part_at(CrumpleAsset::get(asset)?, index)?;
        let described = CrumplePart {
            name: found.name().into(),
            kind: match found.kind() {
                PartKind::Elastic => CrumplePartKind::Elastic,
                PartKind::Rigid => CrumplePartKind::Rigid,
                PartKind::Glass => CrumplePartKind::Glass,
                _ => CrumplePartKind::Panel,
            },
            parent: found.parent().map_or(CRUMPLE_NONE, |parent| parent.index() as u32),
            mass: found.mass(),
            breaks_at: found.breaks_at().unwrap_or(f32::INFINITY),
            is_fragment: found.is_fragment(),
            opens_at: found.opens_at().unwrap_or(f32::INFINITY),
            cracks_at: found.cracks_at().unwrap_or(f32::INFINITY),
        };
        unsafe { fill(part, part_size, described) }
    })
}

/// Finds the first part with a name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crumple_asset_find_part(
    asset: Option<&CrumpleAsset>,
    name: *const c_char,
    index: Option<&mut MaybeUninit<u32>>,
) -> CrumpleStatus {
    status(|| {
        let found = CrumpleAsset::get(asset)?.find_part(unsafe { read_name(name) }?);
        give(index, found.ok_or(CrumpleStatus::NotFound)?.id().index() as u32)
    })
}

/// Tells how a body's part stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crumple_body_part_sized(
    body: Option<&CrumpleBody>,
    part: u32,
    state: *mut CrumplePartState,
    state_size: usize,
) -> CrumpleStatus {
    status(|| {
        let body = CrumpleBody::get(body)?;
        let part = part_at(body.asset(), part)?.id();
        let value = CrumplePartState {
            damage: body.damage(part),
            detached: body.is_detached(part),
            open: body.is_open(part),
            cracked: body.is_cracked(part),
            swings_with: body.swings_with(part).map_or(CRUMPLE_NONE, |part| part.index() as u32),
        };
        unsafe { fill(state, state_size, value) }
    })
}

/// Detaches a part now, with those that hang on it. Glass shatters, a whole pane at a time.
#[unsafe(no_mangle)]
pub extern "C" fn crumple_body_detach(body: Option<&mut CrumpleBody>, part: u32) -> CrumpleStatus {
    status(|| {
        let body = CrumpleBody::get_mut(body)?;
        Ok(body.detach(part_at(body.asset(), part)?.id())?)
    })
}

/// Puts a part back as new, with all that are mounted on it. Skin the mesh again afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn crumple_body_attach(body: Option<&mut CrumpleBody>, part: u32) -> CrumpleStatus {
    status(|| {
        let body = CrumpleBody::get_mut(body)?;
        Ok(body.attach(part_at(body.asset(), part)?.id())?)
    })
}

/// Loads one part with an `impulse`, in N s, such as its hanging piece took in the engine. Past its limits it opens,
/// cracks or leaves at once.
#[unsafe(no_mangle)]
pub extern "C" fn crumple_body_load_part(body: Option<&mut CrumpleBody>, part: u32, impulse: f32) -> CrumpleStatus {
    status(|| {
        let body = CrumpleBody::get_mut(body)?;
        Ok(body.load_part(part_at(body.asset(), part)?.id(), impulse)?)
    })
}

/// Describes socket number `index`. They are in the asset file's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crumple_asset_socket_sized(
    asset: Option<&CrumpleAsset>,
    index: u32,
    socket: *mut CrumpleSocket,
    socket_size: usize,
) -> CrumpleStatus {
    status(|| {
        let found = socket_at(CrumpleAsset::get(asset)?, index)?;
        let value = CrumpleSocket { name: found.name().into(), part: found.part().index() as u32 };
        unsafe { fill(socket, socket_size, value) }
    })
}

/// Finds the socket with a name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crumple_asset_find_socket(
    asset: Option<&CrumpleAsset>,
    name: *const c_char,
    index: Option<&mut MaybeUninit<u32>>,
) -> CrumpleStatus {
    status(|| {
        let name = unsafe { read_name(name) }?;
        let found = CrumpleAsset::get(asset)?.sockets().position(|socket| socket.name() == name);
        give(index, found.ok_or(CrumpleStatus::NotFound)? as u32)
    })
}

/// Tells where a socket is now.
#[unsafe(no_mangle)]
pub extern "C" fn crumple_body_socket(
    body: Option<&CrumpleBody>,
    socket: u32,
    pose: Option<&mut MaybeUninit<CrumplePose>>,
) -> CrumpleStatus {
    status(|| {
        let body = CrumpleBody::get(body)?;
        let found = body.socket(socket_at(body.asset(), socket)?.id()).ok_or(CrumpleStatus::NotFound)?;
        give(pose, CrumplePose { position: found.position, rotation: found.rotation })
    })
}
