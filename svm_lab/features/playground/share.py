"""What the Share dialog shows: links to the scene, and a QR code for a class."""

import segno

from svm_lab.components.board import scene_file
from svm_lab.components.board.scene import Scene
from svm_lab.runtime.views import Section, flags

MOST_QR_CHARACTERS = 2000
"""A denser code cannot be read from a projector."""


def share_view(scene: Scene, own_address: str, public_addresses: list[str]) -> Section:
    """It uses the first public address, if there is one."""
    page = public_addresses[0] if public_addresses else own_address
    fragment, presenting = _fragment(scene), _fragment(scene.with_view(presenter=True))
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
        "text": {"link": link, "page": page, "embed": f"{page}#{presenting}"},
        "html": {"qr": qr_code(link if fits_in_code else page) if public_addresses else ""},
        "flags": flags(shown),
    }


def _fragment(scene: Scene) -> str:
    return scene_file.to_fragment(scene_file.to_json(scene, brief=True))


def qr_code(link: str) -> str:
    """As SVG, black on white in either theme."""
    code = segno.make(link, error="l", micro=False, mask=0)  # Trying every mask is slow.
    return code.svg_inline(omitsize=True, light="#fff", border=3)
