"""A throw-away certificate for servers on loopback."""

import subprocess


def self_signed(folder):
    """The paths of a certificate for 127.0.0.1, which is its own authority, and of its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=sevwatch-test"
    subprocess.run(
        [*request.split(), "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key],
        check=True,
        capture_output=True,
    )
    # A server in a container runs as another user.
    folder.chmod(0o755)
    key.chmod(0o644)
    return certificate, key
