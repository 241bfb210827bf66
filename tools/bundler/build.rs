//! Records the platform, which saves asking rustc for it on every run.

fn main() -> Result<(), std::env::VarError> {
    println!("cargo::rustc-env=HOST={}", std::env::var("HOST")?);
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
