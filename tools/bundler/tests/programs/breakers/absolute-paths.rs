//> 2 5 4
use ::itertools::Itertools;
use ::{proconio::marker::Usize1, std::cmp::Reverse};

#[::proconio::fastout]
fn main() {
    ::proconio::input! { a: [Usize1] }
    println!("{}", ::itertools::join(a.iter().sorted_by_key(|&x| Reverse(x)), " "));
    println!("{}", <_ as ::itertools::Itertools>::collect_vec(0..2).len());
}
