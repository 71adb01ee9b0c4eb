//! Defines an operation outside android-ctl, and calls it with types and by name.

use android_ctl_core::{
    Change, Changed, Context, Options, Outcome, Probe, Result, Risk, Session,
    backend::Command,
    catalog::{CallOptions, Catalog, Category, Info, Operation},
    operation,
};
use android_ctl_virtual::VirtualPhone;

operation! {
    /// Show or hide a dot where the screen is touched.
    ShowTouches {
        /// Whether to show it.
        on: bool,
    }
}

impl Operation for ShowTouches {
    type Output = Changed;
    const INFO: Info = Info::new("show_touches", Category::System, Risk::Modify).positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let (action, value) = if self.on { ("show touches", "1") } else { ("hide touches", "0") };
        let put = Command::new("settings").args(["put", "system", "show_touches", value]);
        let get = Command::new("settings").args(["get", "system", "show_touches"]);
        let probe = Probe::new(get, |printed| Some(printed.trim().to_owned()));
        cx.apply(Change::new(Risk::Modify, action, vec![put]), &probe, value).await
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let session = Session::new(VirtualPhone::default(), Options::default());
    let outcome = session.device().await?.call(ShowTouches::new(true)).await?;
    assert!(outcome.verified);

    let mut catalog = Catalog::default();
    catalog.add::<ShowTouches>();
    let arguments = serde_json::json!({"on": false});
    let envelope = catalog.call(&session, "show_touches", arguments, CallOptions::default()).await;
    println!("{}", envelope.text());
    Ok(())
}
