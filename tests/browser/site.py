"""Serves the pages beside this file and the real widget libraries, and records what is saved."""

import re
import threading
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from benchmark.cache import npm_package
from benchmark.serving import Server
from tests.browser.bundles import bundle

PAGES = Path(__file__).with_name("pages")
LIBRARIES = {
    "jquery": ("jquery", "3.7.1"),
    "select2": ("select2", "4.0.13"),
    "choices": ("choices.js", "11.1.0"),
    "flatpickr": ("flatpickr", "4.6.13"),
    "shoelace": ("@shoelace-style/shoelace", "2.20.1"),
    "tabulator": ("tabulator-tables", "6.3.1"),
    "quill": ("quill", "2.0.3"),
    "imask": ("imask", "7.6.1"),
    "sortable": ("sortablejs", "1.15.6"),
    "html5sortable": ("html5sortable", "0.14.0"),
    "dragula": ("dragula", "3.7.3"),
    "monaco": ("monaco-editor", "0.52.2"),
    "monaco-edit-context": ("monaco-editor", "0.54.0"),
    "codemirror": ("codemirror", "5.65.19"),
    "ace": ("ace-builds", "1.43.0"),
    "tinymce": ("tinymce", "7.6.1"),
    "ckeditor": ("ckeditor4", "4.22.1"),
    "nouislider": ("nouislider", "15.8.1"),
    "tom-select": ("tom-select", "2.4.3"),
    "chosen": ("chosen-js", "1.8.7"),
    "air-datepicker": ("air-datepicker", "3.6.0"),
    "jquery-ui": ("jquery-ui", "1.14.2"),
    "pikaday": ("pikaday", "1.8.2"),
    "bootstrap-datepicker": ("bootstrap-datepicker", "1.10.1"),
    "slim-select": ("slim-select", "2.13.1"),
    "nice-select": ("jquery-nice-select", "1.1.0"),
    "fomantic": ("fomantic-ui-css", "2.9.4"),
    "jodit": ("jodit", "4.18.7"),
    "summernote": ("summernote", "0.9.1"),
}
REPORT = b"name,total\n" + b"Ada,12\n" * 20_000
_UPLOAD = re.compile(rb'filename="([^"]+)"\r\n[^\r]*\r\n\r\n(.*?)\r\n--', re.S)


class Site:
    """`saved` has the fields of each POST. `swap` serves one page at another's address, as a redesign does."""

    def __init__(self):
        self.saved = []
        self.swap = {}
        self.server = Server(lambda *args: _Handler(self, *args))
        self.url = self.server.url


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, site, *args):
        self.site = site
        super().__init__(*args, directory=str(PAGES))

    def log_message(self, *_):
        pass

    def guess_type(self, path):
        return "text/html; charset=utf-8" if str(path).endswith(".html") else super().guess_type(path)

    def translate_path(self, path):
        parts = urlsplit(path).path.strip("/").split("/")
        if parts[0] == "lib":
            return str(npm_package(*LIBRARIES[parts[1]]).joinpath(*parts[2:]))
        if parts[0] == "kit":
            return str(bundle(parts[1]) / parts[2])
        return str(PAGES / self.site.swap.get(parts[-1], parts[-1]))

    def end_headers(self):
        if not self.path.startswith(("/lib/", "/kit/")):
            self.send_header("Cache-Control", "no-store")
        if self.path.startswith("/strict"):
            self.send_header("Content-Security-Policy", "default-src 'self'; require-trusted-types-for 'script'")
        super().end_headers()

    def do_GET(self):
        if self.path == "/report":
            self._send_report(REPORT[:1000], REPORT[1000:])
        elif self.path == "/broken-report":
            self._send_report(REPORT[:1000])
        else:
            super().do_GET()

    def _send_report(self, *parts):
        self.send_response(200)
        self.send_header("Content-Type", "text/csv")
        self.send_header("Content-Disposition", 'attachment; filename="report.csv"')
        self.send_header("Content-Length", str(len(REPORT)))
        self.end_headers()
        for part in parts:
            self.wfile.write(part)
            threading.Event().wait(0.2)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Content-Type"].startswith("multipart"):
            self.site.saved.append({name.decode(): content for name, content in _UPLOAD.findall(body)})
        else:
            self.site.saved.append({name: "|".join(values) for name, values in parse_qs(body.decode()).items()})
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<!doctype html><title>Saved</title><p role=status>Saved</p>")
