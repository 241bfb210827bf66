pub fn name() -> &'static str {
    "odd" // This file ends in a comment.
}
// }
