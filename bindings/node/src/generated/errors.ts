// Written by bindings/generator. Do not edit.

import { AndroidCtlError } from "../error.js";

/** The `adb` program is missing, or its server cannot be reached. */
export class AdbUnavailableError extends AndroidCtlError {
  override readonly code = "adb_unavailable";
}

/** No device is attached, or the chosen one is absent or not ready. */
export class NoDeviceError extends AndroidCtlError {
  override readonly code = "no_device";
}

/** Several devices are attached and none was chosen. */
export class AmbiguousDeviceError extends AndroidCtlError {
  override readonly code = "ambiguous_device";
}

/** The link broke during the call. The next call reconnects. */
export class DisconnectedError extends AndroidCtlError {
  override readonly code = "disconnected";
}

/** No such element, app, file, process or task. */
export class NotFoundError extends AndroidCtlError {
  override readonly code = "not_found";
}

/** Several elements, or several apps of a project, match. */
export class AmbiguousError extends AndroidCtlError {
  override readonly code = "ambiguous";
}

/** The element that a ref named is gone, or cannot be told from a twin. */
export class StaleRefError extends AndroidCtlError {
  override readonly code = "stale_ref";
}

/** Something is drawn over the target. */
export class CoveredError extends AndroidCtlError {
  override readonly code = "covered";
}

/** The target does not accept input. */
export class DisabledError extends AndroidCtlError {
  override readonly code = "disabled";
}

/** The target is outside the visible area. */
export class OffScreenError extends AndroidCtlError {
  override readonly code = "off_screen";
}

/** The device is locked or its screen is off. */
export class LockedError extends AndroidCtlError {
  override readonly code = "locked";
}

/** The window in front forbids screenshots. */
export class SecureWindowError extends AndroidCtlError {
  override readonly code = "secure_window";
}

/** The device refuses injected input. */
export class InputBlockedError extends AndroidCtlError {
  override readonly code = "input_blocked";
}

/** Another program holds the device or its UiAutomation connection, or too many tasks are running. */
export class BusyError extends AndroidCtlError {
  override readonly code = "busy";
}

/** Android gave no usable screen or picture. */
export class UnreadableScreenError extends AndroidCtlError {
  override readonly code = "unreadable_screen";
}

/** The input was sent, but what was expected did not appear. */
export class ExpectationFailedError extends AndroidCtlError {
  override readonly code = "expectation_failed";
}

/** The text was typed, but the field holds something else. */
export class TextMismatchError extends AndroidCtlError {
  override readonly code = "text_mismatch";
}

/** The app crashed, stopped responding or ended. */
export class AppFailedError extends AndroidCtlError {
  override readonly code = "app_failed";
}

/** Android accepted a change, but the state that was read back is not the one asked for. */
export class NotAppliedError extends AndroidCtlError {
  override readonly code = "not_applied";
}

/** Android refused to install the app. The detail `failure` has its code. */
export class InstallFailedError extends AndroidCtlError {
  override readonly code = "install_failed";
}

/** A test failed, or the run did not reach its end. */
export class TestsFailedError extends AndroidCtlError {
  override readonly code = "tests_failed";
}

/** The operation failed on at least one device of a fleet. */
export class SomeFailedError extends AndroidCtlError {
  override readonly code = "some_failed";
}

/** Android does not let this backend's user do that. */
export class NotPermittedError extends AndroidCtlError {
  override readonly code = "not_permitted";
}

/** A wait or a device command ran out of time. */
export class TimeoutError extends AndroidCtlError {
  override readonly code = "timeout";
}

/** The caller stopped the call. */
export class CancelledError extends AndroidCtlError {
  override readonly code = "cancelled";
}

/** The policy or a person refused. */
export class DeniedError extends AndroidCtlError {
  override readonly code = "denied";
}

/** A person has to approve, and has not. */
export class ApprovalRequiredError extends AndroidCtlError {
  override readonly code = "approval_required";
}

/** This backend, route or Android version cannot do that. */
export class UnsupportedError extends AndroidCtlError {
  override readonly code = "unsupported";
}

/** An argument, setting or file is malformed or too large. */
export class InvalidInputError extends AndroidCtlError {
  override readonly code = "invalid_input";
}

/** A device command failed, or answered in a way that is not understood. */
export class CommandFailedError extends AndroidCtlError {
  override readonly code = "command_failed";
}

/** A file on this computer could not be read or written. */
export class IoError extends AndroidCtlError {
  override readonly code = "io";
}

/** A language model could not be reached, refused, or gave no usable answer. */
export class ModelFailedError extends AndroidCtlError {
  override readonly code = "model_failed";
}

/** A method that was called in an app threw an exception. The detail `exception` has its class. */
export class ThrewError extends AndroidCtlError {
  override readonly code = "threw";
}

/** A script has a mistake, raised an error or went over a limit. */
export class ScriptFailedError extends AndroidCtlError {
  override readonly code = "script_failed";
}
