"""The phone's side of `adb pair`. Android has it in system_server, so adbd does not bring it."""

import ctypes
import platform
import socket
import struct
import threading
from contextlib import suppress
from functools import cache

# The protocol is in AOSP's packages/modules/adb: pairing_connection, pairing_auth and tls.
HEADER = struct.Struct(">BBI")
VERSION = 1
SPAKE2_PACKET, INFO_PACKET = 0, 1
INFO_SIZE, TAG_SIZE = 8192, 16
HOST_KEY, DEVICE_GUID = b"\0", b"\1"
# adb counts the final zero of these three, but not of the fourth.
EXPORT_LABEL, PHONE_NAME, HOST_NAME = b"adb-label\0", b"adb pair server\0", b"adb pair client\0"
KEY_LABEL = b"adb pairing_auth aes-128-gcm key"
# A nonce counts the messages of one direction, and each direction has only one.
NONCE = bytes(12)
TLS_1_3, CURVE_P256, ROLE_BOB = 0x0304, 415, 1


@cache
def boringssl() -> ctypes.CDLL:
    """adb's own copy, since Python has neither SPAKE2 nor TLS's exported keys. It also finds libcrypto's functions."""
    return ctypes.CDLL(f"/usr/lib/{platform.machine()}-linux-gnu/android/libssl.so.0")


def call(name: str, *arguments: object, returns: type[ctypes.c_int | ctypes.c_void_p] = ctypes.c_int) -> int:
    # Every argument is a pointer or a number that fits in one.
    function = ctypes.CFUNCTYPE(returns, *[ctypes.c_void_p] * len(arguments))((name, boringssl()))
    result: int = function(*arguments) or 0
    if result <= 0:
        raise ConnectionError(f"{name} failed")
    return result


def pointer(name: str, *arguments: object) -> int:
    """Nothing is freed: a rig is short-lived, and pairs a few times."""
    return call(name, *arguments, returns=ctypes.c_void_p)


def output(name: str, context: int, *arguments: object) -> bytes:
    """For the functions whose context is followed by a buffer, the length written and the buffer's size."""
    buffer, length = ctypes.create_string_buffer(INFO_SIZE + TAG_SIZE), ctypes.c_size_t()
    call(name, context, buffer, ctypes.byref(length), len(buffer), *arguments)
    return buffer.raw[: length.value]


def sized(data: bytes) -> tuple[bytes, int]:
    return data, len(data)


def tls_settings() -> int:
    """The code is what proves who is who, so adb takes any certificate that it can parse."""
    curve_key, key = pointer("EC_KEY_new_by_curve_name", CURVE_P256), pointer("EVP_PKEY_new")
    call("EC_KEY_generate_key", curve_key)
    call("EVP_PKEY_assign_EC_KEY", key, curve_key)
    certificate = pointer("X509_new")
    for date in ["X509_getm_notBefore", "X509_getm_notAfter"]:
        pointer("X509_gmtime_adj", pointer(date, certificate), 0)
    call("X509_set_pubkey", certificate, key)
    call("X509_sign", certificate, key, pointer("EVP_sha256"))
    settings = pointer("SSL_CTX_new", pointer("TLS_method"))
    call("SSL_CTX_set_min_proto_version", settings, TLS_1_3)
    call("SSL_CTX_use_certificate", settings, certificate)
    call("SSL_CTX_use_PrivateKey", settings, key)
    return settings


def read(tls: int, size: int) -> bytes:
    buffer, done = ctypes.create_string_buffer(size), 0
    while done < size:
        done += call("SSL_read", tls, ctypes.byref(buffer, done), size - done)
    return buffer.raw


def receive(tls: int, expected: int) -> bytes:
    version, kind, size = HEADER.unpack(read(tls, HEADER.size))
    if (version, kind) != (VERSION, expected) or size > 2 * INFO_SIZE:
        raise ConnectionError("not the packet that comes next")
    return read(tls, size)


def send(tls: int, kind: int, payload: bytes) -> None:
    call("SSL_write", tls, *sized(HEADER.pack(VERSION, kind, len(payload)) + payload))


def agree_on_cipher(tls: int, code: str) -> int:
    """A wrong code does not fail here. It leaves the two sides with different keys."""
    exported, key = ctypes.create_string_buffer(64), ctypes.create_string_buffer(16)
    call("SSL_export_keying_material", tls, exported, len(exported), *sized(EXPORT_LABEL), None, 0, 0)
    spake2 = pointer("SPAKE2_CTX_new", ROLE_BOB, *sized(PHONE_NAME), *sized(HOST_NAME))
    send(tls, SPAKE2_PACKET, output("SPAKE2_generate_msg", spake2, *sized(code.encode() + exported.raw)))
    secret = output("SPAKE2_process_msg", spake2, *sized(receive(tls, SPAKE2_PACKET)))
    call("HKDF", key, len(key), pointer("EVP_sha256"), *sized(secret), None, 0, *sized(KEY_LABEL))
    return pointer("EVP_AEAD_CTX_new", pointer("EVP_aead_aes_128_gcm"), key, len(key), TAG_SIZE)


class PairingPeer:
    """One pairing dialog. It listens until a host gives the right code, or until it is closed."""

    def __init__(self, code: str, guid: str) -> None:
        self.code = code
        self.info = (DEVICE_GUID + guid.encode()).ljust(INFO_SIZE, b"\0")
        self.host_key: bytes | None = None
        self.settings = tls_settings()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def close(self) -> None:
        # Closing the socket would not wake the thread that waits on it.
        with suppress(OSError):
            self.listener.shutdown(socket.SHUT_RDWR)

    def accept(self) -> None:
        with self.listener, suppress(OSError):
            while True:
                link, _ = self.listener.accept()
                threading.Thread(target=self.pair, args=[link], daemon=True).start()

    def pair(self, link: socket.socket) -> None:
        with link, suppress(ConnectionError):
            tls = pointer("SSL_new", self.settings)
            call("SSL_set_fd", tls, link.fileno())
            call("SSL_accept", tls)
            cipher = agree_on_cipher(tls, self.code)
            # A phone writes first. Reading first has the result ready by the time that adb reports it.
            sealed = receive(tls, INFO_PACKET)
            # With a wrong code a phone still answers, and adb finds that it cannot decrypt either.
            with suppress(ConnectionError):
                info = output("EVP_AEAD_CTX_open", cipher, *sized(NONCE), *sized(sealed), None, 0)
                if len(info) == INFO_SIZE and info.startswith(HOST_KEY):
                    self.host_key = info[1:].rstrip(b"\0")
                    self.close()
            send(tls, INFO_PACKET, output("EVP_AEAD_CTX_seal", cipher, *sized(NONCE), *sized(self.info), None, 0))
