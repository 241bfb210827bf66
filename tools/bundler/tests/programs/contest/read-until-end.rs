//> 1 2
//> 30 40
fn main() {
    while !proconio::is_stdin_empty() {
        let (a, b) = proconio::read_value!((i32, i32));
        println!("{}", a + b);
    }
}
