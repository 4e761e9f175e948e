//! Plays the scenes on each instruction set that this machine has. Given `tin`, it folds the can instead.

use crumple_core::Simd;
use crumple_scenes::tin;
use std::io::{self, Write};

fn main() -> io::Result<()> {
    let mut levels = vec![Simd::scalar(), Simd::baseline(), Simd::best().narrowed(), Simd::best()];
    levels.dedup_by_key(|simd| simd.name());
    let mut memory = vec![0; crumple_scenes::MEMORY_WORDS];
    for simd in levels {
        let mut lines = Vec::new();
        let print = &mut |byte| lines.push(byte);
        if std::env::args().nth(1).is_some_and(|scene| scene == "tin") {
            tin::fold(simd, &mut memory, &mut |_, work| work()).map_err(io::Error::other)?.print_hashes(print);
        } else {
            crumple_scenes::play(simd.name(), simd, &mut memory, print);
        }
        io::stdout().write_all(&lines)?;
    }
    Ok(())
}
