//! Counts the instructions and the stack that some work takes.
//!
//! Under QEMU's `-icount`, SysTick follows the instructions executed. On a real board it follows cycles.

use core::arch::asm;

const CONTROL: *mut u32 = 0xe000_e010 as *mut u32;
const RELOAD: *mut u32 = 0xe000_e014 as *mut u32;
const CURRENT: *mut u32 = 0xe000_e018 as *mut u32;
const TICKS: u32 = 0x00ff_ffff;

const PAINT: u32 = 0xc0de_57ac;
const MOST_PAINTED_WORDS: usize = 16 << 10;
/// A frame need not write all of its words, so a stack that came this near to the end may have passed it.
const MARGIN_WORDS: usize = 512;

unsafe extern "C" {
    /// The end of the statics.
    static __sheap: u8;
    /// The end of RAM.
    static _stack_start: u8;
}

/// What some work took.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// Exact to one tick.
    pub instructions: usize,
    /// The stack of the work alone.
    pub stack_bytes: usize,
    /// The bytes of stack with its callers' frames. `None` if it may have overflowed.
    pub high_water: Option<usize>,
}

impl Reading {
    /// The greater of each figure.
    pub fn worse(self, other: Self) -> Self {
        Self {
            instructions: self.instructions.max(other.instructions),
            stack_bytes: self.stack_bytes.max(other.stack_bytes),
            high_water: self.high_water.zip(other.high_water).map(|(a, b)| a.max(b)),
        }
    }
}

/// SysTick, calibrated.
pub struct Meter {
    instructions_a_tick: usize,
}

impl Meter {
    /// Starts SysTick, and calibrates it on a loop of a known length.
    pub fn start() -> Self {
        const TURNS: usize = 100_000;
        // SAFETY: every Cortex-M4 and M7 has these registers, and no interrupt is enabled.
        unsafe {
            RELOAD.write_volatile(TICKS);
            CURRENT.write_volatile(0);
            CONTROL.write_volatile(0b101);
        }
        // SAFETY: the loop touches one register and the flags.
        let spin = &mut || unsafe { asm!("2:", "subs {0}, #1", "bne 2b", inout(reg) TURNS => _, options(nostack)) };
        let ticks = Self { instructions_a_tick: 1 }.read(spin).instructions.max(1);
        Self { instructions_a_tick: (2 * TURNS + ticks / 2) / ticks }
    }

    /// The instructions that some work takes. Past 2²⁴ ticks the count starts again.
    #[inline(always)]
    pub fn count(&self, work: &mut dyn FnMut()) -> usize {
        // SAFETY: as in `start`.
        let now = || unsafe { CURRENT.read_volatile() };
        let before = now();
        work();
        (before.wrapping_sub(now()) & TICKS) as usize * self.instructions_a_tick
    }

    /// Paints the unused stack, does the work, and finds the deepest word that has lost its paint.
    #[inline(never)]
    pub fn read(&self, work: &mut dyn FnMut()) -> Reading {
        let top: *mut u32;
        // SAFETY: with no interrupts, nothing else uses the RAM between the statics and the stack pointer.
        unsafe {
            asm!("mov {}, sp", out(reg) top, options(nomem, nostack));
            let words = MOST_PAINTED_WORDS.min(top.addr().saturating_sub((&raw const __sheap).addr()) / 4);
            (1..=words).for_each(|depth| top.sub(depth).write_volatile(PAINT));
            let instructions = self.count(work);
            let deepest = (1..=words).rfind(|&depth| top.sub(depth).read_volatile() != PAINT).unwrap_or(0);
            let above = (&raw const _stack_start).addr() - top.addr();
            let high_water = (deepest + MARGIN_WORDS <= words).then_some(above + 4 * deepest);
            Reading { instructions, stack_bytes: 4 * deepest, high_water }
        }
    }

    /// [`Meter::read`], for work that can fail.
    pub fn check<E>(&self, work: &mut impl FnMut() -> Result<(), E>) -> Result<Reading, E> {
        let mut outcome = Ok(());
        let reading = self.read(&mut || outcome = work());
        outcome.map(|()| reading)
    }
}
