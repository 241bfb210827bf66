//! Gives the solutions Codeforces' 256 MB stack on the systems that fix its size when linking.
//! On Linux the local judge sets it when it starts a solution.

fn main() {
    let target = std::env::var("TARGET").unwrap_or_default();
    let flag = match target.split_once('-').map(|(_, system)| system) {
        Some("pc-windows-msvc") => Some("/STACK:0x10000000"),
        Some("pc-windows-gnu" | "pc-windows-gnullvm") => Some("-Wl,--stack,0x10000000"),
        Some("apple-darwin") => Some("-Wl,-stack_size,0x10000000"),
        _ => None,
    };
    if let Some(flag) = flag {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
