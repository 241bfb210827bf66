macro_rules! value {
    () => { 1 };
}
