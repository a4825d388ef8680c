from tilewright._kernels.goals import GoalTables

class Timetable:
    def __init__(self, tables: GoalTables) -> None: ...
