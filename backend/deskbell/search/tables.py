"""The word index that search reads."""

from uuid import UUID

from sqlalchemy import Column, Index, Text, text
from sqlmodel import Field

from deskbell.database.tables import TenantTable


class SearchWord(TenantTable, table=True):
    """One word of one record, kept by triggers from the view `searchable`. See database/text_search.py."""

    __tablename__ = "search_words"
    __table_args__ = (
        Index(
            "search_words_tenant_id_kind_word_record_id_idx",
            "tenant_id",
            "kind",
            "word",
            text("record_id DESC"),
        ),
    )

    record_id: UUID = Field(primary_key=True)
    word: str = Field(sa_column=Column(Text(collation="C"), primary_key=True))
    kind: str = Field(sa_type=Text)
