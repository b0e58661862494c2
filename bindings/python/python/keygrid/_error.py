"""The exceptions of the package."""


class Error(Exception):
    """Bad input, a faulty rule file, or a request that cannot be met.

    `str(error)` gives the cause, the place, the quoted line and the advice, ready for a terminal.
    The attributes give them apart. `line` and `column` count from 1.
    """

    __module__ = "keygrid"

    def __init__(
        self,
        text: str,
        message: str | None = None,
        help: str | None = None,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(text)
        self.message = text if message is None else message
        self.help = help
        self.file = file
        self.line = line
        self.column = column


class IllegalMove(Error):
    """A move that the rules refuse. The walk is as it was before."""

    __module__ = "keygrid"
