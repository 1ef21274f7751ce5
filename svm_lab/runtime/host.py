"""What a widget may ask of the place where it runs. widget.js has the browser's side of this."""

from svm_lab.runtime.jobs import JobRunner


class Host:
    """As it stands, a host with no threads and no network. Others override what they can do.

    A host also carries requests to the widget's `Channel`, and keeps its saved state.
    """

    def __init__(self, jobs: JobRunner | None = None) -> None:
        self.jobs = jobs or JobRunner()
        self.for_playground: object = None
        """A scene that is waiting. The host takes the user there with it, and clears this."""

    def open_in_playground(self, scene: object) -> None:
        self.for_playground = scene

    def public_addresses(self, page: str) -> list[str]:
        """How other devices can reach the page at this address, the likeliest way first."""
        return [page]
