"""`svm-lab`: start the app."""

from argparse import Namespace

from svm_lab.hosts.streamlit.serve import serve


def run(options: Namespace) -> None:
    serve(options.host, options.port, open_browser=not options.no_browser)
