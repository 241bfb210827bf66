use awkward::habits::{next_seed, Modulus, Name};

struct Seven;

impl Modulus for Seven {
    const M: u64 = 7;
}

#[allow(non_camel_case_types)]
fn zero<t: Default>(_: impl Modulus) -> t {
    t::default()
}

fn main() {
    println!("{} {} {}", Name::Given("a".into()).text(), next_seed(), zero::<u8>(Seven));
}
