use android_ctl_core::{Code, Verification::*};

use crate::*;

scenarios! {
    #[on(all)]
    async fn a_television_is_operated_with_keys_alone(stage) {
        stage.phone.reset(Model::default().api_level(stage.api).television()).unwrap();
        let device = &stage.device;
        judged(device.launch_app("com.example.films").await, StateReadBack);
        judged(device.focus("Ice").await, StateReadBack);
        assert!(device.screen().await.unwrap().data.outline.contains("button \"Ice\" focused"));
        failed(device.focus("Films").await, Code::Unsupported, "cannot take the focus");
        assert!(judged(device.tap("Bees").expect("Now playing").await, ExpectationMet).ends_with("\"Bees\""));
        let keys = ["DOWN", "DOWN", "DOWN", "RIGHT", "RIGHT", "UP", "UP", "LEFT", "CENTER"];
        assert_eq!(stage.inputs(), keys.map(|key| format!("key DPAD_{key}")));

        if stage.api < 33 && !stage.has_helper() {
            failed(stage.go(SETTINGS, &[]).await.long_press("Wi-Fi").await, Code::Unsupported, "API level 33");
            stage.assert_untouched();
        }
    }
}
