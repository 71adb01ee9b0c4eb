//! The clipboard, which only the helper can reach.

use android_ctl_support::text::{excerpt, quoted};

use super::operation_info;
use crate::{
    android::{input, windows},
    engine::{Changed, Context, Operation, helper::steps, operation},
    ops::ui::route::require_helper,
    types::{Change, Code, Error, Info, Outcome, Report, Result, Risk, Verification, record},
};

record! {
    /// What has been copied.
    Clip {
        /// `None` if there is nothing, or something other than text.
        text: Option<String>,
    }
}

impl Report for Clip {
    fn text(&self) -> String {
        self.text.as_deref().map_or("the clipboard holds no text".to_owned(), quoted)
    }
}

async fn read(cx: &Context) -> Result<Option<String>> {
    require_helper(cx, "the clipboard")?;
    let mut reply = cx.ask_helper(&[steps::clipboard(), steps::windows()]).await?;
    let lock = windows::parse("", "", reply.window_dumps.last().map_or("", String::as_str));
    // Android then calls it empty.
    if reply.texts.is_empty() && (lock.locked == Some(true) || lock.locked_behind) {
        return Err(Error::new(Code::Locked, "the clipboard cannot be read while the device is locked")
            .with_hint("use `unlock`"));
    }
    Ok(reply.texts.pop())
}

operation! {
    /// Read the text on the clipboard.
    ///
    /// It needs the helper route. A text that its app has marked as sensitive, as password managers do, is refused.
    /// From Android 12 the device may show a notice that Shell has pasted.
    ///
    /// Keywords: copied, get clipboard, read clipboard, clipboard contents, pasteboard, what copy.
    ReadClipboard as clipboard {}
}

impl Operation for ReadClipboard {
    type Output = Clip;
    const INFO: Info = operation_info("clipboard", Risk::Read, 0);

    async fn run(self, cx: &Context) -> Result<Outcome<Clip>> {
        Ok(Outcome::observed(Clip { text: read(cx).await? }))
    }
}

operation! {
    /// Put text on the clipboard, in place of what is there.
    ///
    /// It needs the helper route. To put text into a field use fill, which leaves the clipboard alone.
    ///
    /// Keywords: copy clipboard, put clipboard, paste.
    SetClipboard as set_clipboard {
        /// Any text.
        text: String,
    }
    optional {
        /// Keep the text out of results and logs.
        secret: bool,
    }
}

impl Operation for SetClipboard {
    type Output = Changed;
    const INFO: Info = operation_info("set_clipboard", Risk::Modify, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        input::check_length(&self.text)?;
        require_helper(cx, "the clipboard")?;
        let secret = self.secret == Some(true);
        let action =
            format!("copy {} to the clipboard", if secret { "a secret".to_owned() } else { excerpt(&self.text) });
        let change = Change::new(Risk::Modify, &action, vec![steps::text("set-clipboard", &self.text, secret)]);
        cx.authorize(change)?.run_in_helper(1, &[]).await?;
        // What it held before is left out: that is often a password.
        let changed = |now| Changed::new(&action, None, now);
        match read(cx).await {
            Ok(now) if now.as_deref().unwrap_or_default() == self.text => {
                Ok(Outcome::new(Verification::StateReadBack, changed(Some("copied"))))
            }
            Ok(_) => Err(Error::new(Code::NotApplied, "the clipboard does not hold the text")),
            Err(why) => Ok(Outcome::new(Verification::StateUnreadable, changed(None)).with_hint(why.to_string())),
        }
    }
}
