fn included() -> u32 {
    7
}
