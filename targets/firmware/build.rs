//! Gives the linker the memory map of the QEMU board that runs the target.

fn main() -> Result<(), std::env::VarError> {
    let board = match std::env::var("TARGET")?.as_str() {
        "thumbv7em-none-eabihf" if cfg!(feature = "m7") => "mps2-an500",
        "thumbv7em-none-eabihf" => "mps2-an386",
        "thumbv6m-none-eabi" => "microbit",
        "riscv32imafc-unknown-none-elf" => {
            // Unlike `cortex-m-rt`, `riscv-rt` does not include the map itself.
            println!("cargo::rustc-link-arg=-Tmemory.x");
            "virt"
        }
        other => panic!("no board is set up for {other}"),
    };
    println!("cargo::rerun-if-changed=memory");
    println!("cargo::rustc-link-search={}/memory/{board}", std::env::var("CARGO_MANIFEST_DIR")?);
    println!("cargo::rustc-link-arg=-Tlink.x");
    Ok(())
}
