//! Errands in ApiDemos, an app that we did not write. Each ends by asking the views what they show.

mod dialogs;
mod lists;
mod preferences;
mod text;
mod widgets;

use android_ctl_tests::desktop::API_DEMOS;

use crate::*;

impl Stage {
    /// Starts an activity, such as `.view.Controls1`.
    async fn demo(&self, activity: &str) -> &Device {
        let started = self.device.start_activity().component(format!("{API_DEMOS}/{activity}")).await.unwrap();
        assert!(started.verified, "{}", started.data.text());
        &self.device
    }

    /// Taps each in turn, and wants each tap verified.
    async fn tap_each(&self, targets: &[&str]) {
        for target in targets {
            let outcome = self.device.tap(*target).await.unwrap();
            assert!(outcome.verified, "{:?}: {}", outcome.verification, outcome.data.text());
        }
    }

    /// `words` are part of a line of [`android_ctl_tests::desktop::Truth::views`].
    #[track_caller]
    fn assert_shows(&self, words: &str) {
        let views = self.desktop().truth().views.join("\n");
        assert!(views.contains(words), "{words} is not in\n{views}");
    }

    #[track_caller]
    fn assert_does_not_show(&self, words: &str) {
        let views = self.desktop().truth().views.join("\n");
        assert!(!views.contains(words), "{words} is in\n{views}");
    }
}
