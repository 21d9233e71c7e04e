from metrics.apart import helper
from metrics.charts.kinds import Chart


def svg(chart: Chart) -> str:
    return helper.run(_draw, chart)


def _draw(chart: Chart) -> str:
    from metrics.charts import drawing

    return drawing.svg(chart)
