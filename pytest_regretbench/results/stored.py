"""The base of every stored record."""

from pydantic import BaseModel, ConfigDict


class Stored(BaseModel):
    """Keeps keys that it does not know, so that rewriting a record loses nothing."""

    model_config = ConfigDict(extra="allow")
