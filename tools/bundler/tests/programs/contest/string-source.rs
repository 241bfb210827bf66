use proconio::source::{auto::AutoSource, once::OnceSource};

fn solve(text: &str) -> u128 {
    proconio::input! { from OnceSource::from(text), a: u128, b: u128 }
    a * b
}

fn main() {
    proconio::input! { from AutoSource::from("x 2.5"), c: char, f: f32 }
    println!("{} {c} {f}", solve("99999999999 99999999999"));
}

#[cfg(test)]
mod tests {
    use not_a_dependency::check;

    #[test]
    fn sample() {
        check(super::solve("2 3"), 6);
    }
}
