//! Handing a push message to an app, with no server.

use android_ctl_support::text::word;

use crate::{
    android::{self, fcm, intent, toybox::Shell},
    backend::Privilege,
    engine::{Changed, Context, Operation, operation},
    ops::{lookup::installed, own_app},
    policy::input_risk,
    types::{Category, Change, Code, Error, Info, Outcome, Result, Risk, Verification},
};

operation! {
    /// Send a Firebase (FCM) push message to a debuggable app, with no server.
    ///
    /// It is verified when Firebase's receiver says that it has passed the message to the app. As with a real one, a title
    /// or a body becomes a notification only while the app is in the background.
    ///
    /// Keywords: push notification, FCM, Firebase, GCM, cloud messaging, remote notification, push payload, simulate
    /// notification, send notification, test notification.
    SendPush as send_push {
        /// The app.
        package: String,
    }
    optional {
        /// The notification's title.
        title: String,
        /// Its text.
        body: String,
        /// The data payload, each key=value.
        data: Vec<String>,
    }
}

impl Operation for SendPush {
    type Output = Changed;
    const INFO: Info = Info::new("send_push", Category::Apps, Risk::Modify).positional(1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let (app, user) = installed(cx, &self.package).await?;
        let pairs = self.data.iter().flatten().map(|pair| pair.split_once('=').filter(|(key, _)| !key.is_empty()));
        let data: Vec<_> =
            pairs.collect::<Option<_>>().ok_or_else(|| Error::invalid("each item of `data` is key=value"))?;
        if data.is_empty() && self.title.is_none() && self.body.is_none() {
            return Err(Error::invalid("a push message needs `title`, `body` or `data`"));
        }
        let package = &app.package;
        let (sender, risk) = match app.debuggable {
            Some(false) if cx.device.identity().privilege == Privilege::Root => (Shell::default(), Risk::Root),
            Some(false) => {
                return Err(Error::new(Code::NotPermitted, format!("{} is not debuggable", word(package)))
                    .with_hint("Android lets only Google's services, root and the app itself send it a push message"));
            }
            _ => (Shell::of_app(package, user), input_risk::of_package(Some(package)).max(Risk::Modify)),
        };
        let message = fcm::Message { title: self.title.as_deref(), body: self.body.as_deref(), data };
        let action = format!("send a push message to {package}");
        let change = Change::new(risk, &action, vec![message.broadcast(&sender, package, user)]);
        let output = cx.authorize(own_app::within(cx, package, change).await?)?.run_next().await?.unwrap_or_default();
        match android::understood("am broadcast", &output, intent::completed)?.0 {
            code if fcm::is_delivered(code) => {
                Ok(Outcome::new(Verification::StateReadBack, Changed::new(action, None, Some("delivered"))))
            }
            0 => Ok(Outcome::new(Verification::Unobservable, Changed::new(action, None, None))
                .with_hint("no receiver of Firebase's answered; does the app have firebase-messaging?")),
            code => Err(Error::new(Code::NotApplied, format!("Firebase's receiver answered with the error {code}"))
                .with_hint("the app's log says why")),
        }
    }
}
