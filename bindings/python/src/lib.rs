//! `android_ctl._native`: the bridge, with the interpreter released while it waits.

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::{
        ffi::OsString,
        sync::{PoisonError, RwLock},
        time::Duration,
    };

    use android_ctl_bridge as bridge;
    use pyo3::{exceptions::PyRuntimeError, prelude::*, types::PyBytes};

    /// How soon Ctrl-C is seen.
    const SIGNAL_CHECK: Duration = Duration::from_millis(50);

    /// Whether our threads may still enter the interpreter. One that did so during its shutdown could crash it.
    static IS_RUNNING: RwLock<bool> = RwLock::new(true);

    type Message<'py> = (String, Option<Bound<'py, PyBytes>>);

    fn message(py: Python<'_>, message: bridge::Message) -> Message<'_> {
        (message.json, message.image.map(|image| PyBytes::new(py, image.bytes())))
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyclass(frozen)]
    struct Connection(bridge::Connection);

    #[pymethods]
    impl Connection {
        #[new]
        fn new(options: &str) -> PyResult<Self> {
            Ok(Self(bridge::Connection::new(options, bridge::Spelling::Snake)?))
        }

        fn start(&self, request: &str) -> PyResult<Job> {
            Ok(Job(self.0.start(request)?))
        }
    }

    #[pyclass(frozen)]
    struct Job(bridge::Job);

    #[pymethods]
    impl Job {
        fn wait<'py>(&self, py: Python<'py>) -> PyResult<Message<'py>> {
            loop {
                match py.detach(|| self.0.wait(SIGNAL_CHECK)) {
                    Some(received) => return Ok(message(py, received)),
                    None => py.check_signals()?,
                }
            }
        }

        fn next_then(&self, deliver: Py<PyAny>) -> PyResult<()> {
            if !*IS_RUNNING.read().unwrap_or_else(PoisonError::into_inner) {
                return Err(PyRuntimeError::new_err("android_ctl.aio has shut down, as the interpreter is exiting"));
            }
            self.0.next_then(move |received| {
                let is_running = IS_RUNNING.read().unwrap_or_else(PoisonError::into_inner);
                if *is_running {
                    // It fails only if the event loop has closed, and then nobody is waiting.
                    Python::attach(|py| _ = deliver.into_bound(py).call1((message(py, received),)));
                }
            });
            Ok(())
        }

        fn finish(&self) {
            self.0.finish();
        }

        fn answer(&self, id: &str, word: &str) {
            self.0.answer(id, word);
        }

        fn cancel(&self) {
            self.0.cancel();
        }
    }

    #[pyfunction]
    fn refine(selector: &str, step: &str, value: &str) -> String {
        bridge::refine(selector, step, value)
    }

    #[pyfunction]
    fn run_cli(py: Python<'_>, launch: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| bridge::run_cli(launch, arguments))
    }

    #[pyfunction]
    fn shut_down(py: Python<'_>) {
        py.detach(|| {
            bridge::shut_down(|| *IS_RUNNING.write().unwrap_or_else(PoisonError::into_inner) = false);
        });
    }
}
