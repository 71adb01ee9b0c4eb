//! Defines two operations outside android-ctl, and calls them with types and by name.

use android_ctl_core::{
    Change, Changed, Code, Context, Error, Options, Outcome, Probe, Result, Risk, Session,
    backend::Command,
    catalog::{CallOptions, Catalog, Category, Info, Operation, Report},
    operation, record,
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

operation! {
    /// Read how long the screen stays on.
    ScreenTimeout {}
}

record! {
    /// How long the screen stays on.
    Timeout {
        /// In milliseconds.
        ms: u64,
    }
}

impl Report for Timeout {}

impl Operation for ScreenTimeout {
    type Output = Timeout;
    const INFO: Info = Info::new("screen_timeout", Category::System, Risk::Read);

    async fn run(self, cx: &Context) -> Result<Outcome<Timeout>> {
        let [output] = cx.query([Command::new("settings").args(["get", "system", "screen_off_timeout"])]).await?;
        let ms = output.text().trim().parse().map_err(|_| Error::new(Code::CommandFailed, "no timeout is set"))?;
        Ok(Outcome::observed(Timeout { ms }))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let session = Session::new(VirtualPhone::default(), Options::default());
    let device = session.device().await?;
    println!("{} ms", device.call(ScreenTimeout::new()).await?.data.ms);
    println!("{:?}", device.call(ShowTouches::new(true)).dry_run().await?.data.commands);
    assert!(device.call(ShowTouches::new(true)).await?.verified);

    let mut catalog = Catalog::default(); // It starts with core's operations.
    catalog.add::<ShowTouches>().add::<ScreenTimeout>();
    let arguments = serde_json::json!({"on": false});
    let envelope = catalog.call(&session, "show_touches", arguments, CallOptions::default()).await;
    println!("{}", envelope.text());
    Ok(())
}
