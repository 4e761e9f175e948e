//! Measures the compliance solver on a Cortex-M4F. It prints a line for each figure: a name and a count.
#![no_std]
#![no_main]

use core::hint::black_box;
use crumple_core::internal::compliance::{STRIP, add_columns};
use crumple_core::{Asset, Body, Budget, Error, Hit, Simd, VertexBuffer};
use crumple_firmware::meter::{Meter, Reading};
use crumple_firmware::{Console, entry, exit};
use crumple_scenes::DRUM;

#[entry]
fn main() -> ! {
    let console = Console::open();
    let print = &mut |name: &str, count: usize| console.figure(name, count);
    let meter = Meter::start();
    column_kernel(&meter, print);
    exit(drum(&meter, print).is_ok())
}

/// 32 columns of a 300-node prop. The count does not depend on their values.
#[inline(never)]
fn column_kernel(meter: &Meter, print: &mut dyn FnMut(&str, usize)) {
    const STRIPS: usize = 900usize.div_ceil(STRIP);
    const PAIRS: usize = 16;
    let (matrix, weights, mut out) = ([[1; 8]; STRIPS * PAIRS], [1; PAIRS], [[0.0; STRIP]; STRIPS]);
    let Reading { instructions, .. } = meter.read(&mut || {
        add_columns(Simd::best(), black_box(&matrix), black_box(&weights), black_box(1.0), black_box(&mut out));
    });
    print("instructions_for_1000_multiply_adds", instructions * 1000 / (STRIPS * STRIP * PAIRS * 2));
}

#[inline(never)]
fn drum(meter: &Meter, print: &mut dyn FnMut(&str, usize)) -> Result<(), Error> {
    let (mut state, mut scratch, mut vertices) = ([0u32; 8 << 10], [0u32; 8 << 10], [[0.0f32; 6]; 4096]);
    let loading = meter.check(&mut || black_box(&Asset::load(black_box(DRUM))).as_ref().map(|_| ()).map_err(|e| *e))?;
    let asset = Asset::load(black_box(DRUM))?;
    let mesh = asset.mesh();
    let mut body = Body::new(&asset, bytemuck::bytes_of_mut(&mut state))?;
    let scratch = bytemuck::bytes_of_mut(&mut scratch).get_mut(..asset.scratch_bytes()).unwrap_or_default();

    let mut strike = |hits: &[Hit]| {
        hits.iter().try_fold(Reading::default(), |worst, hit| {
            let before = body.absorbed();
            let reading = meter.check(&mut || play(&mut body, black_box(hit), scratch))?;
            // A hit that left nothing would flatter the figure.
            if body.absorbed() > before { Ok(worst.worse(reading)) } else { Err(Error::InvalidArgument) }
        })
    };
    let side = Hit::ball([0.29, 0.44, 0.0], [-8.0, 0.0, 0.0], 10.0, 0.1);
    let lid = Hit::ball([0.05, 0.88, 0.0], [0.0, -8.0, 0.0], 10.0, 0.1);
    let rim = Hit::ball([0.0, 0.88, 0.29], [0.0, -5.7, -5.7], 10.0, 0.1);
    let ball = strike(&[side, side, lid, rim])?;
    let wall = strike(&[Hit::wall([1.0, 0.1, 0.0], 8.0)])?;
    let resting = meter.check(&mut || {
        (0..100).try_for_each(|_| black_box(&mut body).advance(0.02, &mut Budget::unlimited(), scratch).map(drop))
    })?;
    let mut buffer = VertexBuffer::from_rows(&mut vertices).positions(0).normals(12);
    let skinning = meter.check(&mut || body.skin(&mesh, black_box(&mut buffer), scratch))?;

    print("instructions_for_a_hit", ball.instructions);
    print("instructions_for_a_wall", wall.instructions);
    print("instructions_for_100_idle_frames", resting.instructions);
    print("instructions_to_skin", skinning.instructions);
    print("instructions_to_load", loading.instructions);
    print("nodes", asset.node_count());
    print("vertices", mesh.vertex_count());
    print("blob_bytes", DRUM.len());
    print("ram_bytes", asset.state_bytes() + asset.scratch_bytes() + size_of::<Asset>() + size_of::<Body>());
    print("stack_bytes", ball.worse(wall).worse(skinning).stack_bytes);
    print("stack_bytes_to_load", loading.stack_bytes);
    Ok(())
}

fn play(body: &mut Body, hit: &Hit, scratch: &mut [u8]) -> Result<(), Error> {
    body.hit(hit)?;
    while !body.advance(0.02, &mut Budget::unlimited(), scratch)?.settled() {}
    Ok(())
}
