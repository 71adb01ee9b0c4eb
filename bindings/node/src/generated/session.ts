// Written by bindings/generator. Do not edit.

import { Linked } from "../link.js";
import type { CallOptions } from "../options.js";
import type { Outcome } from "../outcome.js";
import type { Stream } from "../stream.js";
import type * as options from "./options.js";
import type * as results from "./results.js";

export abstract class SessionOperations extends Linked {
  /**
   * List attached devices and their states.
   *
   * A device that is not ready comes with the remedy. A phone that is attached in several ways is listed once.
   */
  devices(settings?: CallOptions): Promise<Outcome<results.DeviceList>>;
  devices(...given: unknown[]): Promise<unknown> {
    return this.link.call("devices", [], given);
  }

  /**
   * Check the set-up, from adb to reading the screen, and say how to mend it.
   *
   * It says why each backend is or is not available, and asks for root only with `--backend root`. In Termux it
   * checks Android's limits on background work. It tries the helper, also where that has failed before. It sends
   * no input, except in the self-test.
   */
  doctor(settings?: options.DoctorOptions): Promise<Outcome<results.Checkup>>;
  doctor(...given: unknown[]): Promise<unknown> {
    return this.link.call("doctor", [], given);
  }

  /** Wait until the device is attached and has finished booting. */
  waitUntilReady(settings?: options.WaitUntilReadyOptions): Promise<Outcome<results.Ready>>;
  waitUntilReady(...given: unknown[]): Promise<unknown> {
    return this.link.call("wait_until_ready", [], given);
  }

  /** List the phones that announce wireless debugging on the local network. */
  discover(settings?: CallOptions): Promise<Outcome<results.AdvertisedListing>>;
  discover(...given: unknown[]): Promise<unknown> {
    return this.link.call("discover", [], given);
  }

  /**
   * Pair with a phone for wireless debugging (Android 11 and later).
   *
   * Pairing is needed once. Only connecting afterwards shows that it worked, so it is not verified.
   *
   * @param address HOST:PORT from the phone's pairing dialog.
   *
   * @param code The code from that dialog.
   */
  pair(address: string, code: string, settings?: CallOptions): Promise<Outcome<results.Changed>>;
  pair(...given: unknown[]): Promise<unknown> {
    return this.link.call("pair", ["address", "code"], given);
  }

  /**
   * Connect to a phone over the network.
   *
   * @param address HOST:PORT. The default port is 5555.
   */
  connect(address: string, settings?: CallOptions): Promise<Outcome<results.Changed>>;
  connect(...given: unknown[]): Promise<unknown> {
    return this.link.call("connect", ["address"], given);
  }

  /**
   * End a network connection to a phone.
   *
   * @param address Its address or serial, as `devices` lists it.
   */
  disconnect(address: string, settings?: CallOptions): Promise<Outcome<results.Changed>>;
  disconnect(...given: unknown[]): Promise<unknown> {
    return this.link.call("disconnect", ["address"], given);
  }

  /**
   * Start scrcpy, if it is installed, to show and control the device in a window.
   *
   * What is done in that window does not pass the gate.
   */
  mirror(settings?: CallOptions): Promise<Outcome<results.Changed>>;
  mirror(...given: unknown[]): Promise<unknown> {
    return this.link.call("mirror", [], given);
  }

  /** List the SDK's virtual devices, and which of them are running. */
  listEmulators(settings?: CallOptions): Promise<Outcome<results.EmulatorListing>>;
  listEmulators(...given: unknown[]): Promise<unknown> {
    return this.link.call("list_emulators", [], given);
  }

  /**
   * Start an emulator, and wait until it has booted.
   *
   * One that is running is left as it is. It keeps running afterwards, also if the wait of five minutes runs out.
   *
   * @param name Its AVD's name.
   */
  startEmulator(name: string, settings?: options.StartEmulatorOptions): Promise<Outcome<results.Emulator>>;
  startEmulator(...given: unknown[]): Promise<unknown> {
    return this.link.call("start_emulator", ["name"], given);
  }

  /** Stop the chosen emulator. */
  stopEmulator(settings?: CallOptions): Promise<Outcome<results.Changed>>;
  stopEmulator(...given: unknown[]): Promise<unknown> {
    return this.link.call("stop_emulator", [], given);
  }

  /**
   * Set where the device says that it is.
   *
   * An emulator's GPS takes the position, which is verified only while an app is asking for one. A phone needs
   * Android 12, and gets one fix from test providers, which stand in for its real ones until reset_location or a
   * reboot.
   *
   * @param latitude Degrees north, from -90 to 90.
   *
   * @param longitude Degrees east, from -180 to 180.
   */
  setLocation(latitude: number, longitude: number, settings?: CallOptions): Promise<Outcome<results.Changed>>;
  setLocation(...given: unknown[]): Promise<unknown> {
    return this.link.call("set_location", ["latitude", "longitude"], given);
  }

  /**
   * Give a phone its real location back, by removing the test providers of set_location.
   *
   * It removes those of a mock-location app too. An emulator's GPS stays where it was set.
   */
  resetLocation(settings?: CallOptions): Promise<Outcome<results.Changed>>;
  resetLocation(...given: unknown[]): Promise<unknown> {
    return this.link.call("reset_location", [], given);
  }

  /** List the chosen emulator's snapshots. */
  listSnapshots(settings?: CallOptions): Promise<Outcome<results.NameListing>>;
  listSnapshots(...given: unknown[]): Promise<unknown> {
    return this.link.call("list_snapshots", [], given);
  }

  /**
   * Save the chosen emulator's whole state.
   *
   * Replacing a snapshot is destructive, and is not verified: the name was there before.
   *
   * @param name The snapshot's name.
   */
  saveSnapshot(name: string, settings?: CallOptions): Promise<Outcome<results.Changed>>;
  saveSnapshot(...given: unknown[]): Promise<unknown> {
    return this.link.call("save_snapshot", ["name"], given);
  }

  /**
   * Return the chosen emulator to a snapshot, losing its present state.
   *
   * Nothing on the device tells which snapshot it runs from, so this is not verified.
   *
   * @param name The snapshot's name.
   */
  loadSnapshot(name: string, settings?: CallOptions): Promise<Outcome<results.Changed>>;
  loadSnapshot(...given: unknown[]): Promise<unknown> {
    return this.link.call("load_snapshot", ["name"], given);
  }

  /**
   * Delete one of the chosen emulator's snapshots.
   *
   * @param name The snapshot's name.
   */
  deleteSnapshot(name: string, settings?: CallOptions): Promise<Outcome<results.Changed>>;
  deleteSnapshot(...given: unknown[]): Promise<unknown> {
    return this.link.call("delete_snapshot", ["name"], given);
  }

  /**
   * Touch an emulator's fingerprint sensor.
   *
   * It is verified when Android has accepted or rejected the finger, and the result says which. Enrol the finger
   * first, by calling this while Settings asks for it.
   *
   * @param finger Which finger. One that is not enrolled is rejected. Default: 1.
   */
  fingerprint(finger: number, settings?: options.FingerprintOptions): Promise<Outcome<results.Changed>>;
  /**
   * Touch an emulator's fingerprint sensor.
   *
   * It is verified when Android has accepted or rejected the finger, and the result says which. Enrol the finger
   * first, by calling this while Settings asks for it.
   */
  fingerprint(settings?: options.FingerprintOptions): Promise<Outcome<results.Changed>>;
  fingerprint(...given: unknown[]): Promise<unknown> {
    return this.link.call("fingerprint", ["finger"], given);
  }

  /**
   * Have an emulator receive a text message (SMS).
   *
   * It is verified when the inbox has one more.
   *
   * @param text Up to 1,000 characters, without emoji.
   */
  incomingSms(text: string, settings?: options.IncomingSmsOptions): Promise<Outcome<results.Changed>>;
  incomingSms(...given: unknown[]): Promise<unknown> {
    return this.link.call("incoming_sms", ["text"], given);
  }

  /**
   * Have an emulator ring with a phone call, or have the caller hang up.
   *
   * @param caller The caller's number.
   */
  incomingCall(caller: string, settings?: options.IncomingCallOptions): Promise<Outcome<results.Changed>>;
  /** Have an emulator ring with a phone call, or have the caller hang up. */
  incomingCall(settings?: options.IncomingCallOptions): Promise<Outcome<results.Changed>>;
  incomingCall(...given: unknown[]): Promise<unknown> {
    return this.link.call("incoming_call", ["caller"], given);
  }

  /**
   * Compare two saved screenshots, and say how much of them differs. It needs no device.
   *
   * To compare the screen with a file, and fail if they differ, use expect_screenshot.
   *
   * @param before A PNG or JPEG file.
   *
   * @param after Another.
   *
   * @param out A new PNG file, for a picture with the differences in red.
   */
  compareScreenshots(before: string, after: string, out: string, settings?: options.CompareScreenshotsOptions): Promise<Outcome<results.Difference>>;
  /**
   * Compare two saved screenshots, and say how much of them differs. It needs no device.
   *
   * To compare the screen with a file, and fail if they differ, use expect_screenshot.
   *
   * @param before A PNG or JPEG file.
   *
   * @param after Another.
   */
  compareScreenshots(before: string, after: string, settings?: options.CompareScreenshotsOptions): Promise<Outcome<results.Difference>>;
  compareScreenshots(...given: unknown[]): Promise<unknown> {
    return this.link.call("compare_screenshots", ["before", "after", "out"], given);
  }

  /** Show each setting, profile and group, and where it came from. */
  showConfig(settings?: CallOptions): Promise<Outcome<results.ShownConfig>>;
  showConfig(...given: unknown[]): Promise<unknown> {
    return this.link.call("show_config", [], given);
  }

  /**
   * Give the chosen device a name, in the user's android-ctl.toml.
   *
   * The file's comments and other content are kept. A name that is taken is an error.
   *
   * @param name Letters, digits, hyphens and underscores.
   */
  saveProfile(name: string, settings?: options.SaveProfileOptions): Promise<Outcome<results.Profile>>;
  saveProfile(...given: unknown[]): Promise<unknown> {
    return this.link.call("save_profile", ["name"], given);
  }

  /**
   * Say which app the project builds, and how that is known. It needs no device.
   *
   * It is `package` in android-ctl.toml, or else it is read from Gradle, Expo, Flutter or manifest files. No build
   * is run, so an id that is computed is an error, and so is a tie.
   */
  projectApp(settings?: CallOptions): Promise<Outcome<results.ProjectApp>>;
  projectApp(...given: unknown[]): Promise<unknown> {
    return this.link.call("project_app", [], given);
  }

  /**
   * Get what has happened since a cursor: foreground changes, screen on and off, crashes, ANRs, attach and detach.
   *
   * Without a cursor it gives the latest. The last thousand are kept, also between processes.
   *
   * @param cursor From the last result.
   */
  events(cursor: number, settings?: options.EventsOptions): Promise<Outcome<results.EventBatch>>;
  /**
   * Get what has happened since a cursor: foreground changes, screen on and off, crashes, ANRs, attach and detach.
   *
   * Without a cursor it gives the latest. The last thousand are kept, also between processes.
   */
  events(settings?: options.EventsOptions): Promise<Outcome<results.EventBatch>>;
  events(...given: unknown[]): Promise<unknown> {
    return this.link.call("events", ["cursor"], given);
  }

  /**
   * Follow events as they happen, also while the device comes and goes.
   *
   * On the command line and as a stream it runs until it is told to end; otherwise for ten seconds.
   */
  followEvents(settings?: options.FollowEventsOptions): Promise<Outcome<results.EventBatch>>;
  followEvents(...given: unknown[]): Promise<unknown> {
    return this.link.call("follow_events", [], given);
  }

  /** As `follow_events`, but it gives each as it comes, and runs until it is closed. */
  streamEvents(settings?: options.StreamEventsOptions): Promise<Stream<results.Event>>;
  streamEvents(...given: unknown[]): Promise<unknown> {
    return this.link.stream("follow_events", [], given);
  }

  /**
   * Show a task's state, progress and result.
   *
   * @param id The task.
   */
  taskStatus(id: string, settings?: options.TaskStatusOptions): Promise<Outcome<results.Task>>;
  taskStatus(...given: unknown[]): Promise<unknown> {
    return this.link.call("task_status", ["id"], given);
  }

  /**
   * Read what a task has printed: a command's output, log lines or test results.
   *
   * The last 256 KiB are kept.
   *
   * @param id The task.
   */
  taskOutput(id: string, settings?: options.TaskOutputOptions): Promise<Outcome<results.TaskOutput>>;
  taskOutput(...given: unknown[]): Promise<unknown> {
    return this.link.call("task_output", ["id"], given);
  }

  /**
   * Cancel a task, and end its processes on the device.
   *
   * A recording, or a log that is being followed, ends with what it has. What a task has already changed stays so.
   *
   * @param id The task.
   */
  cancelTask(id: string, settings?: CallOptions): Promise<Outcome<results.Task>>;
  cancelTask(...given: unknown[]): Promise<unknown> {
    return this.link.call("cancel_task", ["id"], given);
  }

  /** List the tasks that are running, and the last fifty that have ended, on every device. */
  listTasks(settings?: CallOptions): Promise<Outcome<results.TaskListing>>;
  listTasks(...given: unknown[]): Promise<unknown> {
    return this.link.call("list_tasks", [], given);
  }

  /**
   * Run up to 50 steps in order, and stop at the first failure.
   *
   * Every step's name and parameters are checked before the first runs. Each is then judged, and approved, as if
   * it had been called alone. The batch is verified only if every step is; one that is not verified does not stop
   * it, so give `expect` where the next step depends on it. Of several screenshots, the last is returned. A dry
   * run plans up to the first step that changes something. A batch cannot hold a batch, or be a task.
   *
   * @param steps Each a name and its JSON arguments: tap {"target": "OK"}
   */
  batch(steps: readonly (string | Readonly<Record<string, unknown>>)[], settings?: CallOptions): Promise<Outcome<results.Steps>>;
  batch(...given: unknown[]): Promise<unknown> {
    return this.link.call("batch", ["steps"], given);
  }

  /**
   * Read the audit log: each decision about a change, and how the change ended.
   *
   * @param search Only entries that contain this, such as a package or `refused`.
   */
  audit(search: string, settings?: options.AuditOptions): Promise<Outcome<results.AuditTrail>>;
  /** Read the audit log: each decision about a change, and how the change ended. */
  audit(settings?: options.AuditOptions): Promise<Outcome<results.AuditTrail>>;
  audit(...given: unknown[]): Promise<unknown> {
    return this.link.call("audit", ["search"], given);
  }

  /**
   * Refuse every change at once, in all of this user's android-ctl processes, until resume.
   *
   * Reading still works. An action stops before its next command, and a running shell command, test run or
   * transfer is ended. So is any hand-off.
   */
  halt(settings?: CallOptions): Promise<Outcome<results.Changed>>;
  halt(...given: unknown[]): Promise<unknown> {
    return this.link.call("halt", [], given);
  }

  /** Lift a halt. */
  resume(settings?: CallOptions): Promise<Outcome<results.Changed>>;
  resume(...given: unknown[]): Promise<unknown> {
    return this.link.call("resume", [], given);
  }

  /**
   * List the saved sessions, newest first: dev sessions, MCP connections, flows and tests.
   *
   * An id starts with its time in UTC. An agent sees only the sessions of its own project.
   */
  listSessions(settings?: options.ListSessionsOptions): Promise<Outcome<results.SessionList>>;
  listSessions(...given: unknown[]): Promise<unknown> {
    return this.link.call("list_sessions", [], given);
  }

  /**
   * Show how a saved session went, with its last steps.
   *
   * @param id Its id, or the end of that. Default: the last.
   */
  showSession(id: string, settings?: options.ShowSessionOptions): Promise<Outcome<results.ShownSession>>;
  /** Show how a saved session went, with its last steps. */
  showSession(settings?: options.ShowSessionOptions): Promise<Outcome<results.ShownSession>>;
  showSession(...given: unknown[]): Promise<unknown> {
    return this.link.call("show_session", ["id"], given);
  }

  /**
   * Page through a saved session's events: its calls, the app's log, the dev command's output, notes and problems.
   *
   * @param id Its id, or the end of that. Default: the last.
   */
  sessionEvents(id: string, settings?: options.SessionEventsOptions): Promise<Outcome<results.SessionPage>>;
  /** Page through a saved session's events: its calls, the app's log, the dev command's output, notes and problems. */
  sessionEvents(settings?: options.SessionEventsOptions): Promise<Outcome<results.SessionPage>>;
  sessionEvents(...given: unknown[]): Promise<unknown> {
    return this.link.call("session_events", ["id"], given);
  }

  /**
   * List what went wrong in a saved session: crashes, ANRs, framework errors, lost links and failed calls.
   *
   * @param id Its id, or the end of that. Default: the last.
   */
  sessionProblems(id: string, settings?: options.SessionProblemsOptions): Promise<Outcome<results.SessionProblemList>>;
  /** List what went wrong in a saved session: crashes, ANRs, framework errors, lost links and failed calls. */
  sessionProblems(settings?: options.SessionProblemsOptions): Promise<Outcome<results.SessionProblemList>>;
  sessionProblems(...given: unknown[]): Promise<unknown> {
    return this.link.call("session_problems", ["id"], given);
  }

  /**
   * Write a Markdown brief of a saved session, within a budget of tokens, for a model that is to find out what
   * went wrong.
   *
   * It has the problems, the last steps, the last screen if it was traced, and the end of the log and of the dev
   * command's output.
   *
   * @param id Its id, or the end of that. Default: the last.
   */
  sessionContext(id: string, settings?: options.SessionContextOptions): Promise<Outcome<results.Brief>>;
  /**
   * Write a Markdown brief of a saved session, within a budget of tokens, for a model that is to find out what
   * went wrong.
   *
   * It has the problems, the last steps, the last screen if it was traced, and the end of the log and of the dev
   * command's output.
   */
  sessionContext(settings?: options.SessionContextOptions): Promise<Outcome<results.Brief>>;
  sessionContext(...given: unknown[]): Promise<unknown> {
    return this.link.call("session_context", ["id"], given);
  }

  /**
   * Save a session as a trace: one HTML file that shows each step, and opens on the one that failed.
   *
   * A session that was recorded with `--trace` has the screen before and after each step, the touched point, what
   * changed and the nearby log. Any other has only its calls and their verdicts.
   *
   * @param id Its id, or the end of that. Default: the last.
   */
  saveTrace(id: string, settings?: options.SaveTraceOptions): Promise<Outcome<results.SavedFile>>;
  /**
   * Save a session as a trace: one HTML file that shows each step, and opens on the one that failed.
   *
   * A session that was recorded with `--trace` has the screen before and after each step, the touched point, what
   * changed and the nearby log. Any other has only its calls and their verdicts.
   */
  saveTrace(settings?: options.SaveTraceOptions): Promise<Outcome<results.SavedFile>>;
  saveTrace(...given: unknown[]): Promise<unknown> {
    return this.link.call("save_trace", ["id"], given);
  }

  /**
   * Turn a saved session into a test that runs with no model: a flow, or a test for pytest, Node or Rust.
   *
   * The test restarts the app first. Refs and points become the most stable unique selector, and verified effects
   * become assertions. Reads, and tries that changed nothing, are dropped; a failed assertion stays. Secrets
   * become variables of the environment. run_flow runs a flow.
   *
   * @param id Its id, or the end of that. Default: the last.
   */
  exportSession(id: string, settings?: options.ExportSessionOptions): Promise<Outcome<results.ExportedTest>>;
  /**
   * Turn a saved session into a test that runs with no model: a flow, or a test for pytest, Node or Rust.
   *
   * The test restarts the app first. Refs and points become the most stable unique selector, and verified effects
   * become assertions. Reads, and tries that changed nothing, are dropped; a failed assertion stays. Secrets
   * become variables of the environment. run_flow runs a flow.
   */
  exportSession(settings?: options.ExportSessionOptions): Promise<Outcome<results.ExportedTest>>;
  exportSession(...given: unknown[]): Promise<unknown> {
    return this.link.call("export_session", ["id"], given);
  }

  /**
   * Run a test that is written as a flow, in Maestro's syntax or as export_session writes it, or a folder of them.
   *
   * Each step is judged, approved and recorded as if it had been called alone. It fails with `tests_failed` if a
   * flow does, and names the line. An agent's flow reads only the project's files. If it names a variable of the
   * server's environment, the call is destructive.
   *
   * @param path A YAML file, or a folder.
   */
  runFlow(path: string, settings?: options.RunFlowOptions): Promise<Outcome<results.FlowRun>>;
  runFlow(...given: unknown[]): Promise<unknown> {
    return this.link.call("run_flow", ["path"], given);
  }

  /**
   * Show an APK's version, permissions, components, deep links and signers.
   *
   * The signers' certificates are read, and their signatures are not checked.
   *
   * @param path An .apk, .apks, .xapk or .apkm on this computer.
   */
  apkInfo(path: string, settings?: options.ApkInfoOptions): Promise<Outcome<results.ApkFacts>>;
  /**
   * Show an APK's version, permissions, components, deep links and signers.
   *
   * The signers' certificates are read, and their signatures are not checked.
   */
  apkInfo(settings?: options.ApkInfoOptions): Promise<Outcome<results.ApkFacts>>;
  apkInfo(...given: unknown[]): Promise<unknown> {
    return this.link.call("apk_info", ["path"], given);
  }

  /**
   * Find classes, methods, fields and strings in an app's code, or what refers to them.
   *
   * Names are written as in Java, such as com.example.Cart.add(java.lang.String,int), and hook_method takes them
   * so. A call is found under the class that it names, which can be a subclass of the one that has the method.
   *
   * @param query A part of the name or string, in any letter case.
   *
   * @param path An .apk, .apks, .xapk, .apkm or .dex on this computer.
   */
  dexSearch(query: string, path: string, settings?: options.DexSearchOptions): Promise<Outcome<results.CodeMatchPage>>;
  /**
   * Find classes, methods, fields and strings in an app's code, or what refers to them.
   *
   * Names are written as in Java, such as com.example.Cart.add(java.lang.String,int), and hook_method takes them
   * so. A call is found under the class that it names, which can be a subclass of the one that has the method.
   *
   * @param query A part of the name or string, in any letter case.
   */
  dexSearch(query: string, settings?: options.DexSearchOptions): Promise<Outcome<results.CodeMatchPage>>;
  dexSearch(...given: unknown[]): Promise<unknown> {
    return this.link.call("dex_search", ["query", "path"], given);
  }

  /**
   * List the files in an APK, or in an installed app's APKs.
   *
   * @param path An .apk, .apks, .xapk or .apkm on this computer.
   *
   * @param search Only names that contain this.
   */
  apkList(path: string | undefined, search: string, settings?: options.ApkListOptions): Promise<Outcome<results.ApkEntryPage>>;
  /**
   * List the files in an APK, or in an installed app's APKs.
   *
   * @param path An .apk, .apks, .xapk or .apkm on this computer.
   */
  apkList(path: string, settings?: options.ApkListOptions): Promise<Outcome<results.ApkEntryPage>>;
  /** List the files in an APK, or in an installed app's APKs. */
  apkList(settings?: options.ApkListOptions): Promise<Outcome<results.ApkEntryPage>>;
  apkList(...given: unknown[]): Promise<unknown> {
    return this.link.call("apk_list", ["path", "search"], given);
  }

  /**
   * List the classes of an APK, a dex file or an installed app.
   *
   * @param path An .apk, .apks, .xapk, .apkm or .dex on this computer.
   *
   * @param search Only names that contain this.
   */
  dexClasses(path: string | undefined, search: string, settings?: options.DexClassesOptions): Promise<Outcome<results.DexClassPage>>;
  /**
   * List the classes of an APK, a dex file or an installed app.
   *
   * @param path An .apk, .apks, .xapk, .apkm or .dex on this computer.
   */
  dexClasses(path: string, settings?: options.DexClassesOptions): Promise<Outcome<results.DexClassPage>>;
  /** List the classes of an APK, a dex file or an installed app. */
  dexClasses(settings?: options.DexClassesOptions): Promise<Outcome<results.DexClassPage>>;
  dexClasses(...given: unknown[]): Promise<unknown> {
    return this.link.call("dex_classes", ["path", "search"], given);
  }

  /**
   * Show a class or a method as smali, or save all classes in a folder.
   *
   * @param path An .apk, .apks, .xapk, .apkm or .dex on this computer.
   *
   * @param className Such as com.example.Cart, or Cart if only one has that name. With `out` it can also be a Java
   * package.
   */
  smaliDisassemble(path: string | undefined, className: string, settings?: options.SmaliDisassembleOptions): Promise<Outcome<results.Disassembly>>;
  /**
   * Show a class or a method as smali, or save all classes in a folder.
   *
   * @param path An .apk, .apks, .xapk, .apkm or .dex on this computer.
   */
  smaliDisassemble(path: string, settings?: options.SmaliDisassembleOptions): Promise<Outcome<results.Disassembly>>;
  /** Show a class or a method as smali, or save all classes in a folder. */
  smaliDisassemble(settings?: options.SmaliDisassembleOptions): Promise<Outcome<results.Disassembly>>;
  smaliDisassemble(...given: unknown[]): Promise<unknown> {
    return this.link.call("smali_disassemble", ["path", "className"], given);
  }

  /**
   * Make a dex file of smali files. It needs the smali tool.
   *
   * @param path A .smali file, or a folder of them.
   *
   * @param out The new .dex file.
   */
  smaliAssemble(path: string, out: string, settings?: options.SmaliAssembleOptions): Promise<Outcome<results.Assembled>>;
  smaliAssemble(...given: unknown[]): Promise<unknown> {
    return this.link.call("smali_assemble", ["path", "out"], given);
  }

  /**
   * Save a Lua script under a name, for lua_exec and hook_lua.
   *
   * @param name Letters, digits, `-`, `_` and `.`. A script of that name is replaced.
   *
   * @param purpose What it is for.
   */
  scriptSave(name: string, purpose: string, settings?: options.ScriptSaveOptions): Promise<Outcome<results.Changed>>;
  scriptSave(...given: unknown[]): Promise<unknown> {
    return this.link.call("script_save", ["name", "purpose"], given);
  }

  /**
   * List the saved Lua scripts, each with its purpose and last result.
   *
   * @param name Only this one, with its text.
   */
  scriptList(name: string, settings?: options.ScriptListOptions): Promise<Outcome<results.ScriptPage>>;
  /** List the saved Lua scripts, each with its purpose and last result. */
  scriptList(settings?: options.ScriptListOptions): Promise<Outcome<results.ScriptPage>>;
  scriptList(...given: unknown[]): Promise<unknown> {
    return this.link.call("script_list", ["name"], given);
  }

  /**
   * Delete a saved Lua script.
   *
   * @param name Its name.
   */
  scriptDelete(name: string, settings?: CallOptions): Promise<Outcome<results.Changed>>;
  scriptDelete(...given: unknown[]): Promise<unknown> {
    return this.link.call("script_delete", ["name"], given);
  }
}
