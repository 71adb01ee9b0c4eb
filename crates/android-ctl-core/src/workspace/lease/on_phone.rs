//! The part of a lease that holds between computers: a lock on the phone, which a shell keeps for as long as it hears
//! from its holder.

use std::{sync::Arc, time::Duration};

use android_ctl_support::text::word;
use tokio::{task::JoinSet, time::Instant};

use super::{INFO, holder::Holder};
use crate::{
    android,
    backend::Command,
    engine::{
        Context, Device, Stream,
        gate::{Fence, LEASE_EXPIRY, OWN_FOLDER, Renewal},
    },
    types::{Code, Error, Result},
};

const BETWEEN_RENEWALS: Duration = Duration::from_secs(4);
const BETWEEN_RETAKES: Duration = Duration::from_secs(1);

/// Its arguments are the folder, the holder, the seconds to wait, and the seconds of silence after which it ends.
///
/// It prints `held` or `free`, with the last holder. After `free` a line of input takes the lease, and each further one
/// renews it. A waiter sleeps in `flock`, so it gets the phone before the holder can ask again.
const SCRIPT: &str = r#"mkdir -p -m 700 "$1" && cd "$1" && : >>lease >>wanted || exit
chown -R shell:shell . 2>/dev/null
exec 8<wanted 9<lease
flock -s 0 <&8 || exit
flock -xn 0 <&9 || { [[ $3 != 0 ]] && timeout $3 flock -x 0 <&9; } || { print -r -- "held $(<lease)"; exit; }
exec 8<&-
print -r -- "free $(<lease)"
read -t 5 _ && print -r -- "$2" >lease || exit
while flock -xn 0 <wanted && print kept || print wanted; read -t $4 _; do :; done"#;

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
    async fn lock(device: &Device, holder: &Holder, wait: Duration) -> Result<Result<(Self, Holder), Holder>> {
        let [wait_s, expiry_s] = [wait.as_secs_f32().ceil() as u64, LEASE_EXPIRY.as_secs()].map(|it| it.to_string());
        let words = ["-c", SCRIPT, "android-ctl-lease", OWN_FOLDER, &holder.line(), &wait_s, &expiry_s];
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

    /// Gives whether another computer is waiting.
    async fn renew(&mut self) -> Result<bool> {
        self.0.write(b"\n").await?;
        Ok(self.line().await?.trim() == "wanted")
    }
}

impl PhoneLock {
    /// The inner error is the holder that still has the phone after `wait`.
    pub(super) async fn take(device: &Device, holder: &Holder, wait: Duration) -> Result<Result<Self, Holder>> {
        let mut shell = match Shell::lock(device, holder, wait).await? {
            Ok((shell, _)) => shell,
            Err(other) => return Ok(Err(other)),
        };
        let (began, fence) = (Instant::now(), device.extension::<Fence>());
        fence.last.send_replace(Some(Renewal { began, result: Ok(shell.renew().await?) }));
        let mut renewing = JoinSet::new();
        renewing.spawn(keep_renewing(device.clone(), holder.clone(), shell));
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
                    let began = fence.last.borrow().as_ref().map_or_else(Instant::now, |last| last.began);
                    report(Renewal { began, result: link.as_ref().map(|_| false).map_err(Error::clone) });
                }
            },
            Err(_) => _ = tokio::time::timeout(BETWEEN_RETAKES, fence.renew.notified()).await,
        }
        let began = Instant::now();
        let renewed = renew_or_retake(&device, &holder, link).await;
        report(Renewal { began, result: renewed.as_ref().map(|(_, is_wanted)| *is_wanted).map_err(Error::clone) });
        link = renewed.map(|(shell, _)| shell);
    }
}

/// A link that broke, as in a reboot, costs the lease only if another holder has had the phone meanwhile.
async fn renew_or_retake(device: &Device, holder: &Holder, link: Result<Shell>) -> Result<(Shell, bool)> {
    match link {
        Ok(mut shell) => {
            if let Ok(is_wanted) = shell.renew().await {
                return Ok((shell, is_wanted));
            }
        }
        Err(lost) if lost.code() == Code::Busy => return Err(lost),
        Err(_) => {}
    }
    let serial = device.identity().device;
    match Shell::lock(device, holder, BETWEEN_RETAKES).await? {
        Ok((mut shell, last)) if last == *holder => shell.renew().await.map(|is_wanted| (shell, is_wanted)),
        Err(other) if other == *holder => {
            Err(Error::link_lost("the phone has yet to notice that the old link is gone"))
        }
        Ok((_, other)) | Err(other) => {
            let message =
                format!("the lease on {} ended with its link, and {other} has had the phone since", word(&serial));
            Err(Error::new(Code::Busy, message).with_hint("close this device, and lease again"))
        }
    }
}
