//! Gives the solutions their judge's stack on the systems that fix its size when linking.
//! On Linux the local judge sets it when it starts a solution.

/// The commands set this for a judge whose stack is not Codeforces' 256 MB.
const VARIABLE: &str = "CF_STACK_BYTES";

fn main() {
    let asked: Option<u64> = std::env::var(VARIABLE).ok().and_then(|bytes| bytes.parse().ok());
    let bytes: u64 = asked.unwrap_or(256 << 20).min(2 << 30);
    let target = std::env::var("TARGET").unwrap_or_default();
    let flag = match target.split_once('-').map(|(_, system)| system) {
        Some("pc-windows-msvc") => Some(format!("/STACK:{bytes:#x}")),
        Some("pc-windows-gnu" | "pc-windows-gnullvm") => Some(format!("-Wl,--stack,{bytes:#x}")),
        // Apple's linker takes at most 512 MB on ARM.
        Some("apple-darwin") => Some(format!("-Wl,-stack_size,{:#x}", bytes.min(512 << 20))),
        _ => None,
    };
    if let Some(flag) = flag {
        println!("cargo::rustc-link-arg-bins={flag}");
        println!("cargo::rerun-if-env-changed={VARIABLE}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
