"""Finding schedules without loading every campaign."""

from data.database import Database


async def with_a_leap(database: Database) -> list[int]:
    """The campaigns whose last scheduled start was long overdue."""
    sql = """SELECT campaign FROM record INDEXED BY record_by_due
             WHERE due IS NOT NULL AND type = 'Schedule' AND json_type(body, '$.leap') = 'object'"""
    return [campaign for (campaign,) in await database.read(sql)]
