//! Deleting a file or folder.

use android_ctl_support::text::quoted;

use super::{DevicePath, FileKind};
use crate::{
    android::toybox,
    engine::{Changed, Context, Operation, operation},
    policy::protected,
    types::{Category, Change, Code, Error, Info, Outcome, Result, Risk, Verification},
};

operation! {
    /// Delete a file or folder on the device.
    ///
    /// A link is deleted, and not what it leads to. A whole volume, such as /sdcard, is refused.
    ///
    /// Keywords: rm, remove file, remove folder, erase file.
    Delete as delete {
        /// On the device. Wildcards have no meaning.
        path: String,
    }
    optional {
        /// The app whose own files are meant. Without root, it must be debuggable.
        package: String,
        /// Delete a folder with all that is in it.
        recursive: bool,
    }
}

impl Operation for Delete {
    type Output = Changed;
    const INFO: Info = Info::new("delete", Category::Files, Risk::Destructive).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let given = DevicePath::given(cx, &self.path, self.package.as_deref()).await?;
        let device_path = match given.parent().filter(|_| given.name() != "..") {
            Some(parent) => parent.resolved(cx).await?.join(given.name()),
            None => given.resolved(cx).await?,
        };
        let DevicePath { shell, path } = &device_path;
        let name = quoted(&device_path.path);
        if protected::is_volume(path) {
            return Err(Error::new(Code::Denied, format!("{name} holds too much to be deleted at once"))
                .with_hint("delete what is in it; for an app, use clear_data"));
        }
        let look = async || device_path.read_stat(&cx.query([shell.stat(path)]).await?[0]);
        let kind = look().await?.ok_or_else(|| given.missing())?.kind;
        let command = if kind == FileKind::Folder {
            shell.remove_folder(path, self.recursive == Some(true))
        } else {
            shell.remove(path)
        };
        let change =
            Change::new(device_path.risk(cx, Risk::Destructive), format!("delete the {kind} {name}"), vec![command])
                .in_package(shell.package());
        let action = change.to_string();
        toybox::check(path, &cx.authorize(change)?.run_next().await?.unwrap_or_default())?;
        match look().await? {
            None => Ok(Outcome::new(Verification::StateReadBack, Changed::new(action, None, Some("gone")))),
            Some(_) => Err(Error::new(Code::NotApplied, format!("{name} is still there"))),
        }
    }
}
