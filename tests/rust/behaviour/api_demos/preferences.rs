//! Preference screens, whose rows take the touches for their boxes and switches.

use android_ctl_core::{Verification::*, expect};

use super::*;

scenarios! {
    #[on(desktop)]
    async fn a_box_enables_the_preference_that_depends_on_it(stage) {
        let device = stage.demo(".preference.PreferenceDependencies").await;
        failed(device.tap("WiFi settings").timeout(BRIEFLY).await, Code::Disabled, "WiFi settings");
        stage.tap_each(&["WiFi", "WiFi settings"]).await;
        judged(device.fill("role=field", "Attic").await, TextReadBack);
        stage.tap_each(&["OK", "WiFi settings"]).await;
        expect(&device.find("role=field")).to_have_text("Attic").await.unwrap();
        stage.assert_shows("\"Attic\"");
    }

    #[on(desktop)]
    async fn a_list_preference_keeps_its_choice(stage) {
        let device = stage.demo(".preference.PreferencesFromXml").await;
        stage.tap_each(&["List preference", "Beta Option 02", "List preference"]).await;
        expect(&device.find("Beta Option 02")).to_be_checked().await.unwrap();
        stage.assert_shows("\"Beta Option 02\" checked");
    }

    #[on(desktop)]
    async fn a_switch_in_a_row_is_turned_on(stage) {
        let switch = stage.demo(".preference.SwitchPreference").await.find("role=switch").first();
        expect(&switch).not().to_be_checked().await.unwrap();
        judged(switch.tap().await, UiChanged);
        expect(&switch).to_be_checked().await.unwrap();
        stage.assert_shows(" checked");
    }
}
