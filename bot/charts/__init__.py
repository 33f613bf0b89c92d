"""Pictures, as PNG bytes. The same input gives the same bytes, and any thread may draw."""

from bot.charts.comparison import comparison_chart
from bot.charts.history import history_chart
from bot.charts.pareto import pareto_chart
from bot.charts.standings import overview_chart, standings_chart

__all__ = ["comparison_chart", "history_chart", "overview_chart", "pareto_chart", "standings_chart"]
