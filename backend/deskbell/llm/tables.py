"""The table of LLM calls and tokens by day."""

from datetime import date

from sqlalchemy import BigInteger
from sqlmodel import Field

from deskbell.database.tables import TenantTable


class LLMUsage(TenantTable, table=True):
    __tablename__ = "model_usage"

    day: date = Field(primary_key=True)
    """In UTC."""
    purpose: str = Field(primary_key=True)
    model: str = Field(primary_key=True)
    calls: int
    input_tokens: int = Field(sa_type=BigInteger)
    output_tokens: int = Field(sa_type=BigInteger)
