use cf_project::Scratch;
use std::fs;

#[test]
fn a_scratch_folder_that_cannot_be_emptied_is_passed_over() {
    let work = tempfile::tempdir().unwrap();
    let first = Scratch::new(work.path()).unwrap().path().to_owned();
    // No system removes a file as a folder.
    fs::write(&first, "").unwrap();
    let second = Scratch::new(work.path()).unwrap();
    assert!(second.path() != first && second.path().is_dir());
}
