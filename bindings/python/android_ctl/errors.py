# Written by bindings/generator. Do not edit.
"""An exception for each problem code."""

from ._error import AndroidCtlError as AndroidCtlError


class AdbUnavailableError(AndroidCtlError):
    """The `adb` program is missing, or its server cannot be reached."""

    code = "adb_unavailable"


class NoDeviceError(AndroidCtlError):
    """No device is attached, or the chosen one is absent or not ready."""

    code = "no_device"


class AmbiguousDeviceError(AndroidCtlError):
    """Several devices are attached and none was chosen."""

    code = "ambiguous_device"


class DisconnectedError(AndroidCtlError):
    """The link broke during the call. The next call reconnects."""

    code = "disconnected"


class NotFoundError(AndroidCtlError):
    """No such element, app, file, process or task."""

    code = "not_found"


class AmbiguousError(AndroidCtlError):
    """Several elements, or several apps of a project, match."""

    code = "ambiguous"


class StaleRefError(AndroidCtlError):
    """The element that a ref named is gone, or cannot be told from a twin."""

    code = "stale_ref"


class CoveredError(AndroidCtlError):
    """Something is drawn over the target."""

    code = "covered"


class DisabledError(AndroidCtlError):
    """The target does not accept input."""

    code = "disabled"


class OffScreenError(AndroidCtlError):
    """The target is outside the visible area."""

    code = "off_screen"


class LockedError(AndroidCtlError):
    """The device is locked or its screen is off."""

    code = "locked"


class SecureWindowError(AndroidCtlError):
    """The window in front forbids screenshots."""

    code = "secure_window"


class InputBlockedError(AndroidCtlError):
    """The device refuses injected input."""

    code = "input_blocked"


class BusyError(AndroidCtlError):
    """Another program holds the device or its UiAutomation connection, or too many tasks are running."""

    code = "busy"


class UnreadableScreenError(AndroidCtlError):
    """Android gave no usable screen or picture."""

    code = "unreadable_screen"


class ExpectationFailedError(AndroidCtlError, AssertionError):
    """The input was sent, but what was expected did not appear."""

    code = "expectation_failed"


class TextMismatchError(AndroidCtlError):
    """The text was typed, but the field holds something else."""

    code = "text_mismatch"


class AppFailedError(AndroidCtlError, AssertionError):
    """The app crashed, stopped responding or ended."""

    code = "app_failed"


class NotAppliedError(AndroidCtlError):
    """Android accepted a change, but the state that was read back is not the one asked for."""

    code = "not_applied"


class InstallFailedError(AndroidCtlError):
    """Android refused to install the app. The detail `failure` has its code."""

    code = "install_failed"


class TestsFailedError(AndroidCtlError):
    """A test failed, or the run did not reach its end."""

    code = "tests_failed"


class SomeFailedError(AndroidCtlError):
    """The operation failed on at least one device of a fleet."""

    code = "some_failed"


class NotPermittedError(AndroidCtlError):
    """Android does not let this backend's user do that."""

    code = "not_permitted"


class TimeoutError(AndroidCtlError):
    """A wait or a device command ran out of time."""

    code = "timeout"


class CancelledError(AndroidCtlError):
    """The caller stopped the call."""

    code = "cancelled"


class DeniedError(AndroidCtlError):
    """The policy or a person refused."""

    code = "denied"


class ApprovalRequiredError(AndroidCtlError):
    """A person has to approve, and has not."""

    code = "approval_required"


class UnsupportedError(AndroidCtlError):
    """This backend, route or Android version cannot do that."""

    code = "unsupported"


class InvalidInputError(AndroidCtlError):
    """An argument, setting or file is malformed or too large."""

    code = "invalid_input"


class CommandFailedError(AndroidCtlError):
    """A device command failed, or answered in a way that is not understood."""

    code = "command_failed"


class IoError(AndroidCtlError):
    """A file on this computer could not be read or written."""

    code = "io"


class ModelFailedError(AndroidCtlError):
    """A language model could not be reached, refused, or gave no usable answer."""

    code = "model_failed"


class ThrewError(AndroidCtlError):
    """A method that was called in an app threw an exception. The detail `exception` has its class."""

    code = "threw"


class ScriptFailedError(AndroidCtlError):
    """A script has a mistake, raised an error or went over a limit."""

    code = "script_failed"


_BY_CODE = {error.code: error for error in AndroidCtlError.__subclasses__()}
