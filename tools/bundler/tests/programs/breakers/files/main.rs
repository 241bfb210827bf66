mod a;
#[path = "elsewhere/odd name.rs"]
mod odd;

include!("items.rs");

fn main() {
    println!("{} {} {}", a::b::name(), odd::name(), included());
    println!("{:?} {:?}", include_str!("table.txt"), include_bytes!("table.txt").len());
    println!("{}", awkward::nested::inner::TEXT);
}
