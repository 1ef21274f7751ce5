"""What a Streamlit server gives its widgets: fair queues, and addresses on the network."""

from svm_core.threads import thread_count
from svm_lab.hosts.streamlit.network import reachable_addresses
from svm_lab.runtime.host import Host
from svm_lab.runtime.queues import QueuesByCost

_QUEUES = QueuesByCost(search_threads=min(thread_count(-1), 4))
"""All visitors share them."""


class StreamlitHost(Host):
    def __init__(self) -> None:
        super().__init__(_QUEUES)

    def public_addresses(self, page: str) -> list[str]:
        return reachable_addresses(page)
