//! The ways in which apps fail, and what each leaves in the logs.

use super::{App, Dialog};
use crate::{
    clock::local_time,
    logs::{LogSource, SYSTEM_SERVER},
    phone::Phone,
};

const APPLICATION_FLAGS: u32 = 550_026_822;
const JAVA_TRACE: &str = "java.lang.IllegalStateException: no cart, no total
\tat com.example.shop.Cart.total(Cart.java:42)
\tat com.example.shop.AccountActivity.checkOut(AccountActivity.java:88)
\tat android.os.Looper.loop(Looper.java:288)
Caused by: java.util.concurrent.ExecutionException: the cart did not load
\tat com.example.shop.CartStore.await(CartStore.java:31)
\t... 3 more
Caused by: java.lang.NullPointerException: items is null
\tat com.example.shop.CartStore.load(CartStore.java:17)
\t... 4 more";
const REACT_ERROR: &str = "TypeError: Cannot read property 'price' of undefined, js engine: hermes
    at Basket (address at index.android.bundle:1:482113)
    at renderWithHooks (address at index.android.bundle:1:301554)";
const FLUTTER_ERROR: &str = "\
[ERROR:flutter/runtime/dart_vm_initializer.cc(41)] Unhandled Exception: Bad state: No element
#0      List.first (dart:core-patch/growable_array.dart:344:5)
#1      Basket.cheapest (package:lab/basket.dart:27:18)
<asynchronous suspension>";

impl Phone {
    pub(crate) fn crash(&mut self, app: App) {
        self.log_fatal_exception(app);
        // The event names the root cause.
        self.die(app, "java.lang.NullPointerException,items is null,CartStore.java,17");
    }

    pub(crate) fn log_fatal_exception(&mut self, app: App) {
        let writer = self.writer(app);
        let text = format!("FATAL EXCEPTION: main\nProcess: {}, PID: {}\n{JAVA_TRACE}", app.package(), writer.pid);
        self.log("crash", writer, 'E', "AndroidRuntime", &text);
    }

    fn die(&mut self, app: App, cause: &str) {
        let pid = self.writer(app).pid;
        let package = app.package();
        let recoverable = if self.api() >= 34 { ",0" } else { "" };
        self.log_event("am_crash", &format!("[{pid},0,{package},{APPLICATION_FLAGS},{cause}{recoverable}]"));
        self.stop(app);
        let key = format!("crashes of {package}");
        self.set(&key, self.number(&key) + 1);
        // Newer Android keeps quiet about a first crash.
        if self.api() < 30 || self.number(&key) > 1 {
            self.show_dialog(Dialog::Crashed(app));
        }
    }

    pub(crate) fn freeze(&mut self, app: App) {
        let pid = self.writer(app).pid;
        let package = app.package();
        let reason = "Input dispatching timed out";
        self.log_event("am_anr", &format!("[0,{pid},{package},{APPLICATION_FLAGS},{reason}]"));
        let activity = self.activity().page.short_name();
        let report = format!(
            "ANR in {package} ({activity})\nPID: {pid}\nReason: {reason} ({activity} is not responding. Waited 5001ms \
             for MotionEvent)\nLoad: 1.2 / 0.9 / 0.7\nCPU usage from 0ms to 5001ms later:\n  \
             99% {pid}/{package}: 98% user + 1% kernel\n27% TOTAL: 25% user + 2% kernel"
        );
        self.log("system", SYSTEM_SERVER, 'E', "ActivityManager", &report);
        self.show_dialog(Dialog::NotResponding(app));
    }

    /// Some of the lab's links make it fail.
    pub(crate) fn follow_lab_link(&mut self, link: &str) {
        let writer = self.writer(App::Lab);
        match link {
            "lab://crash/native" => self.abort(writer),
            "lab://error/react" => self.log("main", writer, 'E', "ReactNativeJS", REACT_ERROR),
            "lab://error/flutter" => self.log("main", writer, 'E', "flutter", FLUTTER_ERROR),
            _ => {}
        }
    }

    fn abort(&mut self, writer @ LogSource { uid, pid, .. }: LogSource) {
        let package = App::Lab.package();
        let signal = "signal 6 (SIGABRT), code -1 (SI_QUEUE)";
        let last_words = format!("Fatal {signal} in tid {pid} ({package}), pid {pid} ({package})");
        self.log("crash", writer, 'F', "libc", &last_words);
        let fingerprint = self.fingerprint();
        let time = local_time(self.epoch_ms());
        let tombstone = format!(
            "*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***
Build fingerprint: '{fingerprint}'
ABI: 'arm64'
Timestamp: {time}000000+0100
Cmdline: {package}
pid: {pid}, tid: {pid}, name: {package}  >>> {package} <<<
uid: {uid}
{signal}, fault addr --------
Abort message: 'sample buffer overrun'
    x0  0000000000000000  x1  {pid:016x}  x2  0000000000000006  x3  0000007fd1c0a2b0

backtrace:
      #00 pc 000000000005b6f4  /apex/com.android.runtime/lib64/bionic/libc.so (abort+164) (BuildId: 4f1c02aa)
      #01 pc 0000000000001a2c  /data/app/{package}/lib/arm64/liblab.so (lab::Mixer::fill(int)+92) (BuildId: 9be07d13)
      #02 pc 0000000000001b80  /data/app/{package}/lib/arm64/liblab.so (BuildId: 9be07d13)"
        );
        // The tombstone is written by another process, one entry to a line.
        let dumper = self.new_log_source(uid);
        for line in tombstone.lines() {
            self.log("crash", dumper, 'F', "DEBUG", line);
        }
        self.die(App::Lab, "Native crash,Aborted,unknown,0");
    }
}
