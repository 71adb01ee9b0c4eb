//! Finding the flows in a folder, and choosing them by tag.

use android_ctl_core::{Result, catalog::Envelope};
use android_ctl_flow::{Flow, TagFilter, Variables, catalog, find_flows};

use crate::Stage;

fn names(stage: &Stage, filter: TagFilter) -> Result<Vec<String>> {
    let flows = Flow::load_all(&find_flows(stage.path("flows"))?, &filter, &catalog(), &Variables::default())?;
    Ok(flows.iter().map(|flow| flow.name().to_owned()).collect())
}

#[test]
fn a_folder_stands_for_its_own_yaml_files_in_order() {
    let stage = Stage::new();
    for name in ["b.YML", "a.yaml", "config.yaml", ".hidden.yaml", "notes.txt", "sub/c.yaml"] {
        stage.write(&format!("flows/{name}"), "- back");
    }
    assert_eq!(find_flows(stage.path("flows")).unwrap(), [stage.path("flows/a.yaml"), stage.path("flows/b.YML")]);
    assert_eq!(find_flows(stage.path("flows/notes.txt")).unwrap(), [stage.path("flows/notes.txt")]);

    stage.write("empty/notes.txt", "");
    assert!(find_flows(stage.path("empty")).unwrap_err().message().contains("has no flows"));
}

#[test]
fn only_the_flows_that_the_tags_choose_need_to_be_right() {
    let stage = Stage::new();
    stage.write("flows/a.yaml", "tags: [smoke]\n---\n- back");
    stage.write("flows/b.yaml", "tags: [Smoke, slow]\n---\n- back");
    stage.write("flows/c.yaml", "tags: [ios]\n---\n- runScript: a.js\n- nonsense");
    let all = TagFilter::default;
    let refusal = |filter| Envelope::from(names(&stage, filter).unwrap_err()).text().to_owned();

    assert_eq!(names(&stage, all().exclude(["IOS"])).unwrap(), ["a", "b"]);
    assert_eq!(names(&stage, all().include([" smoke"]).exclude(["slow"])).unwrap(), ["a"]);
    assert!(refusal(all().include(["none"])).contains("no flow to run"));
    let faults = refusal(all());
    assert!(faults.contains("c.yaml:3: ") && faults.contains("c.yaml:4: "), "{faults}");

    // Its tags cannot be read, so it might be one of the chosen.
    stage.write("flows/d.yaml", "tags: [ios\n---\n- back");
    assert!(refusal(all().include(["smoke"])).contains("not YAML"));
}
