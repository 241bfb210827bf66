mod itertools {
    pub fn join() -> String {
        ::itertools::join(1..4, "+")
    }
}

fn main() {
    println!("{}", itertools::join());
}
