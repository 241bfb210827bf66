use cf_project::Snapshot;
use std::fs::{self, File};

#[test]
fn work_is_done_again_when_its_file_is_swapped_under_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lib.rs");
    for expected in [vec![file.clone()], Vec::new()] {
        fs::write(&file, "old").unwrap();
        let work = |_: &_| {
            let text = fs::read_to_string(&file)?;
            if text == "old" {
                // A file's time may lag behind the clock by a tick.
                std::thread::sleep(std::time::Duration::from_millis(30));
                fs::write(&file, "new")?;
            }
            Ok((text, vec![file.clone()]))
        };
        let (made, read) = Snapshot::around(expected, work).unwrap();
        assert!(made == "new" && !read.has_changed());
        fs::write(&file, "newer").unwrap();
        assert!(read.has_changed());
    }
}

#[test]
fn only_content_counts_and_each_change_is_told_once() {
    let folder = tempfile::tempdir().unwrap();
    let (file, absent) = (folder.path().join("a.rs"), folder.path().join("b.rs"));
    fs::write(&file, "one").unwrap();
    let mut snapshot = Snapshot::of([file.clone(), absent.clone()]);
    fs::write(&file, "one").unwrap();
    assert!(snapshot.take_changes().is_empty());

    let time = file.metadata().unwrap().modified().unwrap();
    fs::write(&file, "two").unwrap();
    File::options().write(true).open(&file).unwrap().set_modified(time).unwrap();
    fs::write(&absent, "").unwrap();
    assert_eq!(snapshot.take_changes(), [file, absent]);
    assert!(!snapshot.has_changed());
}
