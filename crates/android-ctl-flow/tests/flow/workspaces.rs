//! Choosing a run's flows: folders, `config.yaml`, tags and shards.

use android_ctl_core::{Result, catalog::Envelope};
use android_ctl_flow::{Selection, Variables, Workspace, catalog};

use crate::Stage;

const FLOW: &str = "appId: a.b\n---\n- back";

impl Stage {
    pub(crate) fn workspace(&self, selection: Selection) -> Result<Workspace> {
        Workspace::load(&[self.path("flows")], &selection, &catalog(), &Variables::default())
    }

    fn chosen(&self, selection: Selection) -> String {
        let workspace = self.workspace(selection).unwrap_or_else(|error| panic!("{}", Envelope::from(error).text()));
        Vec::from_iter(workspace.flows().iter().map(|flow| flow.name())).join(" ")
    }

    fn left_out(&self, selection: Selection) -> Vec<String> {
        let workspace = self.workspace(selection).unwrap();
        let name = |file: &std::path::Path| file.file_stem().unwrap().to_str().unwrap().to_owned();
        workspace.left_out().iter().map(|flow| format!("{}: {}", name(&flow.file), flow.reason)).collect()
    }

    fn refusal(&self, selection: Selection) -> String {
        Envelope::from(self.workspace(selection).err().unwrap()).text().to_owned()
    }
}

fn all() -> Selection {
    Selection::default()
}

#[test]
fn a_folder_stands_for_its_own_flows_and_says_which_others_it_has() {
    let stage = Stage::new();
    for name in ["b.YML", ".hidden.yaml", "notes.txt", "sub/c.yaml", "sub/used.yaml", "node_modules/d.yaml"] {
        stage.write(&format!("flows/{name}"), FLOW);
    }
    stage.write("flows/Config.yaml", FLOW);
    stage.write("flows/a.yaml", "- runFlow: sub/used.yaml");
    stage.write("flows/nightly.yaml", "includeTags: [slow]");
    stage.write("flows/site.yaml", "url: https://example.com\n---\n- back");
    stage.write("flows/sub/pubspec.yaml", "name: app");
    assert_eq!(stage.chosen(all()), "Config a b");
    assert_eq!(stage.left_out(all()), ["site: for the web", ".hidden: hidden", "c: in a subfolder"]);
    assert!(stage.refusal(all().config(stage.path("flows/nightly.yaml"))).contains("left out: 3 (none of the tags"));
}

#[test]
fn a_workspace_file_chooses_and_orders_however_it_was_saved() {
    let config =
        "flows:\n  - '**'\n  - '!old/*'\nexcludeTags: util\nexecutionOrder:\n  flowsOrder: [z, Sign in]\nenv: {A: 1}\n";
    for (name, content) in [
        ("config.yaml", config.to_owned()),
        ("config.yml", format!("\u{feff}{}", config.replace('\n', "\r\n"))),
        ("Config.YAML", format!("---\n{config}")),
    ] {
        let stage = Stage::new();
        stage.write(&format!("flows/{name}"), content);
        for name in ["a", "x/y/z", "x/config", "old/b"] {
            stage.write(&format!("flows/{name}.yaml"), FLOW);
        }
        stage.write("flows/x/1.yaml", "name: Sign in\n---\n- back");
        stage.write("flows/x/2.yaml", "tags: [util]\n---\n- nonsense");
        assert_eq!(stage.chosen(all()), "z Sign in a");
        assert_eq!(
            stage.left_out(all()),
            ["2: the tag \"util\" is excluded", "b: not matched by `flows` of the workspace"]
        );
        assert!(stage.workspace(all()).unwrap().warnings()[0].contains("\"env\" is ignored"));
    }
}

#[test]
fn a_workspace_that_is_wrong_or_chooses_nothing_is_refused() {
    let stage = Stage::new();
    stage.write("flows/sub/a.yaml", FLOW);
    for (config, saying) in [
        ("", "left out: 1 (in a subfolder)"),
        ("flows: [other/*]", "no flow to run"),
        ("flows: ['!a']", "config.yaml:1: `flows` needs a pattern"),
        ("flows:\n  - '{a'", "config.yaml:2: this is not a valid pattern"),
        ("flows: '**'\nexecutionOrder: {flowsOrder: [b, a]}", "names \"b\", which is not among"),
        ("executionOrder: {flowOrder: [a]}", "did you mean flowsOrder?"),
        ("- back", "key: value"),
    ] {
        stage.write("flows/config.yaml", config);
        assert!(stage.refusal(all()).contains(saying), "{config}: {}", stage.refusal(all()));
    }
}

#[test]
fn only_the_flows_that_the_tags_choose_need_to_be_right() {
    let stage = Stage::new();
    stage.write("flows/a.yaml", "tags: [smoke]\n---\n- back");
    stage.write("flows/b.yaml", "tags: [Smoke, slow]\n---\n- back");
    stage.write("flows/c.yaml", "tags: [ios]\n---\n- runScript: a.js\n- nonsense");

    assert_eq!(stage.chosen(all().exclude_tags(["IOS"])), "a b");
    assert_eq!(stage.chosen(all().include_tags([" smoke"]).exclude_tags(["slow"])), "a");
    assert!(stage.refusal(all().include_tags(["none"])).contains("no flow to run"));
    let faults = stage.refusal(all());
    assert!(faults.contains("c.yaml:3: ") && faults.contains("c.yaml:4: "), "{faults}");

    // Its tags cannot be read, so it might be one of the chosen.
    stage.write("flows/d.yaml", "tags: [ios\n---\n- back");
    assert!(stage.refusal(all().include_tags(["smoke"])).contains("not YAML"));
}

#[test]
fn each_flow_is_in_one_shard_and_ordered_flows_stay_together() {
    let stage = Stage::new();
    for name in ["a", "b", "c", "d", "e"] {
        stage.write(&format!("flows/{name}.yaml"), FLOW);
    }
    assert_eq!([1, 2].map(|number| stage.chosen(all().shard(number, 2))), ["a c e", "b d"]);
    stage.write("flows/config.yaml", "executionOrder: {flowsOrder: [e, d]}");
    assert_eq!([1, 2, 3].map(|number| stage.chosen(all().shard(number, 3))), ["e d c", "a", "b"]);
    assert!(stage.refusal(all().shard(5, 5)).contains("5 (in another shard)"));
    assert!([(0, 2), (3, 2), (0, 0)].iter().all(|(at, of)| stage.refusal(all().shard(*at, *of)).contains("no shard")));
}
