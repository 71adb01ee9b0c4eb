//! The part of a lease that holds between computers: a lock on the phone, which a shell keeps for as long as it hears
//! from its holder.

use std::{sync::Arc, time::Duration};

use android_ctl_support::text::word;
use tokio::task::JoinSet;

use super::{INFO, holder::Holder};
use crate::{
    android,
    backend::Command,
    engine::{
        Context, Device, Stream,
        gate::{Fence, LEASE_EXPIRY, Moment, OWN_FOLDER, Renewal},
    },
    types::{Code, Error, Result},
};

const BETWEEN_RENEWALS: Duration = Duration::from_secs(4);
const BETWEEN_RETAKES: Duration = Duration::from_secs(1);

/// Its arguments are the folder, the seconds to wait, and the seconds of silence after which it ends.
///
/// It prints `held` or `free`, with the last holder. After `free` it takes the new holder as a line of input, and each
/// further line renews the lease. A waiter sleeps in `flock`, so it gets the phone before the holder can ask again. It
/// ends if its file is deleted, since the lock on that would keep nobody out.
///
/// The end of its input ends it, not adbd's SIGHUP. After that signal mksh sleeps for a second with its files open, so
/// each waiter that had given up would keep a free phone locked.
const SCRIPT: &str = r#"trap '' HUP
mkdir -p -m 700 "$1" && cd "$1" && : >>lease >>wanted || exit
chown -R shell:shell . 2>/dev/null
exec 8<wanted 9<lease
flock -s 0 <&8 || exit
flock -xn 0 <&9 || { [[ $2 != 0 ]] && timeout $2 flock -x 0 <&9; } || { print -r -- "held $(<lease)"; exit; }
flock -u 0 <&8
print -r -- "free $(<lease)"
read -r -t 5 holder && print -r -- "$holder" >lease || exit
while [[ $(<"$1/lease") = "$holder" ]]; do
flock -xn 0 <&8 && flock -u 0 <&8 && print kept || print wanted
read -t $3 beat || exit
done"#;

/// Dropping it ends the lease.
pub(super) struct PhoneLock {
    fence: Arc<Fence>,
    _renewing: JoinSet<()>,
}

impl Drop for PhoneLock {
    fn drop(&mut self) {
        self.fence.last.send_replace(None);
    }
}

struct Shell(Stream);

impl Shell {
    /// The inner error is the holder that keeps the lock. Otherwise it comes with the last holder, and is not yet taken.
    async fn lock(device: &Device, wait: Duration) -> Result<Result<(Self, Holder), Holder>> {
        let [wait_s, expiry_s] = [wait.as_secs_f32().ceil() as u64, LEASE_EXPIRY.as_secs()].map(|it| it.to_string());
        let words = ["-c", SCRIPT, "android-ctl-lease", OWN_FOLDER, &wait_s, &expiry_s];
        let command = Command::new("sh").args(words).with_input().lasting(wait);
        let mut shell = Self(Context::standalone(device.clone(), INFO).watch(command).await?);
        match shell.line().await?.split_once(' ') {
            Some(("free", last)) => Ok(Ok((shell, Holder::parse(last)))),
            Some(("held", other)) => Ok(Err(Holder::parse(other))),
            _ => Err(android::failure("taking the lease", &shell.0.ending())),
        }
    }

    async fn line(&mut self) -> Result<String> {
        self.0.lines().await?.ok_or_else(|| android::failure("the lease's shell", &self.0.ending()))
    }

    /// It prints nothing unasked.
    async fn ended(&mut self) {
        _ = self.0.event().await;
    }

    /// Takes the lease, or renews it. Gives whether another computer is waiting.
    async fn renew(&mut self, holder: &Holder) -> Result<bool> {
        self.0.write(format!("{}\n", holder.line()).as_bytes()).await?;
        Ok(self.line().await?.trim() == "wanted")
    }
}

impl PhoneLock {
    /// The inner error is the holder that still has the phone after `wait`.
    pub(super) async fn take(device: &Device, holder: &Holder, wait: Duration) -> Result<Result<Self, Holder>> {
        let (mut shell, holder) = match Shell::lock(device, wait).await? {
            Ok((shell, last)) => (shell, holder.after(&last)),
            Err(other) => return Ok(Err(other)),
        };
        let (began, fence) = (Moment::now(), device.extension::<Fence>());
        fence.last.send_replace(Some(Renewal { began, result: Ok(shell.renew(&holder).await?) }));
        let mut renewing = JoinSet::new();
        renewing.spawn(keep_renewing(device.clone(), holder, shell));
        Ok(Ok(Self { fence, _renewing: renewing }))
    }

    /// Whether the phone answers, still has this lease, and has no waiter.
    pub(super) async fn is_undisputed(&self, limit: Duration) -> bool {
        self.fence.confirm(limit).await.is_ok_and(|is_wanted| !is_wanted)
    }
}

async fn keep_renewing(device: Device, holder: Holder, shell: Shell) {
    let fence = device.extension::<Fence>();
    // Not once the lease has ended, which this task may learn late.
    let report = |renewal| fence.last.send_modify(|last| *last = last.take().and(Some(renewal)));
    let mut link = Ok(shell);
    loop {
        match &mut link {
            Ok(shell) => tokio::select! {
                () = tokio::time::sleep(BETWEEN_RENEWALS) => {}
                () = fence.renew.notified() => {}
                () = shell.ended() => {
                    link = Err(Error::link_lost("the link to the phone broke, which ended this process's lease"));
                    let began = fence.last.borrow().as_ref().map_or_else(Moment::now, |last| last.began);
                    report(Renewal { began, result: link.as_ref().map(|_| false).map_err(Error::clone) });
                }
            },
            Err(_) => _ = tokio::time::timeout(BETWEEN_RETAKES, fence.renew.notified()).await,
        }
        let began = Moment::now();
        let renewed = renew_or_retake(&device, &holder, link).await;
        report(Renewal { began, result: renewed.as_ref().map(|(_, is_wanted)| *is_wanted).map_err(Error::clone) });
        link = renewed.map(|(shell, _)| shell);
    }
}

/// A link that broke, as in a reboot, costs the lease only if another holder has had the phone meanwhile.
async fn renew_or_retake(device: &Device, holder: &Holder, link: Result<Shell>) -> Result<(Shell, bool)> {
    match link {
        Ok(mut shell) => {
            if let Ok(is_wanted) = shell.renew(holder).await {
                return Ok((shell, is_wanted));
            }
        }
        Err(lost) if lost.code() == Code::Busy => return Err(lost),
        Err(_) => {}
    }
    let serial = device.identity().device;
    match Shell::lock(device, BETWEEN_RETAKES).await? {
        Ok((_, other)) | Err(other) if other.is_after(holder) => {
            let message =
                format!("the lease on {} ended with its link, and {other} has had the phone since", word(&serial));
            Err(Error::new(Code::Busy, message).with_hint("close this device, and lease again"))
        }
        // An emulator's snapshot brings back an earlier holder's name.
        Ok((mut shell, _)) => shell.renew(holder).await.map(|is_wanted| (shell, is_wanted)),
        Err(other) => Err(Error::link_lost(format!("the phone still has a lease of {other}"))),
    }
}
