"""What every table is declared on. A test checks that the migrations build exactly these tables."""

from sqlalchemy import MetaData

metadata = MetaData()
