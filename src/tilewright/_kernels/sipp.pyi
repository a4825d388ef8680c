from tilewright._kernels.distance_tables import DistanceTables

class ReservationTable:
    def __init__(self, tables: DistanceTables) -> None: ...
