//! What the programs in `bin/` share: an entry point, a way out to the host, and no way to panic.
//!
//! There is no allocator either, so a program that links can neither allocate nor panic.
#![no_std]
#![deny(missing_docs)]

#[cfg(target_arch = "arm")]
pub mod meter;

#[cfg(target_arch = "arm")]
pub use cortex_m_rt::entry;
#[cfg(target_arch = "riscv32")]
pub use riscv_rt::entry;

use semihosting::fd::{OwnedFd, RawFd};
use semihosting::sys::arm_compat::syscall::{OperationNumber, ParamRegR, syscall_readonly};
use semihosting::sys::arm_compat::{OpenMode, sys_open};

/// The host's standard output, through semihosting.
pub struct Console(RawFd);

impl Console {
    /// Opens it, or ends the program.
    pub fn open() -> Self {
        Self(sys_open(c":tt", OpenMode::WRONLY_TRUNC).map_or_else(|_| exit(false), OwnedFd::into_raw_fd))
    }

    /// Writes all of `bytes`, or ends the program.
    pub fn write(&self, bytes: &[u8]) {
        let block = [ParamRegR::raw_fd(self.0), ParamRegR::buf(bytes), ParamRegR::usize(bytes.len())];
        // SAFETY: the block is as SYS_WRITE takes it. The crate's own wrappers assert on the handle.
        let unwritten = unsafe { syscall_readonly(OperationNumber::SYS_WRITE, ParamRegR::block(&block)) };
        if unwritten.usize() != 0 {
            exit(false);
        }
    }

    /// Writes a line with a name and a count.
    pub fn figure(&self, name: &str, count: usize) {
        self.write(name.as_bytes());
        self.write(b" ");
        self.number(count);
        self.write(b"\n");
    }

    /// By hand, because `core::fmt` can panic.
    fn number(&self, number: usize) {
        if number >= 10 {
            self.number(number / 10);
        }
        self.write(&[b'0' + (number % 10) as u8]);
    }
}

/// Stops the emulator.
pub fn exit(success: bool) -> ! {
    semihosting::process::exit(i32::from(!success))
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        /// Defined nowhere: the link fails if any path to a panic is left.
        safe fn the_firmware_can_panic() -> !;
    }
    the_firmware_can_panic()
}
