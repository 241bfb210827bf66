pub const INDENTED: &str = r"a raw string
        keeps its spaces
/// and this line";

pub const LONG: &str = "a line of more than 200 characters, a line of more than 200 characters, a line of more than 200 characters,\ta line of more than 200 characters, a line of more than 200 characters, a line of more than 200 characters";
