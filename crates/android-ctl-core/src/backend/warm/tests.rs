//! A client and the server, joined in memory, with a clock that jumps.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_support::locked;
use async_trait::async_trait;
use tokio::{
    io::duplex,
    sync::mpsc,
    time::{Instant, sleep},
};

use super::{
    ChannelOpener, Loan, Sharing, WarmLauncher, WarmProcess,
    message::HANDOVER_LIMIT,
    server::{EMPTY_LIMIT, IDLE_LIMIT, Server},
};
use crate::{
    backend::{Process, ProcessEvent, ProcessInput, ProcessOutput},
    types::{Reason, Result},
};

/// Its programs repeat their input. The journal has what they were sent, and `hang-up` when one was dropped.
#[derive(Clone, Default)]
struct Phone {
    journal: Arc<Mutex<Vec<String>>>,
    programs: Arc<Mutex<Vec<mpsc::UnboundedSender<ProcessEvent>>>>,
}

struct Input(Phone, mpsc::UnboundedSender<ProcessEvent>);
struct Output(mpsc::UnboundedReceiver<ProcessEvent>);

#[async_trait]
impl ChannelOpener for Phone {
    async fn open(&self, _: &[u8]) -> Result<Process> {
        let (events, output) = mpsc::unbounded_channel();
        locked(&self.programs).push(events.clone());
        Ok(Process::new(Input(self.clone(), events), Output(output)))
    }
}

#[async_trait]
impl ProcessInput for Input {
    async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        locked(&self.0.journal).push(String::from_utf8_lossy(bytes).into_owned());
        _ = self.1.send(ProcessEvent::Stdout(bytes.to_vec()));
        Ok(())
    }

    async fn close(&mut self) -> Result<()> {
        _ = self.1.send(ProcessEvent::Exit(0));
        Ok(())
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        locked(&self.0.journal).push("hang-up".to_owned());
    }
}

#[async_trait]
impl ProcessOutput for Output {
    async fn next(&mut self) -> Result<ProcessEvent> {
        Ok(self.0.recv().await.unwrap())
    }
}

struct Bench {
    phone: Phone,
    server: Arc<Server>,
    lender: WarmProcess,
    _state: tempfile::TempDir,
}

impl Bench {
    fn new() -> Self {
        let state = tempfile::tempdir().unwrap();
        let launcher = WarmLauncher::new(state.path(), std::env::current_exe().unwrap(), Vec::new()).unwrap();
        let phone = Phone::default();
        Self { server: Server::new(phone.clone()), phone, lender: launcher.process_for(Vec::new()), _state: state }
    }

    async fn with_idle_channel() -> Self {
        let bench = Self::new();
        let mut loan = bench.borrow(Sharing::Exclusive).await.unwrap().start(b"script").await.unwrap();
        loan.set_note(&7);
        loan.give_back().await;
        bench
    }

    async fn borrow(&self, sharing: Sharing) -> Option<Loan> {
        let (ours, theirs) = duplex(1024);
        self.server.spawn_client(Box::new(theirs));
        Loan::request(self.lender.clone(), Box::new(ours), "helper", sharing).await
    }

    /// The note of the channel that the next borrower gets, which is then hung up on.
    async fn next_note(&self) -> Option<u8> {
        self.borrow(Sharing::Exclusive).await.unwrap().note()
    }

    fn journal(&self) -> Vec<String> {
        locked(&self.phone.journal).clone()
    }
}

#[tokio::test(start_paused = true)]
async fn a_channel_is_lent_again_only_if_it_was_given_back() {
    let bench = Bench::with_idle_channel().await;
    let loan = bench.borrow(Sharing::Exclusive).await.unwrap();
    assert_eq!(loan.note(), Some(7));
    let mut process = loan.process();
    process.input.write(b"swipe").await.unwrap();
    sleep(Duration::from_secs(60)).await;
    assert_eq!(process.output.next().await.unwrap(), ProcessEvent::Stdout(b"swipe".into()));
    drop((loan, process));
    assert_eq!(bench.next_note().await, None);
    assert_eq!(bench.journal(), ["swipe", "hang-up"]);
}

#[cfg(unix)]
#[tokio::test]
async fn a_request_is_not_passed_on_once_its_client_has_given_up() {
    let bench = Bench::with_idle_channel().await;
    let (ours, theirs) = tokio::net::UnixStream::pair().unwrap();
    bench.server.spawn_client(Box::new(theirs));
    let loan = Loan::request(bench.lender.clone(), Box::new(ours), "helper", Sharing::Exclusive).await.unwrap();
    // The server does not run between these two lines, as if it had been stopped.
    loan.process().input.write(b"tap").await.unwrap();
    drop(loan);
    assert_eq!(bench.next_note().await, None);
    assert_eq!(bench.journal(), ["hang-up"]);
}

#[tokio::test(start_paused = true)]
async fn an_idle_channel_that_ends_or_prints_is_not_lent() {
    for (event, note) in [
        (ProcessEvent::Exit(1), None),
        (ProcessEvent::Stdout(b"stray".into()), None),
        (ProcessEvent::Stderr(b"noise".into()), Some(7)),
    ] {
        let bench = Bench::with_idle_channel().await;
        locked(&bench.phone.programs)[0].send(event).unwrap();
        assert_eq!(bench.next_note().await, note);
    }
}

#[tokio::test(start_paused = true)]
async fn a_wait_gets_only_an_idle_channel_and_is_asked_for_it_back() {
    assert!(Bench::new().borrow(Sharing::IfIdle).await.is_none());
    let bench = Bench::with_idle_channel().await;
    let loan = bench.borrow(Sharing::IfIdle).await.unwrap();
    assert!(bench.borrow(Sharing::IfIdle).await.is_none());
    let waiting = async {
        let mut process = loan.process();
        tokio::select! {
            () = loan.wanted() => loan.give_back().await,
            event = process.output.next() => panic!("{event:?}"),
        }
    };
    assert_eq!(tokio::join!(waiting, bench.next_note()).1, Some(7));
}

#[tokio::test(start_paused = true)]
async fn a_wait_that_answers_gets_time_to_finish_its_read() {
    let bench = Bench::with_idle_channel().await;
    let loan = bench.borrow(Sharing::IfIdle).await.unwrap();
    let answering = async {
        sleep(Duration::from_millis(10)).await;
        loan.process().input.write(b"stop").await.unwrap();
    };
    let started = Instant::now();
    assert_eq!(tokio::join!(answering, bench.next_note()).1, None);
    assert_eq!(started.elapsed(), HANDOVER_LIMIT);
}

#[tokio::test(start_paused = true)]
async fn a_stopped_client_keeps_others_out_only_for_a_while() {
    let bench = Bench::with_idle_channel().await;
    let _stopped_in_a_wait = bench.borrow(Sharing::IfIdle).await.unwrap();
    let started = Instant::now();
    let stopped_in_an_action = bench.borrow(Sharing::Exclusive).await.unwrap().start(b"script").await.unwrap();
    assert_eq!((started.elapsed(), bench.journal()), (super::loan::SILENCE_LIMIT, vec!["hang-up".to_owned()]));

    // An action is never cut short, so the next client does without.
    assert!(bench.borrow(Sharing::Exclusive).await.is_none());
    assert_eq!(bench.journal().len(), 1);
    drop(stopped_in_an_action);
}

#[tokio::test(start_paused = true)]
async fn a_slow_device_is_waited_for_and_a_silent_server_is_not() {
    let bench = Bench::with_idle_channel().await;
    let mut process = bench.borrow(Sharing::Exclusive).await.unwrap().process();
    let answering_late = async {
        sleep(Duration::from_secs(60)).await;
        locked(&bench.phone.programs)[0].send(ProcessEvent::Exit(3)).unwrap();
    };
    assert_eq!(tokio::join!(process.output.next(), answering_late).0.unwrap(), ProcessEvent::Exit(3));
    assert!(process.output.next().await.unwrap_err().is(Reason::WarmProcessLost));

    let (ours, _silent) = duplex(1024);
    let started = Instant::now();
    assert!(Loan::request(bench.lender.clone(), Box::new(ours), "helper", Sharing::Exclusive).await.is_none());
    assert!(started.elapsed() < Duration::from_secs(2));
}

#[tokio::test(start_paused = true)]
async fn the_server_ends_when_it_is_idle_and_sooner_with_nothing_to_keep() {
    for (bench, limit) in [(Bench::with_idle_channel().await, IDLE_LIMIT), (Bench::new(), EMPTY_LIMIT)] {
        let started = Instant::now();
        bench.server.unused().await;
        assert_eq!(started.elapsed(), limit);
    }
}
