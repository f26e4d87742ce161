"""One-time codes (RFC 6238) from the seed that an authenticator app would be given."""

from __future__ import annotations

import re

import pyotp

from anchor.core.errors import AnchorError


def generator(seed: str) -> pyotp.TOTP:
    """`seed` is base32, in groups or not, or the otpauth:// address that a QR code holds."""
    try:
        is_address = seed.strip().casefold().startswith("otpauth://")
        made = pyotp.parse_uri(seed.strip()) if is_address else pyotp.TOTP(re.sub(r"[\s=-]", "", seed))
        if isinstance(made, pyotp.TOTP) and made.byte_secret() and made.interval > 0:
            return made
    except ValueError:
        pass  # Its message may quote the seed.
    raise AnchorError("the secret is not a base32 seed (letters, and the digits 2 to 7) or an otpauth://totp address")
