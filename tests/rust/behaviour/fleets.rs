use android_ctl_core::{
    Code, Fleet,
    catalog::{CallOptions, Catalog},
};
use serde_json::json;

use crate::*;

scenarios! {
    async fn each_device_has_its_own_outcome_and_one_failure_stops_no_other(stage) {
        let other = match stage.rig {
            Some(_) => Stage::through_adb(stage.route).await,
            None => Stage::in_memory(stage.api, stage.route).await,
        };
        let fleet = Fleet::new([("a".to_owned(), stage.session()), ("b:1".to_owned(), other.session())]).unwrap();
        let call = async |name, arguments| serde_json::to_value(fleet.call(&Catalog::default(), name, arguments, CallOptions::default()).await).unwrap();

        let shots = call("screenshot", json!({"out": stage.path("s.png"), "max_size": 32})).await;
        assert_eq!((&shots["verified"], &shots["data"]["outcomes"][1]["device"]), (&json!(true), &json!("b:1")));
        assert!(stage.path("a/s.png").is_file() && stage.path("b-1/s.png").is_file());

        let pulled = fleet.call(&Catalog::default(), "pull", json!({"path": "/system/build.prop", "out": stage.folder.path()}), CallOptions::default()).await;
        assert!(pulled.result().is_ok() && stage.path("a/build.prop").is_file() && stage.path("b-1/build.prop").is_file());

        stage.ignoring("yes");
        let mut options = CallOptions::default();
        options.timeout = Some(BRIEFLY);
        let mixed = fleet.call(&Catalog::default(), "set_dark_mode", json!({"mode": "on"}), options).await;
        let error = failed(mixed.result().map_err(Error::clone), Code::SomeFailed, "1 of 2 devices: a");
        let outcomes = &error.details()["outcomes"];
        assert_eq!((&outcomes[0]["problem"]["code"], &outcomes[1]["verified"]), (&json!("not_applied"), &json!(true)));
        assert_eq!(other.sh("cmd uimode night").await, "Night mode: yes");

        stage.garbling("power");
        assert_eq!(call("stay_awake", json!({"on": true})).await["verification"], "state-unreadable");
        stage.garbling("battery");
        let typed = fleet.each(|device| device.battery()).await;
        assert_eq!(typed.iter().map(|(name, result)| (name.as_str(), result.is_ok())).collect::<Vec<_>>(), [("a", false), ("b:1", true)]);
        failed(fleet.only("a,c").map(drop), Code::Denied, "not one of the devices");
    }
}
