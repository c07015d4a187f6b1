"""A chain of certificates for 127.0.0.1: a root, an intermediate and the server's own."""

import ssl
import subprocess


def incomplete_chain(folder):
    """A server's context that sends only its own. `root.pem` and `middle.pem` are in the folder."""
    for name, signer, extension in [
        ("root", None, "basicConstraints=critical,CA:TRUE"),
        ("middle", "root", "basicConstraints=critical,CA:TRUE"),
        ("server", "middle", "subjectAltName=IP:127.0.0.1"),
    ]:
        command = f"openssl req -x509 -newkey ed25519 -nodes -subj /CN={name} -addext {extension}"
        command += f" -keyout {name}.key -out {name}.pem"
        if signer != "middle":
            command += " -addext keyUsage=keyCertSign"
        if signer:
            command += f" -CA {signer}.pem -CAkey {signer}.key"
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "server.pem", folder / "server.key")
    return context
