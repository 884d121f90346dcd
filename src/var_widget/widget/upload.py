"""From a file's first piece to its set. Jupyter drops a message above 10 MB, so a file comes in pieces."""

from contextlib import suppress
from io import BytesIO
from typing import Any, NamedTuple

from var_widget.model_table import ModelTable
from var_widget.names import one_of
from var_widget.rashomon import RashomonSet, table_of
from var_widget.saving import files as saved
from var_widget.widget.carry_over import continues
from var_widget.widget.messages import UploadRequest, UploadStepRequest
from var_widget.widget.upload_form import UploadForm

MOST_UPLOAD_BYTES = 200_000_000
STEPS = ("choose", "submit", "finish", "stop", "cancel")

Ready = tuple[RashomonSet, str]  # with the name of its file


class SavedFile(NamedTuple):
    table: ModelTable
    work: dict[str, Any] | None
    name: str


class Upload:
    def __init__(self) -> None:
        self._received = bytearray()
        self.form: UploadForm | None = None

    @property
    def progress(self) -> str | None:
        """None unless a fit is running."""
        fit = self.form.fit if self.form else None
        return None if fit is None or fit.outcome.done() else fit.progress

    def add(
        self, request: UploadRequest, buffers: list[bytes], shown: ModelTable | None
    ) -> Ready | SavedFile | None:
        """A file opens unasked only if it is a saved set, or a newer copy of the table of metrics on show.

        Any other could be people's records, which would pass for models and go into every export.
        """
        if (content := self._joined(request, buffers)) is None:
            return None
        if saved.is_meant_as_saved(file := BytesIO(content), request["name"]):
            opened = SavedFile(*saved.load(file), request["name"])
            self.close()
            return opened
        form = UploadForm(request["name"], content)
        self.close()
        if shown is not None and shown.family is None:
            with suppress(ValueError):
                if continues(shown, table_of(rs := form.as_metrics())):
                    return rs, form.name
        self.form = form
        return None

    def take_step(self, request: UploadStepRequest) -> Ready | None:
        step, form, rs = one_of("step", request["step"], STEPS), self.form, None
        if form is None:  # another page on the same widget has closed it
            return None
        if step in ("choose", "submit"):
            form.choose(request["choices"])
        if step == "submit":
            rs = form.submit()
        elif step == "finish":
            rs = form.fitted()
        elif step == "stop":
            form.stop()
        if step == "cancel" or rs is not None:
            self.close()
        return None if rs is None else (rs, form.name)

    def close(self) -> None:
        if self.form is not None:
            self.form.stop()
        self.form = None

    def _joined(self, request: UploadRequest, buffers: list[bytes]) -> bytes | None:
        """The whole file, once this piece completes it."""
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
