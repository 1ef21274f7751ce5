"""What the Share dialog shows: links to the scene, and a QR code for a class."""

import segno

from svm_lab.components.board import scene_file
from svm_lab.components.board.scene import Scene
from svm_lab.runtime.views import Section, flags

MOST_QR_CHARACTERS = 2000
"""A denser code cannot be read from a projector."""


def share_view(
    scene: Scene, fragment: str, own_address: str, public_addresses: list[str]
) -> Section:
    """`fragment` is the scene's. The link uses the first public address, if there is one."""
    page = public_addresses[0] if public_addresses else own_address
    presenting = scene_file.to_json(scene.with_view(presenter=True), brief=True)
    link = f"{page}#{fragment}"
    fits_in_code = bool(fragment) and len(link) <= MOST_QR_CHARACTERS
    shown = {
        "link": fragment,
        "too-large": not fragment,
        "qr": public_addresses,
        "qr-without-scene": public_addresses and not fits_in_code,
        "networks": len(public_addresses) > 1,
        "local": not public_addresses,
    }
    return {
        "text": {
            "link": link,
            "page": page,
            "embed": f"{page}#{scene_file.to_fragment(presenting)}",
        },
        "html": {"qr": qr_code(link if fits_in_code else page) if public_addresses else ""},
        "flags": flags(shown),
    }


def qr_code(link: str) -> str:
    """As SVG, black on white in either theme."""
    code = segno.make(link, error="l", micro=False, mask=0)  # Trying every mask is slow.
    return code.svg_inline(omitsize=True, light="#fff", border=3)
