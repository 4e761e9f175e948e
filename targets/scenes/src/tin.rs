//! A tin can of 200 nodes folds on the cage solver. It is apart from the other scenes, since under an emulator it takes
//! longer than all of them.

use crate::stage::{Failure, Hash, expect};
use crumple_core::{Asset, Body, Budget, Error, Hit, Simd, VertexBuffer, include_blob};

/// Steel of 0.2 mm, 110 mm tall along y and 72.5 mm across.
pub static BLOB: &[u8] = include_blob!("../../../tests/fixtures/tin.crumple");
/// The words of memory that [`fold`] may use.
pub const MEMORY_WORDS: usize = (100 << 10) / 4;

const HEIGHT: f32 = 0.11;
/// Short, so that no frame outlasts a turn of a board's timer.
const FRAME: f32 = 1e-3;
const MOST_FRAMES: usize = 2000;

/// The parts of the scene, in their order.
#[derive(Clone, Copy)]
pub enum Phase {
    /// A ball of 0.2 kg dents the wall at 4 m/s.
    Dent,
    /// A weight of 2 kg lands on the lid at 7 m/s.
    Fold,
    /// Positions and normals.
    Skin,
}

/// Does some work of a phase, and may measure it.
pub type Watch<'a> = &'a mut dyn FnMut(Phase, &mut dyn FnMut() -> Result<(), Error>) -> Result<(), Error>;

/// What the scene left.
pub struct Outcome {
    /// Of the state, and of the vertices.
    pub hashes: [u64; 2],
    /// Names and counts: the nodes, the vertices, and the bytes of each use of the memory.
    pub sizes: [(&'static str, usize); 5],
}

/// Plays the scene, or says why not.
pub fn fold(simd: Simd, memory: &mut [u32], watch: Watch) -> Result<Outcome, &'static str> {
    play(simd, bytemuck::try_cast_slice_mut(memory).unwrap_or_default(), watch).map_err(|failure| failure.0)
}

fn play(simd: Simd, mut memory: &mut [u8], watch: Watch) -> Result<Outcome, Failure> {
    let asset = Asset::load(core::hint::black_box(BLOB))?.with_simd(simd);
    let mesh = asset.mesh();
    let sizes = [
        ("nodes", asset.node_count()),
        ("vertices", mesh.vertex_count()),
        ("state_bytes", asset.state_bytes()),
        ("scratch_bytes", asset.scratch_bytes()),
        ("vertex_bytes", mesh.vertex_count() * size_of::<[f32; 6]>()),
    ];
    let mut take = |(_, needed): (_, usize)| {
        memory.split_off_mut(..needed.next_multiple_of(4)).ok_or(Error::ShortMemory { needed })
    };
    let (mut body, scratch, vertices) = (Body::new(&asset, take(sizes[2])?)?, take(sizes[3])?, take(sizes[4])?);

    let ball = Hit::ball([0.036_25, HEIGHT / 2.0, 0.0], [-4.0, 0.0, 0.0], 0.2, 0.015);
    let weight = Hit::ball([0.0, HEIGHT, 0.0], [0.0, -7.0, 0.0], 2.0, 0.3);
    for (phase, hit) in [(Phase::Dent, ball), (Phase::Fold, weight)] {
        watch(phase, &mut || body.hit(&hit))?;
        for _ in 0..MOST_FRAMES {
            if !body.is_settled() {
                watch(phase, &mut || body.advance(FRAME, &mut Budget::unlimited(), scratch).map(drop))?;
            }
        }
        expect(body.is_settled(), "the can never settled")?;
    }
    expect(body.dent() > HEIGHT / 5.0, "the can did not fold")?;

    let mut buffer = VertexBuffer::new(vertices, size_of::<[f32; 6]>()).positions(0).normals(12);
    watch(Phase::Skin, &mut || body.skin(&mesh, &mut buffer, scratch))?;
    let mut skinned = Hash::default();
    skinned.bytes(vertices);
    Ok(Outcome { hashes: [body.hash(), skinned.0], sizes })
}

impl Outcome {
    /// Gives `print` a line with the hashes, a byte at a time.
    pub fn print_hashes(&self, print: &mut dyn FnMut(u8)) {
        "hashes".bytes().for_each(&mut *print);
        self.hashes.into_iter().for_each(|hash| crate::print_hash(hash, print));
        print(b'\n');
    }
}
