"""Records as an Arrow table. Its types come from their fields, so no data can change them."""

from typing import Any

import msgspec
from msgspec import inspect

from sameas.export.records import Records


def arrow_table(pa: Any, records: Records) -> Any:
    """`pa` is pyarrow, which is optional."""
    schema = pa.schema(_arrow_type(pa, inspect.type_info(records.kind)))
    return pa.Table.from_pylist(msgspec.to_builtins(list(records.rows)), schema)


def _arrow_type(pa: Any, kind: inspect.Type) -> Any:
    match kind:
        case inspect.StructType():
            return pa.struct([(field.name, _arrow_type(pa, field.type)) for field in kind.fields])
        case inspect.CollectionType():
            return pa.list_(_arrow_type(pa, kind.item_type))
        case inspect.DictType():
            return pa.map_(pa.string(), _arrow_type(pa, kind.value_type))
        case inspect.UnionType():  # With None, which any column may hold.
            return _arrow_type(pa, kind.types[0])
        case inspect.BoolType():
            return pa.bool_()
        case inspect.IntType():
            return pa.int64()
        case inspect.FloatType():
            return pa.float64()
        case _:
            return pa.string()
