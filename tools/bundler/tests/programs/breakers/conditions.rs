//! Features and tests are settled when bundling, also in a module's `#![cfg]` and inside macros.
#[cfg(not(test))]
fn mode() -> &'static str {
    "not a test"
}

#[cfg(test)]
fn mode() -> &'static str {
    not_a_dependency::mode()
}

fn main() {
    println!("{} {} {:?}", mode(), cfg!(test), awkward::conditions::all());
}
