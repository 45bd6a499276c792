"""The game's own files: DBC tables, loose or in MPQ archives."""

from wowprobe.dbc.game_data import AreaInfo, GameData, MapInfo, load_triggers
from wowprobe.dbc.table import Table

__all__ = ["AreaInfo", "GameData", "MapInfo", "Table", "load_triggers"]
