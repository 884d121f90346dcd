"""A file that arrives in pieces, because Jupyter drops a message above 10 MB."""

from var_widget.rashomon import RashomonSet
from var_widget.widget.messages import UploadRequest

MOST_UPLOAD_BYTES = 200_000_000


class Upload:
    def __init__(self) -> None:
        self._received = bytearray()
        self.offered: tuple[RashomonSet, str] | None = None  # read, and waiting for the user's consent

    def add(self, request: UploadRequest, buffers: list[bytes]) -> bytes | None:
        """The whole file, once this piece completes it."""
        self.offered = None
        received, self._received = self._received if request["offset"] else bytearray(), bytearray()
        if request["size"] > MOST_UPLOAD_BYTES:
            raise ValueError(f"The file is over {MOST_UPLOAD_BYTES // 10**6} MB. Pass its path to VARWidget.")
        in_order = request["offset"] == len(received)
        for buffer in buffers:
            received += buffer
        if not in_order or len(received) > request["size"]:
            raise ValueError(f"Part of {request['name']} was lost on the way. Upload it again.")
        if len(received) == request["size"]:
            return bytes(received)
        self._received = received
        return None
