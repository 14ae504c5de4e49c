"""The rival: a Dash app with one chart of 50 points, whose slider moves one of them and refits the line.

It uses what Dash offers for speed: partial updates, updates during the drag, and compression.
"""

import numpy as np
from dash import Dash, Input, Output, Patch, dcc, html

X = np.linspace(0, 10, 50)
Y = 2 + 0.7 * X + np.random.default_rng(0).normal(0, 1.2, 50)
DESIGN = np.vander(X, 2)
UPDATE = {
    "output": "chart.figure",
    "outputs": {"id": "chart", "property": "figure"},
    "inputs": [{"id": "height", "property": "value", "value": 5}],
    "changedPropIds": ["height.value"],
}

figure = {
    "data": [
        {"x": X.tolist(), "y": Y.tolist(), "mode": "markers"},
        {"x": [0, 10], "y": [2, 9], "mode": "lines"},
    ],
    "layout": {"xaxis": {"range": [-0.5, 10.5]}, "yaxis": {"range": [-20, 20]}, "showlegend": False},
}
app = Dash(__name__, compress=True, update_title=None)
app.layout = html.Div(
    [
        dcc.Slider(-20, 20, 0.05, value=-15, marks=None, updatemode="drag", id="height"),
        dcc.Graph(id="chart", figure=figure, config={"displayModeBar": False}),
    ],
    style={"width": 700},
)
server = app.server


@app.callback(Output("chart", "figure"), Input("height", "value"), prevent_initial_call=True)
def refit(height):
    y = np.append(Y[:-1], height)
    slope, intercept = np.linalg.lstsq(DESIGN, y)[0]
    change = Patch()
    change["data"][0]["y"][49] = height
    change["data"][1]["y"] = [intercept, intercept + 10 * slope]
    return change
