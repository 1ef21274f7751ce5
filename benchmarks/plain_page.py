"""The peer for benchmarks.board: the page as one would first write it, with scikit-learn."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.datasets import make_moons
from sklearn.svm import SVC

# A button is the cheapest way to get a click; clicking the chart would need more markers.
st.session_state.count = st.session_state.get("count", 200) + st.button("Add a point")
X, y = make_moons(st.session_state.count, noise=0.2, random_state=0)
model = SVC(C=2, gamma=1.2).fit(X, y)

xs, ys = np.linspace(-1.5, 2.5, 100), np.linspace(-1.25, 1.75, 75)
f = model.decision_function(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)).reshape(75, 100)
support = model.support_vectors_
figure = go.Figure(
    [
        go.Contour(x=xs, y=ys, z=f, colorscale="RdBu", showscale=False),
        go.Scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker_color=y),
        go.Scatter(x=support[:, 0], y=support[:, 1], mode="markers", marker_symbol="circle-open"),
    ],
    layout={"title": str(len(X)), "height": 530},
)
st.plotly_chart(figure)
