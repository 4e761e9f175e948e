//! Folds a tin can with the cage solver, on a Cortex-M7 with 128 KiB of RAM. It prints the hashes, and then a line for
//! each figure: a name and a count.
#![no_std]
#![no_main]

use crumple_core::Simd;
use crumple_firmware::meter::{Meter, Reading};
use crumple_firmware::{Console, entry, exit};
use crumple_scenes::tin::{self, Phase};

unsafe extern "C" {
    /// The end of all that is in flash, which starts at address zero.
    static __erodata: u8;
}

#[entry]
fn main() -> ! {
    // A static, so that the linker counts it. `entry` turns it into a reference.
    static mut MEMORY: [u32; tin::MEMORY_WORDS] = [0; _];

    let (console, meter) = (Console::open(), Meter::start());
    let (mut outcome, mut counts) = (Err("it did not run"), [0u64; 3]);
    let Reading { high_water, .. } = meter.read(&mut || {
        outcome = tin::fold(Simd::best(), MEMORY, &mut |phase, work| {
            let mut result = Ok(());
            counts[phase as usize] += meter.count(&mut || result = work()) as u64;
            result
        });
    });
    let outcome = outcome.and_then(|outcome| Ok((outcome, high_water.ok_or("the stack overflowed")?)));
    let (outcome, stack_bytes) = outcome.unwrap_or_else(|reason| {
        [reason, "\n"].iter().for_each(|text| console.write(text.as_bytes()));
        exit(false)
    });

    outcome.print_hashes(&mut |byte| console.write(&[byte]));
    let thousands = |phase: Phase| (counts[phase as usize] / 1000) as usize;
    console.figure("thousand_instructions_to_dent", thousands(Phase::Dent));
    console.figure("thousand_instructions_to_fold", thousands(Phase::Fold));
    console.figure("thousand_instructions_to_skin", thousands(Phase::Skin));
    outcome.sizes.iter().for_each(|&(name, count)| console.figure(name, count));
    console.figure("stack_high_water_bytes", stack_bytes);
    console.figure("flash_bytes_of_blob", tin::BLOB.len());
    console.figure("flash_bytes_of_code", (&raw const __erodata).addr() - tin::BLOB.len());
    exit(true)
}
