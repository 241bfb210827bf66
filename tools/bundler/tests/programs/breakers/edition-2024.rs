//! itertools' `permutations` has a `ref` pattern that edition 2024 rejects, and `gen` is reserved.
use itertools::Itertools;

fn main() {
    let gen = awkward::gen();
    let mut orders = (0..gen).permutations(2);
    println!("{:?} {}", orders.next(), orders.count());

    let mut pair = Some((1, 2));
    if let Some((ref step, total)) = &mut pair {
        *total += step + 1;
    }
    match &pair {
        Some((ref step, total)) => println!("{}", step + total),
        None => println!("none"),
    }
}
