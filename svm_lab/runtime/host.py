"""What a widget may ask of the place where it runs. widget.js has the browser's side of this."""

from svm_lab.runtime.jobs import JobRunner


class Host:
    """As it stands, a host with no threads and no network. Others override what they can do.

    A host also carries requests to the widget's `Channel`, keeps its saved state, and calls its
    `on_disconnect` when the user has gone.
    """

    def __init__(self, jobs: JobRunner | None = None) -> None:
        self.jobs = jobs or JobRunner()
        self.scene_to_open: object = None
        """The host takes the user to the Playground with it, and then clears this."""

    def open_in_playground(self, scene: object) -> None:
        self.scene_to_open = scene

    def public_addresses(self, page: str) -> list[str]:
        """How other devices can reach the page at this address, the likeliest way first."""
        return [page]
