use itertools::Itertools;

pub fn name() -> String {
    ["a", "b"].iter().join("::")
}
