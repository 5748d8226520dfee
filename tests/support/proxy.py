"""nginx in front of some servers, with HTTPS and a path prefix."""

import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest

CONFIGURATION = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr;
events {{}}
http {{
  access_log off;
  client_body_temp_path {folder}/t; proxy_temp_path {folder}/t; fastcgi_temp_path {folder}/t;
  uwsgi_temp_path {folder}/t; scgi_temp_path {folder}/t;
  upstream carre {{ {servers} }}
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate {folder}/cert.pem; ssl_certificate_key {folder}/key.pem;
    location /retention/ {{
      proxy_pass http://carre/;
      proxy_set_header Host $http_host;
      proxy_set_header X-Forwarded-Proto $scheme;
    }}
  }}
}}
"""


@pytest.fixture
def proxy(tmp_path):
    """Give a function that takes servers' links, spreads requests over them, and gives its own."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    assert nginx, "This test needs nginx to be installed."
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem"
    subprocess.run(
        [*certify.split(), "-out", "cert.pem"], check=True, cwd=tmp_path, capture_output=True
    )
    with ExitStack() as stack:

        def start(*links):
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            servers = " ".join(f"server {urlsplit(link).netloc};" for link in links)
            file = tmp_path / "nginx.conf"
            file.write_text(CONFIGURATION.format(folder=tmp_path, port=port, servers=servers))
            process = stack.enter_context(subprocess.Popen([nginx, "-e", "stderr", "-c", file]))
            stack.callback(process.kill)
            while process.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    return f"https://127.0.0.1:{port}/retention/"
                time.sleep(0.05)
            raise AssertionError("nginx did not start.")

        yield start
